"""The `Raster` that every format is opened as, and its channels, units, voids and coordinates."""
