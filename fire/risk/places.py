"""Resolving the name of a rule's place into its ground, its objects and points for a player to stand on."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid, Rect
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.model.island import Island
from pyrelago.world.objects.groups import enclosing_groups
from pyrelago.world.objects.parts import PartTable
from pyrelago.world.scenario.rules import guard_name
from pyrelago.world.scenario.scenario import Guard, Scenario
from pyrelago.world.scenario.zones import Zone

_MAX_SAMPLE_POINTS = 1024
_EDGE_STEP_M = 0.25
_POINT_WIDTH_M = 0.01
"""A marker with no size is a circle this wide."""
_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2


@dataclass(frozen=True, eq=False)
class RulePlace:
    """The ground, the objects and the standing points that a rule's named place covers."""

    rect: Rect
    ground: Array
    """A mask of the samples in `rect` that belong to the place."""
    objects: Array
    """The indices of the object parts that belong to the place."""
    sample_points: Array
    """Where a player may stand, as x and z from the island's origin: about a metre apart, or more in a large place."""
    edge: Array
    """Closely spaced x and z all round the place. Some may lie inside it."""
    zone: Zone | None = None

    def contains(self, x: Array, z: Array) -> Array:
        """Return which of some points lie in the place.

        For an object none do, since its `edge` already has all the points that matter.
        """
        return self.zone.contains(x, z) if self.zone else np.zeros(len(x), np.bool_)


def place_names(scenario: Scenario, island: Island) -> list[str]:
    """List the names that a rule may give as its place on an island, apart from single parts and lines' pieces."""
    zones = (zone.name for zone in island.zones)
    markers = (marker.name for marker in island.markers)
    objects = (placement.name for placement in island.objects.placements if not placement.line)
    kinds = markers, _groups_of_objects(island), island.objects.names_by_line, objects
    in_order = (name for names in kinds for name in sorted(names, key=_natural_order))
    return [*zones, *island.paths.by_name, *_guards_on(scenario, island), *in_order]


def _groups_of_objects(island: Island) -> set[str]:
    """Return the groups that have objects at any depth. One of markers alone has nothing to burn."""
    return {group for path in island.objects.names_by_group for group in enclosing_groups(path)}


def _natural_order(name: str) -> tuple[str, int, str]:
    """Return a sort key that puts house-2 before house-10."""
    return name.rstrip("0123456789"), len(name), name


def kinds_named(name: str, scenario: Scenario, island: Island, parts: PartTable) -> list[str]:
    """List the kinds of thing on an island that have a name, such as "a zone" and "a path"."""
    matches = {
        "a zone": island.zone(name) is not None,
        "a path": name in island.paths.by_name,
        "a guard": name in _guards_on(scenario, island),
        "a marker": island.marker(name) is not None,
        "a line": name in island.objects.names_by_line,
        "a group": name in island.groups and name in _groups_of_objects(island),
        "an object": name in parts.placement_indices or parts.index_of(name) is not None,
    }
    return [kind for kind, found in matches.items() if found]


def resolve_place(name: str, scenario: Scenario, island: Island, parts: PartTable) -> RulePlace:
    """Return what a place's name covers on an island. Something there must have the name: see `kinds_named`."""
    shapes = parts.objects["shape"]
    if zone := _as_zone(name, scenario, island):
        objects = np.flatnonzero(zone.contains(shapes["x"], shapes["z"]))
        samples, edge = (points.clip(0, island.grid.extent_m) for points in (_sample_points(zone), _edge_points(zone)))
        return RulePlace(*_ground_mask(zone, island.grid), objects, samples, edge, zone)
    objects = _objects_named(name, island, parts)
    samples = np.column_stack([shapes["x"][objects], shapes["z"][objects]])
    return RulePlace(Rect(0, 0, 1, 1), np.zeros((1, 1), np.bool_), objects, samples, _footprint_points(shapes[objects]))


def _objects_named(name: str, island: Island, parts: PartTable) -> Array:
    """Return the indices of the parts of an object, a line or a group, or else that of a single part."""
    if name in parts.placement_indices:
        return parts.indices_of_placement(name)
    names = island.objects.names_by_line.get(name) or ItemSet(island.id, groups=(name,)).placement_names(island)
    if not names:
        return np.array([parts.index_of(name)])
    return np.flatnonzero(np.isin(parts.objects["placement"], [parts.placement_indices[one] for one in names]))


def _guards_on(scenario: Scenario, island: Island) -> dict[str, Guard]:
    return {
        guard_name(index): guard for index, guard in enumerate(scenario.guards) if island.grid.cell_at(*guard.route[0])
    }


def _as_zone(name: str, scenario: Scenario, island: Island) -> Zone | None:
    """Return the named zone, or the named path, guard's route or marker as a strip that is clamped to the island."""
    if path := island.paths.by_name.get(name):
        line = path.centre_line
        width_m = path.width_m
    elif guard := _guards_on(scenario, island).get(name):
        line = np.subtract(guard.route, island.grid.origin)
        width_m = 1.0
    elif marker := island.marker(name):
        line = np.array([(marker.east_m, marker.south_m)])
        width_m = max(marker.size_m, _POINT_WIDTH_M)
    else:
        return island.zone(name)
    points = tuple(line.clip(0, island.grid.extent_m).tolist())
    return Zone.model_construct(name=name, points=points, route=True, width_m=width_m)


