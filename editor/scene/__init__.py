"""What one picture shows, as plain values that the window and the renderer share."""
