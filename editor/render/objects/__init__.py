"""Draws props, buildings, people and animals."""
