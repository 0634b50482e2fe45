"""A polyline cut into the segments that reach each tile or chunk, and the samples that are near them.

A line has a row for each point: metres east and south of the island's origin, and then any values that vary along it.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array, read_only
from pyrelago.world.core.grid import Rect, TileKey
from pyrelago.world.core.jit import inlined, kernel
from pyrelago.world.modifiers.core.effects import PlantsEffect
from pyrelago.world.modifiers.core.tiles import Tiling
from pyrelago.world.vegetation.plants import CHUNK_M


class NearSamples(NamedTuple):
    """The samples of a block that are within reach of some segments."""

    where: tuple[Array, Array]
    """Their rows and columns within the block."""
    distances_m: Array
    values: Array
    """For each of the line's values, a row of what it is at the point nearest each sample."""


def segments_by_tile(line: Array, reach_m: float | Array, tiling: Tiling) -> dict[TileKey, Array]:
    """Return the segments of a line that may reach each tile. A segment has the rows of its two ends.

    The reach is one number, or a column with one for each segment.
    """
    segments = np.stack([line[:-1], line[1:]], axis=1)
    samples = (_boxes_m(line, reach_m) // tiling.grid.spacing_m).astype(np.intp) + np.array([0, 0, 1, 1])
    last = np.array(tiling.grid.shape * 2) - 1
    return _grouped(segments, tiling.index_of(samples.clip(0, last)))


def segments_by_chunk(line: Array, reach_m: float) -> dict[TileKey, Array]:
    """Return the segments of a line that may reach each chunk of plants."""
    segments = np.stack([line[:-1], line[1:]], axis=1)
    return _grouped(segments, (_boxes_m(line, reach_m) // CHUNK_M).astype(np.intp).clip(0))


def near_samples(segments: Array, rect: Rect, spacing_m: float, reach_m: float) -> NearSamples:
    """Return the samples of a block that are within reach of some segments."""
    rows, columns, distances_m, values = _near_samples(segments, *rect, float(spacing_m), float(reach_m))
    return NearSamples((rows, columns), distances_m, values)


@dataclass(frozen=True, eq=False)
class HideAlong(PlantsEffect):
    """Hides the plants within reach of some segments, but for those at the `spared` positions."""

    segments: Array
    reach_m: float
    spared: tuple[tuple[float, float], ...] = ()

    def hides(self, x: Array, z: Array) -> Array:
        """Return which plants are within reach."""
        found = _is_near(self.segments, read_only(x.astype(float)), read_only(z.astype(float)), float(self.reach_m))
        if self.spared:
            found &= ~np.isin(x + 1j * z, np.array(self.spared, np.float32).view(np.complex64))
        return found


def warm_up() -> None:
    """Compile the kernels."""
    segments = segments_by_chunk(np.zeros((2, 2)), 1.0)[0, 0]
    near_samples(segments, Rect(0, 0, 1, 1), 1.0, 1.0)
    HideAlong(segments, 1.0).hides(np.zeros(1), np.zeros(1))


def _boxes_m(line: Array, reach_m: float | Array) -> Array:
    """Return the north, west, south and east edges of the ground within reach of each segment."""
    starts, ends = line[:-1, 1::-1], line[1:, 1::-1]
    return np.hstack([np.minimum(starts, ends) - reach_m, np.maximum(starts, ends) + reach_m])


def _grouped(segments: Array, boxes: Array) -> dict[TileKey, Array]:
    """Group segments by key, given the first and last row and column of the keys that each reaches."""
    cuts = [0, *(np.flatnonzero((boxes[1:] != boxes[:-1]).any(1)) + 1).tolist(), len(boxes)]
    runs: dict[TileKey, list[Array]] = defaultdict(list)
    for (start, end), (top, left, bottom, right) in zip(pairwise(cuts), boxes[cuts[:-1]].tolist(), strict=True):
        for row in range(top, bottom + 1):
            for column in range(left, right + 1):
                runs[row, column].append(segments[start:end])
    return {key: read_only(np.concatenate(parts, dtype=float)) for key, parts in runs.items()}


@inlined
def _nearest(segments: Array, index: int, x: float, z: float) -> tuple[float, float]:
    """Return the squared distance from a position to a segment, and the share of the way along it that is nearest."""
    east = segments[index, 1, 0] - segments[index, 0, 0]
    south = segments[index, 1, 1] - segments[index, 0, 1]
    dx = x - segments[index, 0, 0]
    dz = z - segments[index, 0, 1]
    along = min(max((dx * east + dz * south) / max(east * east + south * south, 1e-12), 0.0), 1.0)
    dx -= along * east
    dz -= along * south
    return dx * dx + dz * dz, along


@kernel
def _near_samples(
    segments: Array, top: int, left: int, bottom: int, right: int, spacing_m: float, reach_m: float
) -> tuple[Array, Array, Array, Array]:
    width = right - left
    size = (bottom - top) * width
    nearest = np.empty(size, np.int64)
    squared = np.empty(size, np.float64)
    for cell in range(size):
        squared[cell] = np.inf
    for index in range(len(segments)):
        x0, z0, x1, z1 = segments[index, 0, 0], segments[index, 0, 1], segments[index, 1, 0], segments[index, 1, 1]
        first_column = max(int((min(x0, x1) - reach_m) / spacing_m), left)
        end_column = min(int((max(x0, x1) + reach_m) / spacing_m) + 2, right)
        first_row = max(int((min(z0, z1) - reach_m) / spacing_m), top)
        for row in range(first_row, min(int((max(z0, z1) + reach_m) / spacing_m) + 2, bottom)):
            for column in range(first_column, end_column):
                own = _nearest(segments, index, column * spacing_m, row * spacing_m)[0]
                cell = (row - top) * width + column - left
                if own < squared[cell]:
                    squared[cell] = own
                    nearest[cell] = index

    rows = np.empty(size, np.int64)
    columns = np.empty(size, np.int64)
    values = np.empty((segments.shape[2] - 2, size), np.float64)
    count = 0
    for cell in range(size):
        if squared[cell] < np.inf and np.sqrt(squared[cell]) <= reach_m:
            index = nearest[cell]
            row, column = cell // width, cell % width
            along = _nearest(segments, index, (left + column) * spacing_m, (top + row) * spacing_m)[1]
            for value in range(len(values)):
                start = segments[index, 0, value + 2]
                values[value, count] = start + along * (segments[index, 1, value + 2] - start)
            rows[count] = row
            columns[count] = column
            squared[count] = np.sqrt(squared[cell])
            count += 1
    return rows[:count], columns[:count], squared[:count], values[:, :count]


@kernel
def _is_near(segments: Array, x: Array, z: Array, reach_m: float) -> Array:
    west = north = np.inf
    east = south = -np.inf
    for index in range(len(segments)):
        for end in range(2):
            west, east = min(west, segments[index, end, 0]), max(east, segments[index, end, 0])
            north, south = min(north, segments[index, end, 1]), max(south, segments[index, end, 1])
    found = np.empty(len(x), np.bool_)
    for point in range(len(x)):
        squared = np.inf
        if max(west - x[point], x[point] - east, north - z[point], z[point] - south) <= reach_m:
            for index in range(len(segments)):
                squared = min(squared, _nearest(segments, index, x[point], z[point])[0])
        found[point] = np.sqrt(squared) <= reach_m
    return found
