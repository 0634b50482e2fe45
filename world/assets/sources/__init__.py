"""Imported models: their untouched source files, and all that is derived from those."""
