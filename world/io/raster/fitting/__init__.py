"""Aligning a raster with an island's grid, and resampling its values onto that grid."""
