"""A thin layer over OpenGL: buffers, textures, shader programs, render targets and draw calls."""
