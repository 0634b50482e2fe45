"""The arrays that the renderer draws a fire from: sorted sprites, and maps for spreading it on the GPU."""
