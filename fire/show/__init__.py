"""What a game makes of a solved fire: tiers, particles, smoke and heat. It reads the result and never changes it."""
