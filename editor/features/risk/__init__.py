"""Mapping the chance of burning over many runs of a scenario."""
