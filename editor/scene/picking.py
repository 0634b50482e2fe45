"""Finding the objects that a ray meets, in their state at the playhead."""

import math
from collections.abc import Container
from typing import NamedTuple

import numpy as np

from pyrelago.editor.scene.scene import Scene
from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.parts import PartTable, changed_parts
from pyrelago.world.objects.poses import TURN, axis_rotations, bases
from pyrelago.world.objects.spatial_index import distances_to_segment, placements_along
from pyrelago.world.terrain.surface import heights_at

_MIN_HALF_SIZE_M = 0.22
"""The least half-thickness that is tested, so that a post or a rail can be clicked."""
_MAX_RAY_M = 1e6


class ObjectHit(NamedTuple):
    """The index of the object part that a ray hits, and the point at which it does."""

    object: int
    point: Array
    height_m: float
    """The point's height above the ground under the object."""


class PartBoxes(NamedTuple):
    """The boxes of some objects, scaled, slanted and tilted as they are drawn. Each is where three slabs cross."""

    objects: Array
    """Their indices among the island's objects."""
    centres: Array
    """In the world's coordinates."""
    normals: Array
    """Each slab's unit normal: boxes × slabs × 3."""
    half_sizes_m: Array
    shapes: Array
    """The `OBJECT_SHAPE` that holds each while it stands."""
    ground_m: Array
    fell_s: Array

    def slab_offsets_m(self, point: Array) -> Array:
        """Return how far a point is from the middle of each slab: boxes × slabs."""
        return np.asarray(np.einsum("bsk,bk->bs", self.normals, point - self.centres))

    def crossings_m(self, start: Array, direction: Array, half_sizes_m: Array) -> tuple[Array, Array]:
        """Return how far along a line it enters and leaves each box, by the slab test. It misses if it leaves first."""
        offsets_m = self.slab_offsets_m(start)
        rates = self.normals @ direction
        rates[rates == 0] = 1e-12
        enter_m = ((-np.sign(rates) * half_sizes_m - offsets_m) / rates).max(1)
        leave_m = ((np.sign(rates) * half_sizes_m - offsets_m) / rates).min(1)
        return enter_m, leave_m


def pick_object(
    scene: Scene, ray: tuple[Array, Array], ground: Array | None, margin_m: float = 0.0, ignored: Container[str] = ()
) -> ObjectHit | None:
    """Return the first object that a ray hits before a point on the ground. A cylinder counts as its box.

    The ray is a start and a unit direction, and passes through hidden and `ignored` placements. Boxes grow by the
    margin, but never so far that they contain its start.
    """
    start, direction = ray
    length_m = _MAX_RAY_M if ground is None else math.dist(start, ground)
    boxes = boxes_along(scene, start, start + length_m * direction, 2 * (margin_m + _MIN_HALF_SIZE_M), ignored)
    if boxes is None:
        return None
    gaps_m = (abs(boxes.slab_offsets_m(start)) - boxes.half_sizes_m).max(1, keepdims=True)
    half_sizes_m = boxes.half_sizes_m + (gaps_m / 2).clip(0, margin_m)
    half_sizes_m[:, ::2] = half_sizes_m[:, ::2].clip(_MIN_HALF_SIZE_M)
    enter_m, leave_m = boxes.crossings_m(start, direction, half_sizes_m)
    distances_m = np.where((enter_m > 0) & (enter_m <= leave_m) & (enter_m <= length_m), enter_m, np.inf)
    nearest = int(distances_m.argmin())
    if distances_m[nearest] == np.inf:
        return None
    point = start + distances_m[nearest] * direction
    return ObjectHit(int(boxes.objects[nearest]), point, float(point[1] - boxes.ground_m[nearest]))


def boxes_along(
    scene: Scene, start: Array, end: Array, margin_m: float, ignored: Container[str] = ()
) -> PartBoxes | None:
    """Return the boxes of the placements that may come within a margin of a line between two points, if any do.

    Hidden and `ignored` placements are left out.
    """
    objects = scene.island.objects
    west, north = scene.island.grid.origin
    start, end = np.subtract((start, end), (west, 0, north))
    spheres = placements_along(objects, scene.prefabs, start[::2], end[::2], margin_m)
    if not len(spheres.indices):
        return None
    centres = np.insert(spheres.positions, 1, heights_at(scene.ground, *spheres.positions.T), axis=1)
    near = spheres.indices[distances_to_segment(centres, start, end) <= spheres.radii_m + margin_m]
    names = {index: objects.at(index).name for index in sorted(near.tolist())}
    kept = [index for index, name in names.items() if name not in scene.hidden.placements and name not in ignored]
    return _boxes_of(scene, *changed_parts(objects, scene.prefabs, kept)) if kept else None


def _boxes_of(scene: Scene, parts: PartTable, indices: Array) -> PartBoxes:
    """A part that has fallen is a level heap under where it stood."""
    settings = scene.fire_settings
    outcomes = scene.outcomes
    fell_s = np.where(
        parts.objects["unsupported"], -np.inf, np.inf if outcomes is None else outcomes["fell_s"][indices]
    )
    poses = parts.source.poses[parts.objects["placement"]]
    matrices = bases(poses)
    centres, half_sizes = _centres_and_half_sizes(parts.prefab_shapes())
    centres = np.einsum("bjk,bk->bj", matrices, centres) + poses[:, (0, 2, 1)]

    fallen = fell_s + settings.fall_s <= scene.time_s
    heaps = parts.objects["shape"][fallen]
    heaps["top"] = np.minimum(heaps["top"] - heaps["bottom"], settings.rubble_m)
    heaps["bottom"] = 0
    centres[fallen], half_sizes[fallen] = _centres_and_half_sizes(heaps)
    matrices[fallen] = axis_rotations(0, 2, poses[fallen, TURN])

    ground_m = parts.ground_heights_m(scene.ground)
    centres[:, ::2] += scene.island.grid.origin
    centres[:, 1] += ground_m
    inverses = np.linalg.inv(matrices)
    lengths = np.linalg.norm(inverses, axis=2)
    return PartBoxes(
        indices, centres, inverses / lengths[..., None], half_sizes / lengths, parts.objects["shape"], ground_m, fell_s
    )


def _centres_and_half_sizes(shapes: Array) -> tuple[Array, Array]:
    half_height = (shapes["top"] - shapes["bottom"]) / 2
    return (
        np.column_stack([shapes["x"], shapes["bottom"] + half_height, shapes["z"]]),
        np.column_stack([shapes["half_x"] + shapes["radius"], half_height, shapes["half_z"] + shapes["radius"]]),
    )
