"""Shaping the ground with a brush."""
