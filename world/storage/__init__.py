"""Saving and opening a world's folder, in which each region and each named thing has a file of its own."""
