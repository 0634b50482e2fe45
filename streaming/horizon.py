"""The other islands, as low silhouettes from their overviews."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyrelago.streaming.budget import MemoryType, MemoryUse
from pyrelago.streaming.cache import CacheStats, StreamingCache
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.core.arrays import Array, grid_triangles, sample_bilinear
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.layer import Layer
from pyrelago.world.model.island import Island
from pyrelago.world.model.overview import layer_overview
from pyrelago.world.model.world import World
from pyrelago.world.terrain.surface import SEA_LEVEL_M

_VIEW_DISTANCE_M = 16_000.0
_MAX_IN_SIGHT = 10
_MAP_SIDE = 129
_SHALLOWS_DEPTH_M = 26.0


@dataclass(frozen=True, eq=False)
class Silhouette:
    """A small map of an island, and a coarse mesh of its land and shallows in metres from its origin."""

    island_id: str
    grid: Grid
    cell_m: float
    height: Array
    material: Array
    positions: Array
    normals: Array
    vertex_materials: Array
    """For each vertex, those of the map's four samples there."""
    triangles: Array

    @classmethod
    def from_maps(cls, island_id: str, grid: Grid, cell_m: float, height: Array, material: Array) -> Silhouette:
        fine = [np.pad(values, [(0, 1), (0, 1)], "edge") for values in (height, material)]
        heights = fine[0][:-1:2, :-1:2]
        quads = np.lib.stride_tricks.sliding_window_view(fine[1], (2, 2))[::2, ::2]
        rows, columns = np.indices(heights.shape)
        places = np.dstack([2 * cell_m * columns, heights, 2 * cell_m * rows]).reshape(-1, 3)
        south, east = (slope[:-1:2, :-1:2] for slope in np.gradient(fine[0].clip(SEA_LEVEL_M), cell_m))
        normals = (
            np.dstack([-east, np.ones(east.shape), -south]) / np.sqrt(1 + east**2 + south**2)[..., None]
        ).reshape(-1, 3)
        triangles = grid_triangles(*heights.shape)
        corners = places[triangles, 1]
        shown = (corners.max(1) > -_SHALLOWS_DEPTH_M) & corners.any(1)  # a sea that is flat at 0 has no shelf
        used, triangles = np.unique(triangles[shown].ravel(), return_inverse=True)
        mesh = places[used].astype(np.float32), normals[used].astype(np.float32), quads.reshape(-1, 4)[used]
        return cls(island_id, grid, cell_m, height, material, *mesh, triangles.astype(np.uint32))

    def ray_distance(self, origin: Array, direction: Array) -> float:
        """How far a ray goes before it meets the land; infinity if it does not."""
        to_middle_m = math.dist(origin[::2], self.grid.centre) / max(math.hypot(*direction[::2]), 1e-6)
        reach_m = math.hypot(*self.grid.extent_m) / max(math.hypot(*direction[::2]), 1e-6)
        distances = np.linspace(max(to_middle_m - reach_m / 2, 0), to_middle_m + reach_m / 2, 2 * _MAP_SIDE)
        x, y, z = (origin + distances[:, None] * direction - (self.grid.origin[0], 0, self.grid.origin[1])).T
        ground = sample_bilinear(self.height, z / self.cell_m, x / self.cell_m)
        over = (np.minimum(x, z) >= 0) & (x <= self.grid.extent_m[0]) & (z <= self.grid.extent_m[1])
        return float(
            distances.min(where=over & (y <= ground) & (y > -self.cell_m) & (ground > SEA_LEVEL_M), initial=math.inf)
        )

    @property
    def nbytes(self) -> int:
        return sum(value.nbytes for value in vars(self).values() if isinstance(value, np.ndarray))


class _SilhouetteInputs(NamedTuple):
    island_id: str
    height: Layer
    material: Layer

    @classmethod
    def from_island(cls, island: Island) -> _SilhouetteInputs:
        return cls(island.id, island.height, island.material)

    def load(self) -> Silhouette:
        """The overviews are thinned further, and not kept. A damaged region is named when its island is visited."""
        grid = self.height.grid
        step = -(-max(grid.overview_shape) // _MAP_SIDE)
        height, material = (
            np.ascontiguousarray(layer_overview(layer, lambda region, error: None)[::step, ::step])
            for layer in (self.height, self.material)
        )
        return Silhouette.from_maps(self.island_id, grid, step * grid.overview_step * grid.spacing_m, height, material)


class Horizon:
    """Only the nearest islands are loaded, so a world of many costs no more, until its map is opened."""

    def __init__(self, workers: WorkerPool, tally: CacheStats) -> None:
        self._cache: StreamingCache[_SilhouetteInputs, Silhouette] = StreamingCache(
            workers, _SilhouetteInputs.load, tally
        )
        self.changed = self._cache.changed
        self._in_sight: list[_SilhouetteInputs] = []

    @property
    def queued(self) -> int:
        return len(self._cache.pending)

    @property
    def in_sight(self) -> tuple[Silhouette, ...]:
        return tuple(one for source in self._in_sight if (one := self._cache.resident.get(source)))

    @property
    def loaded(self) -> tuple[Silhouette, ...]:
        return tuple(self._cache.resident.values())

    def update(self, world: World, here: Island, *, everything: bool) -> None:
        """Look out from an island."""
        x, z = here.grid.centre
        nearest = sorted(world.islands, key=lambda island: island.grid.distance_m(x, z))
        others = [island for island in nearest if island.id != here.id][:_MAX_IN_SIGHT]
        self._in_sight = [
            _SilhouetteInputs.from_island(island)
            for island in others
            if island.grid.distance_m(x, z) < _VIEW_DISTANCE_M
        ]
        self._cache.request(map(_SilhouetteInputs.from_island, nearest) if everything else self._in_sight)

    def uses(self) -> Iterator[MemoryUse]:
        for one in self.loaded:
            yield MemoryUse(MemoryType.RAM, one.island_id, "silhouettes", one.nbytes)
