"""The parts of the tool panel that only brushes have."""
