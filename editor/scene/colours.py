"""The colours that the viewport and the panels must agree on."""

SPOT_COLOURS = {"point": "#ff6b1f", "line": "#ff6b1f", "area": "#ff6b1f", "dynamite": "#e8263c", "water": "#3aa5ff"}
TIER_COLOURS = ("#ff4d5e", "#ffd75e", "#52c98a", "#6f9bff")
"""For each `Tier` in turn."""
ROUTE_COLOUR = "#3fc8ff"
ZONE_COLOUR = "#7dffb0"
SELECTED_COLOUR = "#59ccff"
CAUGHT_COLOUR = "#ff3b30"
CROWD_COLOUR = "#ffffff"
VIEWPOINT_COLOUR = "#3fe0d0"
GUARD_COLOUR = "#ffe9a8"
HIDDEN_COLOUR = "#8f7bff"
LOD_LEVELS = 7
"""How many levels of detail the terrain has. Each has one of the `LEVEL_COLOURS`."""
