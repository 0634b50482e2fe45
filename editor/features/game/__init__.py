"""Playing the level in Godot, and the live link that shows a running game in the editor."""
