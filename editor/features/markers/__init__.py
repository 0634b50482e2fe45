"""Placing and drawing markers: spawn points, triggers and other places that mean something to the game."""
