"""How a raster file comes onto an island: where it lies, the part that is cut from it, and new heights."""
