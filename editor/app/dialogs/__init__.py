"""Dialogs that several features share, and the tasks that they start."""
