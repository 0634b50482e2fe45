"""Opening the worlds of formats 1 to 9, whose layers held their paths. Up to 8, `world.json` listed everything."""
