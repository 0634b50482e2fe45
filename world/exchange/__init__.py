"""Importing designers' files into a world, and extracting its layers and tables to files."""
