"""Where an island's plants, objects and markers stand, as arrays."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.fire.solver.inputs.trees import plants_in_block
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.model.island import Island
from pyrelago.world.objects.poses import SCALES, SLANTS, axis_rotations, origins, rotation_matrices
from pyrelago.world.terrain.surface import heights_at


class InstancePoses(NamedTuple):
    """The positions, turns and scales of many plants.

    Positions are in metres from the island's origin. Turns are in radians, clockwise from above.
    """

    x: Array
    y: Array
    z: Array
    turn: Array
    scale: Array


class ItemTransforms(NamedTuple):
    """Many objects or markers, as an engine with no shear places them: scaled, then rotated, then moved."""

    positions: Array
    """Rows of x, y and z, in metres from the island's origin."""
    rotations: Array
    scales: Array
    """Rows of scales along each one's own x, y and z."""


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


def object_transforms(island: Island) -> ItemTransforms:
    """Return the transforms of an island's placements.

    A slant becomes the tilt that puts the floor in the same plane, and a stretch that keeps the floor's length. So the
    pieces of a fence on a slope still meet at their feet, though their posts lean.
    """
    poses = island.objects.poses
    slant_x, slant_z = poses[:, SLANTS].T
    length_x = np.hypot(1, slant_x)
    rise_z = slant_z / length_x  # for each metre along z, out of the plane that the slant along x has left
    rolls = axis_rotations(0, 1, np.degrees(np.arctan(slant_x)))
    pitches = axis_rotations(2, 1, np.degrees(np.arctan(rise_z)))
    stretches = np.column_stack([length_x, np.ones(len(poses)), np.hypot(1, rise_z)])
    rotations = rotation_matrices(poses) @ rolls @ pitches
    return ItemTransforms(origins(poses, island), rotations, poses[:, SCALES] * stretches)


def marker_transforms(island: Island) -> ItemTransforms:
    """Return the transforms of an island's markers, which are only turned."""
    rows = [(marker.east_m, marker.south_m, marker.lift_m, marker.turn_deg) for marker in island.markers]
    east_m, south_m, lift_m, turn_deg = np.reshape(rows, (-1, 4)).T
    positions = np.column_stack([east_m, heights_at(island, east_m, south_m) + lift_m, south_m])
    return ItemTransforms(positions, axis_rotations(0, 2, turn_deg), np.ones_like(positions))
