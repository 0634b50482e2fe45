"""The icons of the things that a scenario holds, and of each kind of modifier, which tools and lists share."""

SPOT_ICONS = {
    "point": "mdi6.map-marker",
    "line": "mdi6.vector-line",
    "area": "mdi6.circle-outline",
    "dynamite": "mdi6.bomb",
    "water": "mdi6.water",
    "run": "mdi6.waves",
}
CROWD_ICONS = {
    "people": "mdi6.account-group-outline",
    "cattle": "mdi6.cow",
    "horses": "mdi6.horse",
    "sheep": "mdi6.sheep",
    "deer": "mdi6.paw",
}
GUARD_ICON = "mdi6.shield-account-outline"
MODIFIER_ICONS = {
    "path": "mdi6.vector-curve",
    "pad": "mdi6.shovel",
    "river": "mdi6.waves-arrow-right",
    "lake": "mdi6.waves",
    "stamp": "mdi6.stamper",
    "erosion": "mdi6.weather-pouring",
    "sculpt": "mdi6.image-filter-hdr",
    "paint": "mdi6.brush",
    "holes": "mdi6.circle-off-outline",
}
