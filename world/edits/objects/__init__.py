"""Edits to what stands on an island: objects, markers and lines, one at a time or many as one body."""
