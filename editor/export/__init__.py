"""Level data for games, one file a target."""
