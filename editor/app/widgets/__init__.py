"""Qt widgets and helpers that the window and the features share."""
