"""Rivers, lakes and holes in the form in which they are drawn, and the overview of a whole island's."""

from __future__ import annotations

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import TileKey
from pyrelago.world.model.island import Island
from pyrelago.world.model.overview import OnDamaged
from pyrelago.world.terrain.surface import water_cover
from pyrelago.world.terrain.water_mesh import surface_flows

DEPTH, FLOW_EAST, FLOW_SOUTH, COVER = range(4)
"""The channels of a water texel. Dry ground's are all 0."""
DRY_DEPTH_M = -1.0
"""Depths are held as the height above this. terrain/water_layers.glsl has it too."""


def water_texels(water: Array, height: Array, holes: Array, spacing_m: float) -> Array:
    """Return a block's water texels: the depth, the flow east and south in m/s, and the `water_cover`."""
    texels = np.zeros((*water.shape, 4), np.float32)
    is_given = (water > 0) & ~holes
    levels = water[is_given]
    texels[..., DEPTH][is_given] = (levels - height[is_given] - DRY_DEPTH_M).clip(0)
    texels[..., COVER] = water_cover(water, height, holes)
    if len(levels) and levels.min() < levels.max():
        rows, columns = is_given.nonzero()
        texels[rows, columns, FLOW_EAST : FLOW_SOUTH + 1] = surface_flows(np.pad(water, 1), rows, columns, spacing_m)
    return texels


def water_overview(island: Island, old: tuple[Island, Array | None] | None, on_damaged: OnDamaged) -> Array | None:
    """Return the water texels of a whole island at the spacing of its overviews, or None if it has no water or holes.

    The depth is that at the overview's sample. The rest are means of the samples from there to the next, so that a
    narrow river is a faint line and not a row of dashes. Given an earlier version's, only what differs is read.
    """
    keys = {*island.water.regions, *island.holes.regions}
    if not keys:
        return None
    if old and old[1] is not None:
        before, overview = old[0], old[1]
        keys &= island.height.changed_since(before.height)
        keys |= island.water.changed_since(before.water) | island.holes.changed_since(before.holes)
        if not keys:
            return overview
        overview = overview.copy()
    else:
        overview = np.zeros((*island.grid.overview_shape, 4), np.float32)
    for key in keys:
        block = overview[island.grid.region_rect(key).downsampled(island.grid.overview_step).slices]
        block[...] = _region_overview(island, key, on_damaged) if block.size else 0
    return overview


def mean_cover(overview: Array | None, step: int) -> Array | None:
    """Return a water overview's cover with `step` times the spacing, or None for None."""
    return None if overview is None else _block_sums(overview[..., COVER], step) / (step * step)


def _block_sums(values: Array, step: int) -> Array:
    sums = np.zeros_like(values[::step, ::step])
    for down, across in np.ndindex(step, step):
        part = values[down::step, across::step]
        sums[: part.shape[0], : part.shape[1]] += part
    return sums


def _region_overview(island: Island, key: TileKey, on_damaged: OnDamaged) -> Array | float:
    if key not in island.water.regions and key not in island.holes.regions:
        return 0.0
    rect = island.grid.region_rect(key)
    blocks = []
    for layer in (island.water, island.height, island.holes):
        try:
            blocks.append(layer.view(rect))
        except InputError as error:
            on_damaged(layer.regions[key], error)
            return 0.0
    water, height, holes = blocks
    step = island.grid.overview_step
    texels = water_texels(water, height, holes, island.grid.spacing_m)[-rect.top % step :, -rect.left % step :]
    texels[..., FLOW_EAST : FLOW_SOUTH + 1] *= texels[..., COVER:] > 0
    sums = _block_sums(texels, step)
    sums[..., FLOW_EAST : FLOW_SOUTH + 1] /= sums[..., COVER:].clip(1)
    sums[..., COVER] /= step * step
    sums[..., DEPTH] = texels[::step, ::step, DEPTH]
    return sums
