"""Procedural content: islands, their materials and their plants."""
