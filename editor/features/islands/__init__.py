"""Adding, moving and removing islands, and the map of the whole world."""
