"""What every kind of modifier is made of: tiles, effects, operators, and the shapes of splines and areas."""
