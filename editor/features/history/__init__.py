"""The undo history, as a list of steps to go to."""
