"""What the fires cost a game: their tiers, the pool of particle systems, and throttled signals."""
