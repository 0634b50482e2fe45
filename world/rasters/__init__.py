"""Layers to and from images, elevation files and raw arrays."""
