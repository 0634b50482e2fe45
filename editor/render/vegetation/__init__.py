"""Draws plants, as meshes near the eye and as impostors further away."""
