"""Choosing, adding and editing scenarios, and the world's fire settings."""
