"""Draws a scene with OpenGL. Nothing here imports Qt, so it also runs with no display."""
