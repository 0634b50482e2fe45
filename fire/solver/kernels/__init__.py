"""The rules of the fire, as compiled functions over plain arrays. docs/fire-model.md states them in words."""
