"""Running Godot, to turn a game's scene into a model's file."""
