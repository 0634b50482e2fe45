"""Finding the files of a tiled raster, and joining them into one."""
