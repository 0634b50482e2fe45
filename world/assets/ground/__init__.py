"""The images that the ground is drawn with: a team's own, or generated patterns."""
