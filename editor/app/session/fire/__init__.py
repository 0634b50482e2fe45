"""The session's fire: solving it in the background, playing it back, and presenting each frame."""
