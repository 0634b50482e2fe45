"""Importing rasters, models and tables, and extracting layers and tables."""
