"""The kernels that shape the ground round water, and find where a river doubles back on itself.

A segment has a row for each of its ends: metres east and south, the water's level, and the bank's width.
"""

import math
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel

_MIN_DEPTH_SHARE = 0.15
"""The least share of its depth that other water keeps where it runs down a new bank."""
_BLUR_M2 = 16.0
"""Keeps the weights of the nearest segments alike, so that a level does not ripple from one to the next."""
_DOUBLED_BACK = 1.5
"""A line has doubled back where the way along it is this many times the way across."""


class CrossSection(NamedTuple):
    """The sizes of a `Basin`, as a kernel takes them."""

    half_width_m: float
    shelf_m: float
    depth_m: float
    shore_m: float
    shore_slope: float
    freeboard_m: float
    wet_m: float
    least_reach_m: float
    spacing_m: float


@inlined
def _eased(share: float) -> float:
    share = min(max(share, 0.0), 1.0)
    return share * share * (3.0 - 2.0 * share)


@inlined
def _above_water_m(section: CrossSection, past_edge_m: float) -> float:
    """Return the height of the bed or shore above the water. It is straight through the edge, so that is smooth."""
    if past_edge_m >= 0.0:
        return min(section.shore_slope * past_edge_m, section.freeboard_m)
    share = min(-past_edge_m / section.shelf_m, 1.0)
    straight_m = section.shore_slope * section.shelf_m
    return -straight_m * share - (section.depth_m - straight_m) * _eased(share)


@inlined
def _gather(segments: Array, section: CrossSection, top: int, left: int, sums: Array) -> None:
    """Find each sample's distance, its share of the way up the bank, and the sums for its level.

    The level is a mean by inverse distance (Shepard), which unlike the nearest point's has no step inside a bend.
    """
    spacing_m = section.spacing_m
    foot_m = section.half_width_m + section.shore_m
    for index in range(len(segments)):
        x0, z0, level_m = segments[index, 0, 0], segments[index, 0, 1], segments[index, 0, 2]
        east, south = segments[index, 1, 0] - x0, segments[index, 1, 1] - z0
        rise_m = segments[index, 1, 2] - level_m
        bank_m = max(segments[index, 0, 3], segments[index, 1, 3])
        reach_m = max(foot_m + bank_m, section.least_reach_m)
        length_m = max(math.sqrt(east * east + south * south), 1e-6)
        per_length, per_bank, per_reach = 1.0 / length_m**2, 1.0 / bank_m, 1.0 / reach_m**2
        first_column = max(int((x0 + min(east, 0.0) - reach_m) / spacing_m) - left, 0)
        end_column = min(int((x0 + max(east, 0.0) + reach_m) / spacing_m) + 1 - left, sums.shape[2])
        if end_column <= first_column:
            continue
        first_row = max(int((z0 + min(south, 0.0) - reach_m) / spacing_m) - top, 0)
        for row in range(first_row, min(int((z0 + max(south, 0.0) + reach_m) / spacing_m) + 1 - top, sums.shape[1])):
            dz = (top + row) * spacing_m - z0
            distances, shares = sums[0, row, first_column:end_column], sums[1, row, first_column:end_column]
            weights, levels = sums[2, row, first_column:end_column], sums[3, row, first_column:end_column]
            for column in range(len(distances)):  # with no branch, so that the compiler can do several at once
                dx = (left + first_column + column) * spacing_m - x0
                along = (dx * east + dz * south) * per_length
                along = 0.0 if along < 0.0 else 1.0 if along > 1.0 else along
                squared = (dx - along * east) ** 2 + (dz - along * south) ** 2
                distance_m = np.sqrt(squared)
                share = (distance_m - foot_m) * per_bank
                closeness = (1.0 - squared * per_reach) / (squared + length_m * length_m + _BLUR_M2)
                weight = length_m * closeness * closeness * closeness if closeness > 0.0 else 0.0
                is_nearer = (distance_m < distances[column]) & (closeness > 0.0)
                distances[column] = distance_m if is_nearer else distances[column]
                shares[column] = share if share < shares[column] else shares[column]
                weights[column] += weight
                levels[column] += weight * (level_m + along * rise_m)


@inlined
def _mark_inside(outline: Array, spacing_m: float, top: int, left: int, inside: Array) -> None:
    """Flip the samples that are inside a closed line, by the even-odd rule."""
    for index in range(len(outline) - 1):
        x0, z0, x1, z1 = outline[index, 0], outline[index, 1], outline[index + 1, 0], outline[index + 1, 1]
        end_row = min(int(max(z0, z1) / spacing_m) + 1 - top, inside.shape[0])
        for row in range(max(int(min(z0, z1) / spacing_m) - top, 0), end_row):
            z = (top + row) * spacing_m
            if (z0 > z) != (z1 > z):
                crossing = (x0 + (z - z0) * (x1 - x0) / (z1 - z0)) / spacing_m - left
                for column in range(min(math.ceil(crossing), inside.shape[1])):
                    inside[row, column] = not inside[row, column]


