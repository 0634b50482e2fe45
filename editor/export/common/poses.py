"""Where an island's plants and objects stand, as arrays."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.fire.solver.inputs.trees import plants_in_block
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.terrain.surface import heights_at


class InstancePoses(NamedTuple):
    """The positions, turns and scales of many plants or objects.

    Positions are in metres from the island's origin. Turns are in radians, clockwise from above.
    """

    x: Array
    y: Array
    z: Array
    turn: Array
    scale: Array


def plant_poses(exported: ExportedIsland, progress: Progress) -> Iterator[tuple[Array, InstancePoses]]:
    """Yield the prototype indices and the poses of an island's plants, one region at a time."""
    island = exported.island
    if not island.plants.chunks:
        return
    grid = island.grid
    conditions = exported.conditions
    for key in track_progress(grid.regions_in(grid.rect), "Writing plants", progress):
        plants, _ = plants_in_block(conditions, grid.region_rect(key))
        x, z, turn, scale = (plants[name].astype(float) for name in ("x", "z", "turn", "scale"))
        yield plants["prototype"], InstancePoses(x, heights_at(island, x, z), z, turn, scale)


def object_poses(exported: ExportedIsland) -> InstancePoses:
    """Return the pose of each of an island's placements."""
    x, z, lift_m, turn_deg = exported.conditions.parts.poses.T
    return InstancePoses(x, heights_at(exported.island, x, z) + lift_m, z, np.radians(turn_deg), np.ones(len(x)))
