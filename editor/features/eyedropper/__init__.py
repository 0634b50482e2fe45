"""Sampling the ground or an object, to paint or build more of the same."""
