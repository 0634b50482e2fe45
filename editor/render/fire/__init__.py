"""Flames, smoke and their light."""
