"""A designer's glTF, GLB and OBJ files, made into plants, props and buildings.

They are parsed here, because trimesh passes over texture transforms, sparse accessors and missing files in silence,
and cannot count a file's triangles before it has built them.
"""
