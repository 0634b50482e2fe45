"""Drawing a scene with vispy. There is no Qt here, so it also runs with no display."""
