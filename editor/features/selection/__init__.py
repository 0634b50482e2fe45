"""Selecting any number of things, moving, turning and scaling them with a gizmo, and grouping them."""
