"""Drawing fences, walls, hedges and rows of props along a spline."""
