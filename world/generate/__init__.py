"""Generated terrain."""