@kernel
def shape_tile(
    segments: Array,
    outline: Array,
    lake_level_m: float,
    section: CrossSection,
    top: int,
    left: int,
    old_height: Array,
    old_water: Array,
    lakes: Array,
) -> tuple[Array, Array, Array, Array]:
    """Return a tile's heights, its water, what its flammability is scaled by, and the distance past the water's edge.

    A river has no `outline`. It joins the water that is there already, where a lake takes its place.
    """
    rows, columns = old_height.shape
    is_lake = len(outline) > 0
    sums = np.zeros((4, rows, columns))
    sums[:2] = np.inf
    inside = np.zeros((rows, columns), np.bool_)
    _gather(segments, section, top, left, sums)
    _mark_inside(outline, section.spacing_m, top, left, inside)
    height = old_height.copy()
    water = old_water.copy()
    dryness = np.ones((rows, columns), np.float32)
    past_edge = np.full((rows, columns), np.inf, np.float32)
    for row in range(rows):
        for column in range(columns):
            if not (inside[row, column] or sums[2, row, column] > 0.0):
                continue
            past_m = -sums[0, row, column] if inside[row, column] else sums[0, row, column] - section.half_width_m
            mean_m = lake_level_m if is_lake else sums[3, row, column] / sums[2, row, column]
            level_m = np.float64(np.float32(mean_m if is_lake else max(mean_m, lakes[row, column])))
            kept = 0.0 if inside[row, column] else _eased(sums[1, row, column])
            ground_m = np.float64(old_height[row, column])
            other_m = np.float64(old_water[row, column])
            is_near = past_m <= section.shore_m
            is_embanked = is_near and level_m > section.freeboard_m  # as when it crosses an inlet on its way to a lake
            was_wet = other_m > max(ground_m, 0.0) or (ground_m <= 0.0 and not is_embanked)
            new_m = ground_m + (1.0 - kept) * (level_m + _above_water_m(section, past_m) - ground_m)
            if was_wet and not is_lake:
                new_m = min(new_m, ground_m)
            elif is_lake and past_m < 0.0:  # a hollow keeps its depth, away from the shore
                new_m += min(ground_m - new_m, 0.0) * _eased(-past_m / section.shelf_m)
            if not is_near and lakes[row, column] > 0.0:
                new_m = max(new_m, ground_m)
            if is_near and (is_lake or not was_wet):
                water[row, column] = level_m
            elif other_m > level_m and new_m < ground_m:  # higher water runs down the new bank
                depth_m = (other_m - ground_m) * max(kept, _MIN_DEPTH_SHARE)
                water[row, column] = min(max(new_m + depth_m, level_m), other_m)
            height[row, column] = new_m
            past_edge[row, column] = past_m
            is_wet = water[row, column] > height[row, column]
            dryness[row, column] = 0.0 if is_wet else _eased(past_m / max(section.wet_m, 1e-6))
    return height, water, dryness, past_edge


@kernel
def furthest_touching(line: Array, along_m: Array, gap_m: float) -> Array:
    """Return, for each point of a line, the last that doubles back to within a gap of it, or else itself."""
    found = np.arange(len(line))
    for index in range(len(line)):
        other = index + 1
        while other < len(line):
            apart_m = math.hypot(line[other, 0] - line[index, 0], line[other, 1] - line[index, 1])
            if apart_m < gap_m and along_m[other] - along_m[index] > _DOUBLED_BACK * apart_m:
                found[index] = other
            other += 1 + int(max(apart_m - gap_m, 0.0) / 4.0)  # no two points are 4 m apart
    return found


@kernel
def outline_contains(outline: Array, x: Array, z: Array) -> Array:
    """Return which points are inside a closed line, by the even-odd rule."""
    inside = np.zeros(len(x), np.bool_)
    north, south = z.min(), z.max()
    for index in range(len(outline) - 1):
        x0, z0, x1, z1 = outline[index, 0], outline[index, 1], outline[index + 1, 0], outline[index + 1, 1]
        if max(z0, z1) >= north and min(z0, z1) <= south:
            for point in range(len(x)):
                if (z0 > z[point]) != (z1 > z[point]) and x[point] < x0 + (z[point] - z0) * (x1 - x0) / (z1 - z0):
                    inside[point] = not inside[point]
    return inside
