"""Painting, sculpting, planting and filling. There is no mouse here: a stroke is a line of places."""
