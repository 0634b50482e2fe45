"""Placements' positions, rotations and scales, as arrays and matrices. x is east, y is up and z is south."""

import math
from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.placements import Placement
from pyrelago.world.terrain.surface import Terrain, heights_at

EAST, SOUTH, LIFT, TURN, PITCH, ROLL = range(6)
"""The first columns of a pose row, in metres and degrees."""
SCALES = slice(6, 9)
SLANTS = slice(9, 11)
_UNDEFORMED = (0, 0, 1, 1, 1, 0, 0)
"""The columns from `PITCH` on, of a placement that is only moved and turned."""


def pose_rows(placements: Iterable[Placement]) -> Array:
    """Return a row for each placement: its position, its three angles, its three scales and its two slants."""
    rows = np.array(
        [
            (
                one.east_m,
                one.south_m,
                one.lift_m,
                one.turn_deg,
                one.pitch_deg,
                one.roll_deg,
                *one.stretch,
                *one.slant,
                one.scale,
            )
            for one in placements
        ]
    ).reshape(-1, SLANTS.stop + 1)
    rows[:, SCALES] *= rows[:, -1:]
    return rows[:, :-1]


def is_deformed(poses: Array) -> Array:
    """Return which pose rows have any tilt, scale or slant."""
    return np.asarray((poses[:, PITCH:] != _UNDEFORMED).any(1))


def is_tilted(poses: Array) -> Array:
    """Return which pose rows have any pitch, roll or slant."""
    return np.asarray(poses[:, PITCH : ROLL + 1].any(1) | poses[:, SLANTS].any(1))


def axis_rotations(first: int, second: int, angles_deg: Array) -> Array:
    """Return the matrices that swing one axis toward another by some angles."""
    angles = np.radians(angles_deg)
    matrices = np.tile(np.eye(3), (len(angles), 1, 1))
    matrices[:, first, first] = matrices[:, second, second] = np.cos(angles)
    matrices[:, second, first] = np.sin(angles)
    matrices[:, first, second] = -np.sin(angles)
    return matrices


def tilt_matrices(poses: Array) -> Array:
    """Return the rotations by roll and then pitch."""
    return np.asarray(axis_rotations(2, 1, poses[:, PITCH]) @ axis_rotations(0, 1, poses[:, ROLL]))


def rotation_matrices(poses: Array) -> Array:
    """Return the rotations by roll, pitch and turn. Their columns are each placement's own x, y and z axes."""
    return np.asarray(axis_rotations(0, 2, poses[:, TURN]) @ tilt_matrices(poses))


def unturned_bases(poses: Array) -> Array:
    """Return the matrices that scale, slant and tilt a prefab: all that `bases` does but the turn."""
    shears = np.tile(np.eye(3), (len(poses), 1, 1))
    shears[:, 1, ::2] = poses[:, SLANTS]
    return np.asarray(tilt_matrices(poses) @ (shears * poses[:, None, SCALES]))


def bases(poses: Array) -> Array:
    """Return the matrices that take a point in a prefab's frame to its offset from the placement's origin."""
    return np.asarray(axis_rotations(0, 2, poses[:, TURN]) @ unturned_bases(poses))


def origins(poses: Array, terrain: Terrain) -> Array:
    """Return the placements' origins: east of the island's, above the sea, and south of the island's."""
    heights_m = heights_at(terrain, poses[:, EAST], poses[:, SOUTH]) + poses[:, LIFT]
    return np.column_stack([poses[:, EAST], heights_m, poses[:, SOUTH]])


def angles_of(rotation: Array) -> dict[str, float]:
    """Return the `turn_deg`, `pitch_deg` and `roll_deg` that give a rotation matrix."""
    side, up, front = rotation.T.tolist()
    level = math.hypot(front[0], front[2])
    if level > 1e-9:
        turn = math.atan2(-front[0], front[2])
        roll = math.atan2(side[1], up[1])
    else:  # the front points straight up or down, so that a roll and a turn are the same
        turn = math.atan2(side[2], side[0])
        roll = 0.0
    angles = {"turn_deg": turn, "pitch_deg": math.atan2(front[1], level), "roll_deg": roll}
    return {name: without_noise(math.degrees(angle)) for name, angle in angles.items()}


def without_noise(value: float) -> float:
    """Round away the error of floating-point sums, so that a saved file has 150 and not 150.00000000000003."""
    return round(value, 9) + 0.0


def corner_offsets(placements: Sequence[Placement], prefabs: PrefabLibrary) -> Array:
    """Return the eight corners of each placement's bounding box, as offsets from its origin: placements × 8 × 3."""
    bounds = np.array([prefabs[placement.prefab].bounds for placement in placements]).reshape(-1, 2, 3)
    corners = bounds[:, list(product((0, 1), repeat=3)), (0, 1, 2)]
    return np.asarray(corners @ bases(pose_rows(placements)).transpose(0, 2, 1))
