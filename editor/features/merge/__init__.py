"""Settling a merge on the map, and merging unsaved work with a folder that has changed."""
