"""The foundations that the rest of `world` builds on: arrays, errors, limits, records, grids, regions and layers."""
