"""Importing models, a kit at a time, and following the files that they came from."""
