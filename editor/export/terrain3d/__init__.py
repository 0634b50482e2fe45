"""The `terrain3d` exporter: maps and an import script for Godot's Terrain3D add-on."""
