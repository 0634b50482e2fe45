"""The main window: its docks, menus, keys and plug-in host."""
