"""A world as a folder: `world.json`, and one file for each region, chunk, mesh and overview."""
