"""A Python console for the open world, whose edits are undo steps."""
