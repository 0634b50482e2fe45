"""Drawing a scene with vispy. There is no Qt here, so the same code draws with no display."""
