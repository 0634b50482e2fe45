"""One reader for each family of raster file formats, and the choice between them."""
