"""Placing ignitions and drops of water."""
