"""What a designer has in hand, with no toolkit: the open world, the camera, the playhead and the live fire."""
