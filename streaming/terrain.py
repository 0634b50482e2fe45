"""An island's terrain as the main thread may read it, without waiting for a file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pyrelago.world.core.arrays import Array, sample_bilinear
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.layer import HEIGHT, LAYER_KINDS, Layer
from pyrelago.world.model.island import Island


@dataclass(frozen=True, eq=False)
class ResidentLayer:
    """A layer that is exact where its regions are in memory, and falls back on its overview elsewhere.

    It is sampled like a `Layer`, but never waits for a file.
    """

    layer: Layer
    overview: Array

    def at(self, rows: Array, columns: Array) -> Array:
        """Return the values at arrays of rows and columns."""
        return self.layer.at(rows, columns, self._from_overview)

    def value(self, row: int, column: int) -> Array:
        """Return the value of one sample."""
        return self.layer.value(row, column, self._from_overview)

    def _from_overview(self, rows: Array, columns: Array) -> Array:
        step = self.layer.grid.overview_step
        if self.layer.kind is HEIGHT:
            return sample_bilinear(self.overview, rows / step, columns / step)
        return np.asarray(self.overview[rows // step, columns // step])


@dataclass(frozen=True, eq=False)
class ResidentTerrain:
    """An island's grid and four layers, which the main thread can sample without waiting for a file."""

    grid: Grid
    height: ResidentLayer
    material: ResidentLayer
    flammability: ResidentLayer
    wind: ResidentLayer

    @classmethod
    def from_island(cls, island: Island, overviews: Mapping[str, Array]) -> ResidentTerrain:
        """Pair each of an island's layers with its overview."""
        return cls(island.grid, **{name: ResidentLayer(island.layers[name], overviews[name]) for name in LAYER_KINDS})
