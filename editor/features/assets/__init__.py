"""Browsing the plants and props that can be placed, and editing their properties."""
