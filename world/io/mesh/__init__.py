"""Meshes with their materials: reading them from glTF, FBX and OBJ, writing them as GLB, and simplifying them."""
