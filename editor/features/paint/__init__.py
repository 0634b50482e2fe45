"""Painting materials, flammability and wind, and editing the palette of materials."""
