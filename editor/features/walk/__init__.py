"""Walking through the level as the player."""
