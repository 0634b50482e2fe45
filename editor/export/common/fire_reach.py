"""The ground that a solved fire has read, and its stamps. No change to other ground can alter that fire."""

from __future__ import annotations

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from pyrelago.editor.export.stamps import fields_except, stamp_of
from pyrelago.fire.solver.core.records import TREE_STEP_M
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.inputs.ignitions import ignition_seed
from pyrelago.fire.solver.inputs.solver_inputs import SolverInputs
from pyrelago.fire.solver.inputs.trees import trees_in_block
from pyrelago.fire.solver.result import Burn
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect, TileKey
from pyrelago.world.core.region import Region
from pyrelago.world.model.island import Island
from pyrelago.world.vegetation.plants import CHUNK_M, MAX_PLANT_SCALE

_TILE_SIDE = 16
_NEIGHBOUR_SAMPLES = 3
"""A burning sample or a seed offers fire to the samples beside it, whose slopes come from those beside them."""


class FireReach(NamedTuple):
    """Blocks of samples that hold all that a fire burnt or tried to light."""

    blocks: tuple[Rect, ...]

    @classmethod
    def of(cls, burn: Burn, conditions: FireConditions) -> FireReach:
        """Find the reach of a fire that has been solved to its end."""
        grid = burn.layer.grid
        tiles = np.zeros(grid.rect.downsampled(_TILE_SIDE).shape, bool)
        for key, region in burn.layer.regions.items():
            rect = grid.region_rect(key)
            rows, columns = np.nonzero(np.isfinite(region.read()))
            tiles[(rows + rect.top) // _TILE_SIDE, (columns + rect.left) // _TILE_SIDE] = True
        for top, left, bottom, right in _seed_tiles(burn.events.seeds, grid.spacing_m, tiles.shape).tolist():
            tiles[top : bottom + 1, left : right + 1] = True
        margin = _margin_tiles(conditions)
        for axis in (0, 1):
            padded = np.pad(tiles, [(margin, margin) if along == axis else (0, 0) for along in (0, 1)])
            tiles[:] = np.lib.stride_tricks.sliding_window_view(padded, 2 * margin + 1, axis).any(-1)
        rows, columns = np.nonzero(np.diff(tiles, prepend=False, append=False))
        runs = np.column_stack([rows[::2], columns[::2], rows[::2] + 1, columns[1::2]]) * _TILE_SIDE
        return cls(tuple(Rect(*run).clipped(grid.rect) for run in runs.tolist()))

    @classmethod
    def from_text(cls, text: str) -> FireReach:
        """Read what `to_text` returned, or raise `ValueError`."""
        return cls(tuple(Rect(*edges) for edges in np.array(text.split(), int).reshape(-1, 4).tolist()))

    def to_text(self) -> str:
        """Return the blocks' edges as one line."""
        return " ".join(str(edge) for block in self.blocks for edge in block)

    def regions_stamp(self, conditions: FireConditions) -> str:
        """Return a stamp of the regions and chunks that the blocks lie in, without reading them."""
        island = conditions.island
        keys = sorted({key for block in self.blocks for key in island.grid.regions_in(block)})
        layers = {name: [layer.regions.get(key) for key in keys] for name, layer in island.layers.items()}
        return stamp_of(layers, self._chunks(island), conditions.plant_traits)

    def values_stamp(self, conditions: FireConditions) -> str:
        """Read the ground and the trees in the blocks, and return a stamp of them."""
        island = conditions.island
        stamps = []
        held = {chunk: chunk.read() for chunk in self._chunks(island).values()}
        for block in self.blocks:
            held |= island.load(block)  # the next blocks lie in the same regions and chunks
            layers = {name: layer.read(block) for name, layer in island.layers.items()}
            stamps.append(stamp_of(layers, trees_in_block(conditions, block)))
        return stamp_of(stamps)

    def _chunks(self, island: Island) -> dict[TileKey, Region]:
        keys = set[TileKey]()
        for block in self.blocks:
            top, left, bottom, right = (int(edge * island.grid.spacing_m // CHUNK_M) for edge in block.grown(1))
            keys.update(product(range(top, bottom + 1), range(left, right + 1)))
        return {key: island.plants.chunks[key] for key in keys if key in island.plants.chunks}


def stamp_without_ground(inputs: SolverInputs) -> str:
    """Return a stamp of all that a fire depends on, apart from the ground and the trees in its reach."""
    conditions = inputs.conditions
    flow = inputs.flow
    return stamp_of(
        fields_except(conditions, {"island", "prefabs", "plant_traits"}),
        conditions.island.grid,
        [ignition_seed(conditions, number, 0, 0) for number in range(len(conditions.ignitions))],
        fields_except(flow, {"hills_key"}),
        inputs.objects,
        _margin_tiles(conditions),
    )


def _margin_tiles(conditions: FireConditions) -> int:
    """A burning crown tries the trees round it, as far as its height lets it."""
    tallest_m = float(conditions.plant_traits[:, 0].max(initial=0)) * MAX_PLANT_SCALE + TREE_STEP_M
    crown_samples = conditions.settings.crown_reach * tallest_m / conditions.island.grid.spacing_m
    return math.ceil((crown_samples + _NEIGHBOUR_SAMPLES) / _TILE_SIDE)


def _seed_tiles(seeds: Array, spacing_m: float, shape: tuple[int, ...]) -> Array:
    """Return each distinct block of tiles that a seed lies over, as its first and last row and column."""
    shapes = seeds["shape"]
    reach_m = (shapes["half_x"] + shapes["half_z"] + shapes["radius"] + abs(seeds["ground_m"]))[:, None]
    middles_m = np.column_stack([shapes["z"], shapes["x"]])
    edges = np.hstack([middles_m - reach_m, middles_m + reach_m]) // (spacing_m * _TILE_SIDE)
    return np.unique(edges.clip(0, np.tile(shape, 2) - 1).astype(int), axis=0)
