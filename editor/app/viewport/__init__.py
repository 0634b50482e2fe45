"""The 3D viewport: its widget, its mouse and key input, and its animation clock."""
