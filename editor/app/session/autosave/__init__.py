"""Protecting unsaved work: autosave, recovery after a crash, and crash reports."""
