"""The map of the current island in the viewport's corner, with the time of day."""
