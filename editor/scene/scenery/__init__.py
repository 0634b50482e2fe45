"""The streamed surroundings of a scene: terrain, relief, daylight and noise textures."""
