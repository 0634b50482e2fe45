"""Finding the objects that a ray meets, in their state at the playhead."""

import math
from collections.abc import Container
from typing import NamedTuple

import numpy as np

from pyrelago.editor.scene.scene import Scene
from pyrelago.streaming.models.packing import PackedModel
from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.parts import PartTable, changed_parts
from pyrelago.world.objects.poses import TURN, axis_rotations, bases
from pyrelago.world.objects.spatial_index import distances_to_segment, placements_along
from pyrelago.world.terrain.surface import heights_at

_MIN_HALF_SIZE_M = 0.22
"""The least half-thickness that is tested, so that a post or a rail can be clicked."""
_MAX_RAY_M = 1e6
_BULKY_HALF_SIZE_M = 0.5
"""A thinner model, such as a fence, can be clicked anywhere in its box."""
_MAX_PICKED_TRIANGLES = 20_000


class ObjectHit(NamedTuple):
    """The index of the object part that a ray hits, and the point at which it enters that part's box."""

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
    margin, but never so far that they contain its start. Without a margin, a ray passes through the empty parts of a
    bulky imported model's box.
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
    nearest = None
    nearest_m = np.inf
    for box in np.argsort(distances_m, kind="stable").tolist():
        if distances_m[box] >= nearest_m:
            break
        triangles = None if margin_m else _unit_triangles(scene, boxes, box)
        distance_m = distances_m[box] if triangles is None else _distance_to_triangles(boxes, box, triangles, ray)
        if distance_m < nearest_m and distance_m <= length_m:
            nearest = box
            nearest_m = distance_m
    if nearest is None:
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


def _unit_triangles(scene: Scene, boxes: PartBoxes, box: int) -> Array | None:
    """Return the triangles of a standing, bulky part that has a loaded source, in a unit box, or else None."""
    part = scene.part_layout.part(int(boxes.objects[box]))
    if len(part.pieces) != 1 or boxes.fell_s[box] <= scene.time_s or boxes.half_sizes_m[box].min() < _BULKY_HALF_SIZE_M:
        return None
    piece = part.pieces[0]
    fills_part = piece.model and (piece.at, piece.size) == (part.at, part.size)
    model = scene.surroundings.models.get(scene.prefabs.models[piece.model]) if piece.model and fills_part else None
    levels = model.levels if isinstance(model, PackedModel) else ()
    return next((level.corners() for level in levels if level.triangle_count <= _MAX_PICKED_TRIANGLES), None)


def _distance_to_triangles(boxes: PartBoxes, box: int, triangles: Array, ray: tuple[Array, Array]) -> float:
    """Return how far a ray goes to either side of any of a box's triangles (Möller and Trumbore), or infinity."""
    to_unit = boxes.normals[box] / (2 * boxes.half_sizes_m[box, :, None])
    start = to_unit @ (ray[0] - boxes.centres[box]) + (0, 0.5, 0)
    direction = to_unit @ ray[1]
    first_edges, second_edges = (triangles[:, corner] - triangles[:, 0] for corner in (1, 2))
    normals = np.cross(first_edges, second_edges)
    offsets = start - triangles[:, 0]
    across = np.cross(offsets, direction)
    products = (across * second_edges).sum(1), -(across * first_edges).sum(1), (offsets * normals).sum(1)
    with np.errstate(divide="ignore", invalid="ignore"):
        u, v, distances_m = products / -(normals @ direction)
        is_hit = (np.minimum(u, v) >= -1e-6) & (u + v <= 1 + 1e-6) & (distances_m > 0)
    return float(distances_m[is_hit].min(initial=np.inf))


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
