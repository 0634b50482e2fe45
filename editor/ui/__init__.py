"""The window. This is the only package that imports Qt, and no logic lives in it."""
