"""Draws the ground: its level-of-detail patches, and the textures that hold its layers."""
