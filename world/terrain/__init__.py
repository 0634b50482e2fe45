"""The ground: its materials, its surface, its position on the Earth, and masks that select parts of it."""
