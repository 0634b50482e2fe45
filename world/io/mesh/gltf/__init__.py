"""Mapping glTF and GLB files, as pygltflib, DracoPy and meshopt decode them, to meshes and materials."""
