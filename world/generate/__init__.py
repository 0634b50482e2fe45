"""The demo's generated terrain, plants and meshes."""
