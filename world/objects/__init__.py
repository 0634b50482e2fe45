"""What is built on an island: placements of prefabs, their parts, lines and markers."""