def _ground_mask(zone: Zone, grid: Grid) -> tuple[Rect, Array]:
    """Return a rectangle round a zone, and a mask of the zone's samples in it.

    However thin the zone is, it has the samples that its line passes nearest to.
    """
    margin_m = zone.width_m / 2 + grid.spacing_m
    corners = zone.outline
    left, top = (corners.min(0) - margin_m) // grid.spacing_m
    right, bottom = (corners.max(0) + margin_m) // grid.spacing_m
    rect = Rect(int(top), int(left), int(bottom) + 1, int(right) + 1).clipped(grid.rect)
    ground = np.zeros(rect.shape, np.bool_)
    for leg in [zone] if zone.is_area else _legs(zone):
        west, north = leg.outline.min(0) - margin_m
        east, south = leg.outline.max(0) + margin_m
        near = Rect(*(int(edge // grid.spacing_m) + 1 for edge in (north, west, south, east))).clipped(rect)
        rows, columns = np.ogrid[near.slices]
        ground[near.slices_in(rect)] |= leg.contains(columns * grid.spacing_m, rows * grid.spacing_m)
    if not (zone.is_area and ground.any()):
        line = zone.points_along(np.arange(0, zone.corner_distances_m[-1] + grid.spacing_m / 2, grid.spacing_m / 2))
        columns, rows = np.floor(line / grid.spacing_m + 0.5).astype(np.intp).T
        ground[rows - rect.top, columns - rect.left] = True
    return rect, ground


def _legs(zone: Zone) -> list[Zone]:
    """Split a strip into one zone for each of its straight legs."""
    starts = range(max(len(zone.points) - 1, 1))
    return [zone.model_copy(update={"points": zone.points[index : index + 2]}) for index in starts]


def _sample_points(zone: Zone) -> Array:
    """Return points that are evenly spread over a zone."""
    if not zone.is_area:
        return _strip_sample_points(zone)
    low, high = zone.outline.min(0), zone.outline.max(0)
    step_m = max(math.sqrt(zone.area_m2 / _MAX_SAMPLE_POINTS), (high - low).max() / _MAX_SAMPLE_POINTS, 1)
    x, z = np.meshgrid(*(np.arange(first + step_m / 2, last, step_m) for first, last in zip(low, high, strict=True)))
    inside = np.dstack([x, z])[zone.contains(x, z)]
    if len(inside):
        return inside
    length_m = zone.corner_distances_m[-1]  # the area is a sliver, so its outline serves
    return zone.points_along(np.linspace(0, length_m, min(int(length_m) + 1, _MAX_SAMPLE_POINTS)))


def _strip_sample_points(zone: Zone) -> Array:
    """Return points along a strip.

    Each is shifted sideways by the golden ratio's sequence, so any few of them cover the width.
    """
    length_m = zone.corner_distances_m[-1]
    count = min(int((length_m + 1) * max(zone.width_m, 1)), _MAX_SAMPLE_POINTS)
    along_m = np.linspace(0, length_m, count)
    ahead = zone.points_along(along_m + 0.5) - zone.points_along(along_m - 0.5)
    heading = np.arctan2(ahead[:, 1], ahead[:, 0]) if length_m else np.linspace(0, np.pi, count)
    aside_m = ((np.arange(count) * _GOLDEN_RATIO + 0.5) % 1 - 0.5) * zone.width_m
    sideways = np.column_stack([-np.sin(heading), np.cos(heading)])
    return np.asarray(zone.points_along(along_m) + aside_m[:, None] * sideways)


def _edge_points(zone: Zone) -> Array:
    """Return points on an area's outline, or on both sides of a strip's legs and round its ends and bends."""
    corners = zone.outline
    legs = list(pairwise(corners))
    if zone.is_area:
        return np.concatenate([_points_along(start, end) for start, end in legs])
    half_m = zone.width_m / 2
    angles = np.linspace(0, 2 * np.pi, 4 * math.ceil(np.pi * half_m / 2 / _EDGE_STEP_M), endpoint=False)
    circle = half_m * np.column_stack([np.cos(angles), np.sin(angles)])
    directions = [(end - start) / (math.dist(start, end) or 1) for start, end in legs]
    pieces = [corners[0] + circle, corners[-1] + circle]
    for (start, end), direction in zip(legs, directions, strict=True):
        pieces += [
            _points_along(start, end) + side * half_m * np.array([-direction[1], direction[0]]) for side in (-1, 1)
        ]
    for corner, (before, after) in zip(corners[1:], pairwise(directions), strict=False):
        pieces.append(corner + circle[(circle @ before >= 0) & (circle @ after <= 0)])  # the outside of the bend
    return np.concatenate(pieces)


def _points_along(start: Array, end: Array) -> Array:
    return np.linspace(start, end, math.ceil(math.dist(start, end) / _EDGE_STEP_M) + 1)


def _footprint_points(shapes: Array) -> Array:
    """Return points all over the footprints of some objects, at most a metre apart."""
    points = []
    for shape in shapes:
        halves_m = shape["half_x"] + shape["radius"], shape["half_z"] + shape["radius"]
        along, across = np.meshgrid(*(np.linspace(-half_m, half_m, 2 * math.ceil(half_m) + 1) for half_m in halves_m))
        if shape["radius"]:
            core_along = along.clip(-shape["half_x"], shape["half_x"])
            core_across = across.clip(-shape["half_z"], shape["half_z"])
            scale = shape["radius"] / np.hypot(along - core_along, across - core_across).clip(shape["radius"])
            along = core_along + (along - core_along) * scale
            across = core_across + (across - core_across) * scale
        x = shape["x"] + along * shape["cos"] - across * shape["sin"]
        z = shape["z"] + along * shape["sin"] + across * shape["cos"]
        points.append(np.column_stack([x.ravel(), z.ravel()]))
    return np.concatenate(points)
