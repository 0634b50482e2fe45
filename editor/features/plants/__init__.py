"""Scattering and erasing plants with a brush, and filling an island with them by rules."""
