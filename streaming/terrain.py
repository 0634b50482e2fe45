"""An island's terrain as the main thread may read it, without waiting for a file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array, sample_bilinear
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.layer import HEIGHT, Layer
from pyrelago.world.model.island import Island
from pyrelago.world.terrain.surface import Terrain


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
    """An island's grid and layers, which the main thread can sample without waiting for a file."""

    grid: Grid
    height: ResidentLayer
    material: ResidentLayer
    flammability: ResidentLayer
    wind: ResidentLayer
    water: ResidentLayer
    holes: ResidentLayer

    @classmethod
    def from_island(cls, island: Island, overviews: Mapping[str, Array]) -> ResidentTerrain:
        """Pair each of an island's layers with its overview."""
        return cls(
            island.grid, **{name: ResidentLayer(layer, overviews[name]) for name, layer in island.layers.items()}
        )

    @cached_property
    def surface(self) -> Terrain:
        """The terrain with its rivers and lakes taken as ground, which is what the mouse points at."""
        return _WaterSurface(self.grid, _Higher(self.height, self.water)) if self.water.layer.regions else self

    def water_depth_m(self, x: float, z: float) -> float:
        """Return the depth of a river or a lake at the sample nearest a world position, or 0 if none is there."""
        cell = self.grid.cell_at(x, z)
        level_m = float(self.water.value(*cell)) if cell else 0.0
        return max(level_m - float(self.height.value(*cell)), 0.0) if cell and level_m else 0.0

    def is_hole(self, x: float, z: float) -> bool:
        """Return whether the sample nearest a world position is a hole."""
        cell = self.grid.cell_at(x, z)
        return bool(cell and self.holes.value(*cell))


class _Higher(NamedTuple):
    """The ground's heights, or the water's where that is given and higher."""

    height: ResidentLayer
    water: ResidentLayer

    def at(self, rows: Array, columns: Array) -> Array:
        return _higher(self.height.at(rows, columns), self.water.at(rows, columns))

    def value(self, row: int, column: int) -> Array:
        return _higher(self.height.value(row, column), self.water.value(row, column))


def _higher(height: Array, water: Array) -> Array:
    return np.where(water > 0, np.maximum(height, water), height)


class _WaterSurface(NamedTuple):
    grid: Grid
    height: _Higher
