"""The base classes of viewport tools, the toolbox that holds them, and camera navigation."""
