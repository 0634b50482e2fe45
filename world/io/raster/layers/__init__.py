"""Decoding a raster's stored numbers as heights, materials, flammability or wind."""
