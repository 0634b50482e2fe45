"""Assemblies: saved groups, whose instances on the islands follow each other's edits."""
