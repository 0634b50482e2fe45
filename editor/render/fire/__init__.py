"""Draws flames, smoke and their light, and runs the fire's simulations that live on the GPU."""
