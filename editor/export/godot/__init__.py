"""The `godot` exporter: a project that plays, with the add-on and the level in folders of their own."""
