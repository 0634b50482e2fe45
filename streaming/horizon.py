"""The other islands on the horizon, as coarse meshes made from their overviews."""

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
from pyrelago.world.terrain.surface import SEA_LEVEL_M, water_cover

_VIEW_DISTANCE_M = 16_000.0
_MAX_IN_SIGHT = 10
_MAP_SIDE = 129
_SHALLOWS_DEPTH_M = 26.0


@dataclass(frozen=True, eq=False)
class Silhouette:
    """A distant island: small height and material maps, and a coarse mesh of its land and shallows.

    The mesh is in metres from the island's origin.
    """

    island_id: str
    grid: Grid
    cell_m: float
    """The spacing of the two maps' samples."""
    height: Array
    material: Array
    cover: Array | None
    """The `water_cover`, if it has rivers, lakes or holes."""
    positions: Array
    normals: Array
    vertex_materials: Array
    """For each vertex, the materials of the four map samples that it covers."""
    vertex_water: Array
    """For each vertex, the share of those samples that is under a river or a lake."""
    triangles: Array

    @classmethod
    def from_maps(
        cls, island_id: str, grid: Grid, cell_m: float, height: Array, material: Array, cover: Array | None
    ) -> Silhouette:
        """Build the mesh from small height and material maps, with a vertex at every second sample."""
        padded_height = np.pad(height, [(0, 1), (0, 1)], "edge")
        padded_material = np.pad(material, [(0, 1), (0, 1)], "edge")
        vertex_heights = padded_height[:-1:2, :-1:2]
        materials = np.lib.stride_tricks.sliding_window_view(padded_material, (2, 2))[::2, ::2].reshape(-1, 4)
        is_wet = np.zeros(padded_height.shape) if cover is None else np.pad(cover > 0, [(0, 1), (0, 1)], "edge")
        wet_shares = np.lib.stride_tricks.sliding_window_view(is_wet, (2, 2))[::2, ::2].reshape(-1, 4).mean(1)
        rows, columns = np.indices(vertex_heights.shape)
        positions = np.dstack([2 * cell_m * columns, vertex_heights, 2 * cell_m * rows]).reshape(-1, 3)
        south, east = (slope[:-1:2, :-1:2] for slope in np.gradient(padded_height.clip(SEA_LEVEL_M), cell_m))
        normals = np.dstack([-east, np.ones(east.shape), -south]) / np.sqrt(1 + east**2 + south**2)[..., None]

        triangles = grid_triangles(*vertex_heights.shape)
        corner_heights = positions[triangles, 1]
        # The deep sea is left out, and so is a sea bed that lies flat at 0, which has no shallows.
        shown = (corner_heights.max(1) > -_SHALLOWS_DEPTH_M) & corner_heights.any(1)
        used, indices = np.unique(triangles[shown].ravel(), return_inverse=True)
        return cls(
            island_id,
            grid,
            cell_m,
            height,
            material,
            cover,
            positions=positions[used].astype(np.float32),
            normals=normals.reshape(-1, 3)[used].astype(np.float32),
            vertex_materials=materials[used],
            vertex_water=wet_shares[used].astype(np.float16),
            triangles=indices.astype(np.uint32),
        )

    def ray_distance(self, origin: Array, direction: Array) -> float:
        """Return the distance along a ray at which it hits the island's land, or infinity if it misses."""
        grid = self.grid
        horizontal = max(math.hypot(*direction[::2]), 1e-6)
        to_centre_m = math.dist(origin[::2], grid.centre) / horizontal
        across_m = math.hypot(*grid.extent_m) / horizontal
        distances_m = np.linspace(max(to_centre_m - across_m / 2, 0), to_centre_m + across_m / 2, 2 * _MAP_SIDE)
        x, y, z = (origin + distances_m[:, None] * direction - (grid.origin[0], 0, grid.origin[1])).T
        ground_m = sample_bilinear(self.height, z / self.cell_m, x / self.cell_m)
        over_island = (np.minimum(x, z) >= 0) & (x <= grid.extent_m[0]) & (z <= grid.extent_m[1])
        hits = over_island & (y <= ground_m) & (y > -self.cell_m) & (ground_m > SEA_LEVEL_M)
        return float(distances_m.min(where=hits, initial=math.inf))

    @property
    def nbytes(self) -> int:
        """The memory that the maps and the mesh take."""
        return sum(value.nbytes for value in vars(self).values() if isinstance(value, np.ndarray))


class _SilhouetteInputs(NamedTuple):
    """What a silhouette is made from, which is also its key in the cache."""

    island_id: str
    height: Layer
    material: Layer
    water: Layer
    holes: Layer

    @classmethod
    def from_island(cls, island: Island) -> _SilhouetteInputs:
        """Take the inputs from an island."""
        return cls(island.id, island.height, island.material, island.water, island.holes)

    def load(self) -> Silhouette:
        """Build the silhouette from downsampled overviews, which are not kept.

        Damaged regions are ignored here, and reported when their island is visited.
        """
        grid = self.height.grid
        step = -(-max(grid.overview_shape) // _MAP_SIDE)

        def sampled(layer: Layer) -> Array:
            return np.ascontiguousarray(layer_overview(layer, lambda region, error: None)[::step, ::step])

        height = sampled(self.height)
        cover = None
        if self.water.regions or self.holes.regions:
            water = sampled(self.water)
            cover = water_cover(water, height, sampled(self.holes))
            height = np.where(cover > 0, water, height)
        cell_m = step * grid.overview_step * grid.spacing_m
        return Silhouette.from_maps(self.island_id, grid, cell_m, height, sampled(self.material), cover)


class Horizon:
    """Streams the silhouettes of the islands round the current one.

    Only the nearest are loaded, so a world of many islands costs no more until its map is opened.
    """

    def __init__(self, workers: WorkerPool, stats: CacheStats) -> None:
        self._cache = StreamingCache(workers, _SilhouetteInputs.load, stats)
        self.changed = self._cache.changed
        self._in_sight: list[_SilhouetteInputs] = []

    @property
    def queued(self) -> int:
        """How many silhouettes are still loading."""
        return len(self._cache.pending)

    @property
    def visible_silhouettes(self) -> tuple[Silhouette, ...]:
        """The loaded silhouettes that can be seen from the current island, nearest first."""
        resident = self._cache.resident
        return tuple(resident[inputs] for inputs in self._in_sight if inputs in resident)

    @property
    def loaded(self) -> tuple[Silhouette, ...]:
        """Every silhouette in memory, in sight or not."""
        return tuple(self._cache.resident.values())

    def update(self, world: World, current: Island, *, everything: bool) -> None:
        """Load the silhouettes in sight of the current island, or with `everything` those of all islands."""
        x, z = current.grid.centre
        nearest = sorted(world.islands, key=lambda island: island.grid.distance_m(x, z))
        others = [island for island in nearest if island.id != current.id][:_MAX_IN_SIGHT]
        self._in_sight = [
            _SilhouetteInputs.from_island(island)
            for island in others
            if island.grid.distance_m(x, z) < _VIEW_DISTANCE_M
        ]
        self._cache.request(map(_SilhouetteInputs.from_island, nearest) if everything else self._in_sight)

    def uses(self) -> Iterator[MemoryUse]:
        """List the memory that the silhouettes take."""
        for silhouette in self.loaded:
            yield MemoryUse(MemoryType.RAM, silhouette.island_id, "silhouettes", silhouette.nbytes)
