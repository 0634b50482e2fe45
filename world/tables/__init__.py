"""Palettes and placements to and from CSV."""
