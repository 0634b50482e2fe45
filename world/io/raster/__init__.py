"""Reading and writing rasters: images, elevation files and raw arrays.

`reader.open_raster` opens a file through `formats`, or a set of files through `tiles`. Then `layers` decodes its
numbers, and `fitting` puts them on an island's grid. `writer` goes the other way.
"""
