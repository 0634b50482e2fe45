"""A level of scaled and tilted objects and of markers, and where docs/file-format.md says that their points lie."""

import math
from itertools import product

import numpy as np

from pyrelago.world import Marker, put_marker
from tests.support import with_placements, world_of

ORIGIN = (1000.0, -300.0)
PROPERTIES = {
    "coins": 3,
    "big": 2**53,
    "whole float": 3.0,
    "third": 1 / 3,
    "locked": True,
    "number as text": "007",
    'a "name"/火': '=1+1 "q" \\n\n[node] %s Object(Node)\xa0e\u0301',
}
_LEANING = {"turn_deg": 200, "pitch_deg": 20, "roll_deg": -35, "scale": 1.7, "stretch": (1.5, 0.8, 1), "lift_m": 4}
_OBJECTS = (
    ("crates", 20, 20, {**_LEANING, "group": "=farm/yard", "properties": PROPERTIES, "id": "first"}),
    ("crates", 35, 20, {"turn_deg": 30, "scale": 2.5, "group": "=farm"}),
    ("crates", 50, 20, {"turn_deg": 75, "pitch_deg": 90, "roll_deg": 10, "lift_m": 3, "group": "=farmer"}),
    ("crates", 65, 20, {"turn_deg": 310, "roll_deg": -90, "lift_m": 3}),
    ("fence", 20, 40, {"turn_deg": 15, "slant": (0.3, 0), "stretch": (1.1, 1, 1), "lift_m": 2}),
    ("fence", 35, 40, {"turn_deg": 100, "slant": (0, -0.4), "pitch_deg": -150, "lift_m": 3}),
)
MARKERS = (
    Marker("=gate: a.b", "@trigger", 30, 60, 7.5, PROPERTIES, group="=farm", id="gate"),
    Marker("start", "spawn", 61, 50, turn_deg=120, lift_m=1.5),
    Marker("=gate. a:b", "@trigger", 10, 5),
)


def ground_m(east_m, south_m):
    """Return the height of the level's ground, which is a sloping plane."""
    return 10 + 0.1 * east_m + 0.05 * south_m


def tilted_level():
    """Return the level."""
    rows, columns = np.indices((45, 50))
    world = with_placements(world_of((45, 50), origin=ORIGIN, height=ground_m(2 * columns, 2 * rows)), *_OBJECTS)
    for marker in MARKERS:
        world = put_marker(world, marker)
    return world


def position_of(item):
    """Return the origin of an object or a marker, in the world's metres."""
    height_m = ground_m(item.east_m, item.south_m) + item.lift_m
    return np.array([ORIGIN[0] + item.east_m, height_m, ORIGIN[1] + item.south_m])


def placed(placement, points):
    """Return where some points of a prefab lie in the world."""
    x, y, z = (np.array(points, float) * placement.stretch * placement.scale).T
    y = y + placement.slant[0] * x + placement.slant[1] * z
    x, y = swung(x, y, placement.roll_deg)
    z, y = swung(z, y, placement.pitch_deg)
    x, z = swung(x, z, placement.turn_deg)
    return np.column_stack([x, y, z]) + position_of(placement)


def swung(first, second, angle_deg):
    """Return two coordinates after a rotation that swings the first axis toward the second."""
    turned = (first + 1j * second) * np.exp(1j * math.radians(angle_deg))
    return turned.real, turned.imag


def box_corners(at=(0, 0, 0), size=(2, 3, 5)):
    """Return the eight corners of a box, given the middle of its underside."""
    return np.array(list(product((-0.5, 0.5), (0, 1), (-0.5, 0.5)))) * size + at
