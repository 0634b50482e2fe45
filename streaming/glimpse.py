"""An island as the main thread may see it: exact where a region is in memory, and elsewhere from the overview."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pyrelago.world.arrays import Array, linear_sample
from pyrelago.world.grid import Grid
from pyrelago.world.island import Island
from pyrelago.world.layer import HEIGHT, KINDS, Layer


@dataclass(frozen=True, eq=False)
class LayerGlimpse:
    """It answers as a `Layer` does, and never waits for a file."""

    layer: Layer
    overview: Array

    def at(self, rows: Array, columns: Array) -> Array:
        return self.layer.at(rows, columns, self._guess)

    def value(self, row: int, column: int) -> Array:
        return self.layer.value(row, column, self._guess)

    def _guess(self, rows: Array, columns: Array) -> Array:
        step = self.layer.grid.overview_step
        if self.layer.kind is HEIGHT:
            return linear_sample(self.overview, rows / step, columns / step)
        return np.asarray(self.overview[rows // step, columns // step])


@dataclass(frozen=True, eq=False)
class Glimpse:
    grid: Grid
    height: LayerGlimpse
    material: LayerGlimpse
    flammability: LayerGlimpse
    wind: LayerGlimpse

    @classmethod
    def of(cls, island: Island, overviews: Mapping[str, Array]) -> Glimpse:
        return cls(island.grid, **{name: LayerGlimpse(island.layers[name], overviews[name]) for name in KINDS})
