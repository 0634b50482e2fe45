"""Terrain as a base and an ordered list of modifiers, and the incremental working out of their result."""
