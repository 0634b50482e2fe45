"""An island as the main thread may see it: exact where a region is in memory, and elsewhere from the overview."""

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
    """It answers as a `Layer` does, and never waits for a file."""

    layer: Layer
    overview: Array

    def at(self, rows: Array, columns: Array) -> Array:
        return self.layer.at(rows, columns, self._from_overview)

    def value(self, row: int, column: int) -> Array:
        return self.layer.value(row, column, self._from_overview)

    def _from_overview(self, rows: Array, columns: Array) -> Array:
        step = self.layer.grid.overview_step
        if self.layer.kind is HEIGHT:
            return sample_bilinear(self.overview, rows / step, columns / step)
        return np.asarray(self.overview[rows // step, columns // step])


@dataclass(frozen=True, eq=False)
class ResidentTerrain:
    grid: Grid
    height: ResidentLayer
    material: ResidentLayer
    flammability: ResidentLayer
    wind: ResidentLayer

    @classmethod
    def from_island(cls, island: Island, overviews: Mapping[str, Array]) -> ResidentTerrain:
        return cls(island.grid, **{name: ResidentLayer(island.layers[name], overviews[name]) for name in LAYER_KINDS})
