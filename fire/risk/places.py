"""What a rule's place stands for: some ground, some objects, and spots for a player to stand on."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid, Rect
from pyrelago.world.model.island import Island
from pyrelago.world.objects.parts import PartTable
from pyrelago.world.scenario.rules import guard_name
from pyrelago.world.scenario.scenario import Guard, Scenario
from pyrelago.world.scenario.zones import Zone

_MAX_SAMPLE_POINTS = 1024
_EDGE_STEP_M = 0.25
_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2


@dataclass(frozen=True, eq=False)
class RulePlace:
    """The ground, the objects and the standing room that a rule's place covers."""

    rect: Rect
    ground: Array
    """Which samples of that block are its own."""
    objects: Array
    sample_points: Array
    """x and z from the island's origin: about a metre apart, or further over a large place."""
    edge: Array
    """x and z all round it, close together. Some may lie inside."""
    zone: Zone | None = None

    def contains(self, x: Array, z: Array) -> Array:
        """Which of some places lie in it. For an object's, the edge has all that matter."""
        return self.zone.contains(x, z) if self.zone else np.zeros(len(x), np.bool_)


def place_names(scenario: Scenario, island: Island) -> list[str]:
    """All but single parts."""
    zones = (zone.name for zone in island.zones)
    return [
        *zones,
        *island.paths.by_name,
        *_guards_on(scenario, island),
        *sorted(island.objects.by_name, key=_natural_order),
    ]


def _natural_order(name: str) -> tuple[str, int, str]:
    """So that house-2 comes before house-10."""
    return name.rstrip("0123456789"), len(name), name


def kinds_named(name: str, scenario: Scenario, island: Island, parts: PartTable) -> list[str]:
    """The kinds of thing on the island that have the name."""
    has_it = {
        "a zone": island.zone(name) is not None,
        "a path": name in island.paths.by_name,
        "a guard": name in _guards_on(scenario, island),
        "an object": name in parts.placement_indices or parts.index_of(name) is not None,
    }
    return [kind for kind, has in has_it.items() if has]


def resolve_place(name: str, scenario: Scenario, island: Island, parts: PartTable) -> RulePlace:
    """The name must have a meaning."""
    shapes = parts.objects["shape"]
    if zone := _as_zone(name, scenario, island):
        objects = np.flatnonzero(zone.contains(shapes["x"], shapes["z"]))
        stops, edge = (spots.clip(0, island.grid.extent_m) for spots in (_sample_points(zone), _edge_points(zone)))
        return RulePlace(*_ground_mask(zone, island.grid), objects, stops, edge, zone)
    objects = parts.indices_of_placement(name) if name in parts.placement_indices else np.array([parts.index_of(name)])
    stops = np.column_stack([shapes["x"][objects], shapes["z"][objects]])
    return RulePlace(Rect(0, 0, 1, 1), np.zeros((1, 1), np.bool_), objects, stops, _footprint_points(shapes[objects]))


def _guards_on(scenario: Scenario, island: Island) -> dict[str, Guard]:
    return {guard_name(at): one for at, one in enumerate(scenario.guards) if island.grid.cell_at(*one.route[0])}


def _as_zone(name: str, scenario: Scenario, island: Island) -> Zone | None:
    """A zone, or a path or a guard's route as one. Those can stray off the island, and are held to its edge."""
    if way := island.paths.by_name.get(name):
        line = way.centre_line
        width_m = way.width_m
    elif guard := _guards_on(scenario, island).get(name):
        line = np.subtract(guard.route, island.grid.origin)
        width_m = 1.0
    else:
        return island.zone(name)
    points = tuple(line.clip(0, island.grid.extent_m).tolist())
    return Zone.model_construct(name=name, points=points, route=True, width_m=width_m)


