"""What rivers and lakes share: the level of their water, and the shape of their beds and banks."""
