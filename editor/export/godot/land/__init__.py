"""An island's ground, water and plants, as the add-on reads them."""
