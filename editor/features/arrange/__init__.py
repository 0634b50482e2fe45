"""Aligning, spacing, dropping and tilting the selection, and replacing its prefabs."""
