"""The slope under each object, as a check and as an export."""

import json
import math
from functools import partial

from pyrelago.editor.plugins import Fix, Result, height_at
from pyrelago.world import settle_object

STEEP_DEG = 15


def position_of(island, placement):
    """Return an object's x and z in the world."""
    west, north = island.grid.origin
    return west + placement.east_m, north + placement.south_m


def slope_deg(island, placement):
    """Return the ground's slope under an object, over 2 m."""
    x, z = position_of(island, placement)
    east = height_at(island, x + 1, z) - height_at(island, x - 1, z)
    south = height_at(island, x, z + 1) - height_at(island, x, z - 1)
    return math.degrees(math.atan(math.hypot(east, south) / 2))


def find_steep_objects(job, island):
    """Yield a problem, with a fix, for each object that stands on steep ground."""
    for placement in island.objects.placements:
        slope = slope_deg(island, placement)
        if slope > STEEP_DEG:
            yield Result(
                "steep",
                placement.name,
                f"It stands on a slope of {slope:.0f}°.",
                island=island.name,
                place=position_of(island, placement),
                fix=Fix("Level the ground", partial(settle_object, name=placement.name, island=island.name)),
            )


def write_slopes(job):
    """Write a file for each island, with each object's name and the slope under it."""
    for exported in job.islands:
        island = exported.island
        slopes = {placement.name: round(slope_deg(island, placement), 1) for placement in island.objects.placements}
        job.staging.write(f"{exported.folder}/slopes.json", json.dumps(slopes, indent=2))
