"""Measuring distances, slopes and the fire's time between two places."""
