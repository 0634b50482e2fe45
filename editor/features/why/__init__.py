"""Explaining how the fire came to a place or an object, or why it did not."""
