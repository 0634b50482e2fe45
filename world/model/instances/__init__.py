"""Keeping the instances of an assembly alike."""
