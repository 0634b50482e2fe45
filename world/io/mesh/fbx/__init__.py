"""Mapping FBX and OBJ files, as ufbx parses them, to meshes and materials."""
