"""Merging two versions of a world's files with their common base, and repairing files that disagree."""
