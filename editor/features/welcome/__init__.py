"""The start screen, and the hints for a first run."""
