"""Working on one world in a team: its versions in git, merging them, and telling how they differ."""
