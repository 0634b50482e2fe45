"""Turning a world into its files, and files into a world."""