def _ground_mask(zone: Zone, grid: Grid) -> tuple[Rect, Array]:
    """However thin it is, it has the samples that its line passes nearest to."""
    margin_m = zone.width_m / 2 + grid.spacing_m
    corners = zone.outline
    (left, top) = (corners.min(0) - margin_m) // grid.spacing_m
    (right, bottom) = (corners.max(0) + margin_m) // grid.spacing_m
    rect = Rect(int(top), int(left), int(bottom) + 1, int(right) + 1).clipped(grid.rect)
    ground = np.zeros(rect.shape, np.bool_)
    for leg in [zone] if zone.is_area else _legs(zone):
        (west, north) = leg.outline.min(0) - margin_m
        (east, south) = leg.outline.max(0) + margin_m
        near = Rect(*(int(edge // grid.spacing_m) + 1 for edge in (north, west, south, east))).clipped(rect)
        rows, columns = np.ogrid[near.slices]
        ground[near.slices_in(rect)] |= leg.contains(columns * grid.spacing_m, rows * grid.spacing_m)
    if not (zone.is_area and ground.any()):
        line = zone.points_along(np.arange(0, zone.corner_distances_m[-1] + grid.spacing_m / 2, grid.spacing_m / 2))
        columns, rows = np.floor(line / grid.spacing_m + 0.5).astype(np.intp).T
        ground[rows - rect.top, columns - rect.left] = True
    return rect, ground


def _legs(zone: Zone) -> list[Zone]:
    starts = range(max(len(zone.points) - 1, 1))
    return [zone.model_copy(update={"points": zone.points[at : at + 2]}) for at in starts]


def _sample_points(zone: Zone) -> Array:
    """Places that are evenly spread over it."""
    length_m = zone.corner_distances_m[-1]
    if not zone.is_area:
        return _strip_sample_points(zone)
    low, high = zone.outline.min(0), zone.outline.max(0)
    step_m = max(math.sqrt(zone.area_m2 / _MAX_SAMPLE_POINTS), (high - low).max() / _MAX_SAMPLE_POINTS, 1)
    x, z = np.meshgrid(*(np.arange(first + step_m / 2, last, step_m) for first, last in zip(low, high, strict=True)))
    inside = np.dstack([x, z])[zone.contains(x, z)]
    return (
        inside
        if len(inside)
        else zone.points_along(np.linspace(0, length_m, min(int(length_m) + 1, _MAX_SAMPLE_POINTS)))
    )


def _strip_sample_points(zone: Zone) -> Array:
    """Each station along the line is shifted sideways by the golden ratio's sequence, so any few cover the width."""
    length_m = zone.corner_distances_m[-1]
    count = min(int((length_m + 1) * max(zone.width_m, 1)), _MAX_SAMPLE_POINTS)
    along_m = np.linspace(0, length_m, count)
    ahead = zone.points_along(along_m + 0.5) - zone.points_along(along_m - 0.5)
    heading = np.arctan2(ahead[:, 1], ahead[:, 0]) if length_m else np.linspace(0, np.pi, count)
    aside_m = ((np.arange(count) * _GOLDEN_RATIO + 0.5) % 1 - 0.5) * zone.width_m
    return np.asarray(
        zone.points_along(along_m) + aside_m[:, None] * np.column_stack([-np.sin(heading), np.cos(heading)])
    )


def _edge_points(zone: Zone) -> Array:
    """An area's outline; or both sides of each leg of a strip, and a circle round each of its corners."""
    corners = zone.outline
    legs = list(pairwise(corners))
    if zone.is_area:
        return np.concatenate([_points_along(start, end) for start, end in legs])
    half_m = zone.width_m / 2
    angles = np.linspace(0, 2 * np.pi, 4 * math.ceil(np.pi * half_m / 2 / _EDGE_STEP_M), endpoint=False)
    circle = half_m * np.column_stack([np.cos(angles), np.sin(angles)])
    ways = [(end - start) / (math.dist(start, end) or 1) for start, end in legs]
    pieces = [corners[0] + circle, corners[-1] + circle]
    for (start, end), way in zip(legs, ways, strict=True):
        pieces += [_points_along(start, end) + side * half_m * np.array([-way[1], way[0]]) for side in (-1, 1)]
    for corner, (before, after) in zip(corners[1:], pairwise(ways), strict=False):
        pieces.append(corner + circle[(circle @ before >= 0) & (circle @ after <= 0)])  # the outside of the bend
    return np.concatenate(pieces)


def _points_along(start: Array, end: Array) -> Array:
    return np.linspace(start, end, math.ceil(math.dist(start, end) / _EDGE_STEP_M) + 1)


def _footprint_points(shapes: Array) -> Array:
    """Places all over the outlines of some objects, at most a metre apart."""
    places = []
    for shape in shapes:
        halves_m = shape["half_x"] + shape["radius"], shape["half_z"] + shape["radius"]
        along, across = np.meshgrid(*(np.linspace(-half_m, half_m, 2 * math.ceil(half_m) + 1) for half_m in halves_m))
        if shape["radius"]:
            shrinking = shape["radius"] / np.hypot(along, across).clip(shape["radius"])
            along = along * shrinking
            across = across * shrinking
        x = shape["x"] + along * shape["cos"] - across * shape["sin"]
        z = shape["z"] + along * shape["sin"] + across * shape["cos"]
        places.append(np.column_stack([x.ravel(), z.ravel()]))
    return np.concatenate(places)
