"""The `unity` exporter: heights, splat maps and trees for a Unity Terrain."""
