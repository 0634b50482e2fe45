"""Hydraulic and thermal erosion over plain arrays."""
