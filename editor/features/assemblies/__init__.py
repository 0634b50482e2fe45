"""Saving groups as assemblies, and unlinking, renaming and removing those."""
