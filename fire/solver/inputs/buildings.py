"""Which parts make up a building's structure, and when the building counts as collapsed."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.parts import PartTable
from pyrelago.world.scenario.settings import FireSettings
from pyrelago.world.terrain.surface import Terrain


def structural_parts(parts: PartTable) -> Array:
    """Return a mask of the objects that are structural: standing at first, and solid or part of a room's shell."""
    structural = parts.objects["solid"].copy()
    structural[parts.shells[:, 0]] = True
    return np.asarray(structural & ~parts.objects["unsupported"])


def wall_parts(parts: PartTable, terrain: Terrain, settings: FireSettings) -> Array:
    """Return the indices of the structural parts that stop ground fire: near the ground, and higher than rubble."""
    shapes = parts.objects["shape"]
    rises_m = parts.ground_rises_m(terrain)
    is_wall = (shapes["bottom"] - rises_m <= settings.touch_m) & (shapes["top"] - rises_m > settings.rubble_m)
    return np.flatnonzero(structural_parts(parts) & is_wall)


def collapse_thresholds(parts: PartTable) -> Array:
    """Return, for each placement, how many structural parts must fall for it to collapse: more than half."""
    counts = np.bincount(parts.objects["placement"][structural_parts(parts)], minlength=parts.source.count)
    return np.asarray(counts // 2 + (counts > 0), np.int32)


def collapse_times(parts: PartTable, fell_s: Array) -> Array:
    """Return when each placement collapses, given when each object falls. The time is infinity if it stays up."""
    structural = structural_parts(parts)
    owners = parts.objects["placement"][structural]
    order = np.lexsort((fell_s[structural], owners))
    needed = collapse_thresholds(parts)
    deciding = owners[order].searchsorted(np.arange(len(needed))) + needed - 1
    times_s = np.full(len(needed), -np.inf)
    times_s[needed > 0] = fell_s[structural][order][deciding[needed > 0]]
    return times_s
