"""Copying, cutting, pasting and duplicating the selection."""
