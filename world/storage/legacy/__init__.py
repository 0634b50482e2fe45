"""Opening the worlds of formats 1 to 8, whose `world.json` listed everything."""
