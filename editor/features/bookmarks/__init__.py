"""Numbered views to come back to."""
