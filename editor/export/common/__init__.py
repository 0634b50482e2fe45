"""What the exporters that write `level.json` share: that file, the fire's maps, meshes, tables and `IMPORT.txt`."""
