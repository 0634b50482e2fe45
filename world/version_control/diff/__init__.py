"""Comparing two versions of a world, and putting what differs in a designer's words. It knows nothing of git."""
