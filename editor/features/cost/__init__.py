"""What a fire costs the game: its tiers, its pool of particle systems, and its budgets over time."""
