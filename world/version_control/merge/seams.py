"""Finding and smoothing steps in the ground where two regions meet that were saved apart.

Each height file records the edges that faced it when it was written. Only where neither of two files has seen the other
is the ground looked at, so a cliff that somebody made along a seam is never taken for a fault.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.core.grid import Rect, TileKey
from pyrelago.world.core.layer import Layer
from pyrelago.world.edits.line_pieces import with_lines_on_ground
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.storage.files.array_file import ArrayHeader
from pyrelago.world.storage.format.descriptions import describe_place
from pyrelago.world.storage.format.region_decoding import SavedRegions, StoredArray

_EAST, _SOUTH = 1, 2
"""Positions in `ArrayHeader.edges`."""
_MIN_STEP_M = 0.25
_MIN_STEP_SAMPLES = 3
_REACH_SAMPLES = 12
"""How far to each side of a seam the ground is read, and a step is spread."""


class SeamStep(NamedTuple):
    """A step in the ground along the seam of two regions."""

    place: tuple[float, float]
    """The world's x and z where it is highest."""
    height_m: float
    length_m: float
    rect: Rect
    """The samples to both sides of the seam."""
    runs_south: bool


def find_seam_steps(island: Island) -> list[SeamStep]:
    """Return the steps at the seams of an island's saved regions. Only those that were saved apart are read."""
    steps = []
    for rect, runs_south in _unseen_seams(island.base.height):
        heights_m = _step_heights(island.base.height, rect, runs_south)
        if count := np.count_nonzero(heights_m):
            along = int(abs(heights_m).argmax())
            row, column = (along, _REACH_SAMPLES - 0.5) if runs_south else (_REACH_SAMPLES - 0.5, along)
            place = island.grid.position(rect.top + row, rect.left + column)
            steps.append(SeamStep(place, float(abs(heights_m[along])), count * island.grid.spacing_m, rect, runs_south))
    return steps


def describe_step(step: SeamStep) -> str:
    """Return a sentence that says how large a step is, and where."""
    size = f"{step.height_m:.1f} m high and {step.length_m:,.0f} m long"
    return (
        f"The ground has a step up to {size}{describe_place(step.place)}, at the seam of regions that were saved apart."
    )


def smooth_seam_steps(world: World, island_id: str, steps: Iterable[SeamStep]) -> World:
    """Return the world with some steps spread over the ground to both sides of their seams."""
    island = world.island_with_id(island_id)
    layer = island.base.height
    fade = smoothstep(-0.5, _REACH_SAMPLES - 0.5, np.arange(_REACH_SAMPLES)) / 2
    for step in steps:
        change = np.outer(_step_heights(layer, step.rect, step.runs_south), [*fade, *-fade[::-1]])
        heights = layer.read(step.rect) + (change if step.runs_south else change.T).astype(np.float32)
        inside = step.rect.clipped(island.grid.rect)
        layer = layer.write(heights[inside.slices_in(step.rect)], inside.top, inside.left)
    return with_lines_on_ground(world.with_island(island.with_layer(layer)), island)


def _unseen_seams(layer: Layer) -> Iterator[tuple[Rect, bool]]:
    """Yield the samples round each seam where neither file has seen the other, and whether the seam runs south."""
    headers = _headers(layer)
    for (row, column), header in headers.items():
        own = layer.grid.region_rect((row, column))
        for edge, key in ((_EAST, (row, column + 1)), (_SOUTH, (row + 1, column))):
            other = headers.get(key)
            opposite = (edge + 2) % 4
            if other and header.facing[edge] != other.edges[opposite] and other.facing[opposite] != header.edges[edge]:
                if edge == _EAST:
                    yield own._replace(left=own.right - _REACH_SAMPLES, right=own.right + _REACH_SAMPLES), True
                else:
                    yield own._replace(top=own.bottom - _REACH_SAMPLES, bottom=own.bottom + _REACH_SAMPLES), False


def _headers(layer: Layer) -> dict[TileKey, ArrayHeader]:
    """Return the header of each region's file, for the regions that are as they were saved."""
    if isinstance(layer.regions, SavedRegions):
        files = layer.regions.files
    else:
        sources = {key: region.source for key, region in layer.regions.items()}
        files = {key: source.file for key, source in sources.items() if isinstance(source, StoredArray)}
    headers = {key: file.header for key, file in files.items() if file.version}
    return {key: header for key, header in headers.items() if len(header.edges) == len(header.facing) == 4}


def _step_heights(layer: Layer, rect: Rect, runs_south: bool) -> Array:
    """Return how far the ground jumps up across a seam at each sample along it, which is 0 away from any step.

    A jump is a rise beyond the mean of the rises to each side. A step is a run of jumps that stand out from the
    ground's own roughness, with the smaller ones in which it tails off.
    """
    heights = layer.read(rect).astype(float)
    rises = np.diff(heights if runs_south else heights.T, axis=1)
    jumps = rises[:, 1:-1] - (rises[:, :-2] + rises[:, 2:]) / 2
    seam = _REACH_SAMPLES - 2
    roughness = abs(jumps[:, [seam - 3, seam - 2, seam + 2, seam + 3]]).max(axis=1)
    at_seam = jumps[:, seam]
    stands_out = abs(at_seam) > _MIN_STEP_M + 2 * roughness
    runs = np.cumsum(np.diff(np.sign(at_seam), prepend=0) != 0)
    is_step = np.bincount(runs, stands_out)[runs] >= _MIN_STEP_SAMPLES
    return np.where(is_step, at_seam, 0.0)
