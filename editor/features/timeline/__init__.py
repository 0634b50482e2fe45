"""The timeline: playing and scrubbing the fire, its plot and events, and comparing it with a pinned fire."""
