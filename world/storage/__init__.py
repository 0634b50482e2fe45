"""Saving and opening a world's folder: `world.json`, and one file for each region, chunk, mesh and overview."""
