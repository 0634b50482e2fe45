"""Making, opening, saving and exporting worlds from the window."""
