"""Exporting the level from the window. The exporters themselves are in `pyrelago.editor.export`."""
