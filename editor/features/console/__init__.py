"""A Python console with the open world at hand, whose edits are undo steps."""
