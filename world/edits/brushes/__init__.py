"""Brushes that paint, sculpt, plant and fill. They know no mouse: a stroke is a line of positions."""
