"""Reading glTF, GLB and OBJ files as coloured triangles, and simplifying those.

The files are parsed here because trimesh silently ignores texture transforms, sparse accessors and missing files,
and cannot count a file's triangles before it has built them.
"""
