"""Guards and crowds: laying out their routes, and seeing what the fire and its smoke do to them."""
