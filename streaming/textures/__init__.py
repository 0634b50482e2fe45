"""Streaming textures: their mipmaps, their share of the budget, and their way from a file to the GPU."""
