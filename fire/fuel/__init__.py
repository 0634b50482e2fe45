"""Fuel: how a material, the wind and the slope set the rate at which fire spreads."""
