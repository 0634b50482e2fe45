"""Draws what is laid over the world's picture: lines, pins, labels, legends and wind streaks."""
