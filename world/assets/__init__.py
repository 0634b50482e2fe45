"""The reusable things that a world places copies of: plant prototypes, prefabs and their meshes."""
