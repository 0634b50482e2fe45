"""Strokes that scatter plants, thin them and erase them."""

import math
from abc import abstractmethod

import numpy as np

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect, TileKey
from pyrelago.world.core.record import quantity
from pyrelago.world.core.region import Region
from pyrelago.world.edits.brushes.footprints import Footprint
from pyrelago.world.edits.brushes.island_mask import IslandMask
from pyrelago.world.edits.brushes.plant_sites import JitteredGrid, PlantMix, can_grow, random_plants, samples_under
from pyrelago.world.edits.brushes.stroke import Brush, BrushStroke, regions_under
from pyrelago.world.model.island import Island
from pyrelago.world.vegetation.growth import MAX_PER_HECTARE
from pyrelago.world.vegetation.plants import (
    CHUNK_M,
    PACKED_PLANT,
    UNPACKED_PLANT,
    check_plant_count,
    chunk_counts,
    chunks_near,
    pack_into_chunks,
    unpack_chunk,
)

_GOLDEN_RATIO = 0.618034
"""The fractions of its multiples select an even share of a chunk's cells, and the same ones each time."""


class PlantBrush(Brush):
    """A brush with the density and the variety of sizes of the plants that it scatters."""

    per_hectare: float = quantity(
        120.0, "Density", 1, MAX_PER_HECTARE, "/ha", help="The plants of the mix that a hectare gets", decimals=0
    )
    variety: float = quantity(30.0, "Variety", 0, 75, "%", help="How far their sizes stray", decimals=0)


class _PlantStroke(BrushStroke):
    """The base of the plant strokes. Each candidate has a random roll, and is applied once the coverage passes it."""

    def __init__(self, mask: IslandMask, brush: PlantBrush, seed: int) -> None:
        super().__init__(mask.island.grid, brush)
        self._mask = mask
        self._plants = mask.island.base.plants
        self._cells = JitteredGrid(brush.per_hectare)
        self._seed = seed
        self._layers_read = mask.layers_read
        self._held: dict[Region, Array] = {}
        """Keeps the regions that the stroke has read in memory, so that none is read or worked out twice."""
        self._visited: set[TileKey] = set()
        self._pending = np.zeros((4, 0), np.float32)
        """The candidates in visited chunks that the brush has not reached yet, as columns of x, z, roll and index."""

    def apply_to(self, island: Island) -> Island:
        """Return the island with the stroke's plants, or the same island if they have not changed."""
        return island.with_plants(self._plants)

    def regions_needed(self, rect: Rect) -> list[Region]:
        """Return the base's chunks of plants that overlap a block, and the ground under all of those chunks."""
        whole_chunks = rect.grown(math.ceil(CHUNK_M / self._grid.spacing_m) + 2)
        chunks = map(self._mask.island.base.plants.chunks.get, self._chunks_under(rect))
        return [*filter(None, chunks), *regions_under(self._layers_read, whole_chunks)]

    def _chunks_under(self, rect: Rect) -> list[TileKey]:
        rows, columns = chunk_counts(self._grid)
        corners_m = np.reshape(rect.clipped(self._grid.rect), (2, 2))[:, ::-1] * self._grid.spacing_m
        return [key for key in chunks_near(corners_m, 0) if key[0] < rows and key[1] < columns]

    def _paint_footprint(self, footprint: Footprint) -> None:
        spacing_m = self._grid.spacing_m
        if new := [key for key in self._chunks_under(footprint.bounds) if key not in self._visited]:
            self._held |= {region: region.read() for region in self.regions_needed(footprint.bounds)}
            self._visited.update(new)
            self._pending = np.concatenate([self._pending, self._candidates(new)], axis=1, dtype=np.float32)
        x, z, rolls, _ = self._pending
        reached = rolls < footprint.coverage(z / spacing_m, x / spacing_m)
        if reached.any():
            self._apply(self._pending[:, reached])
            self._pending = self._pending[:, ~reached]

    def _random_for(self, key: TileKey) -> np.random.Generator:
        """Return a chunk's own random numbers, so that it does not matter when the brush comes to it."""
        return np.random.default_rng([self._seed, *key])

    def _original_plants(self, key: TileKey) -> Array:
        chunk = self._mask.island.base.plants.chunks.get(key)
        return chunk.read() if chunk else np.zeros(0, PACKED_PLANT)

    @abstractmethod
    def _candidates(self, keys: list[TileKey]) -> Array:
        """Return what the stroke could change in newly visited chunks, as columns of x, z, roll and index."""

    @abstractmethod
    def _apply(self, reached: Array) -> None:
        """Add or remove the plants of the candidates that the brush has just reached."""


class ScatterStroke(_PlantStroke):
    """A stroke that adds plants. It only fills gaps up to the density, so going over a wood again does not crowd it.

    It sows the ground that there would be without paths, pads and water, so that moving those leaves no bare strip.
    """

    def __init__(self, mask: IslandMask, brush: PlantBrush, seed: int, mix: PlantMix, prefabs: PrefabLibrary) -> None:
        super().__init__(mask.on_ground(mask.island.result.natural_ground()), brush, seed)
        self._layers_read += self._mask.ground.height, mask.island.base.height
        self._mix = mix
        self._prefabs = prefabs
        self._variety = brush.variety / 100
        self._count = self._plants.count
        self._seedlings = np.zeros(0, UNPACKED_PLANT)
        """The plant that each candidate would be, by its index."""

    def _candidates(self, keys: list[TileKey]) -> Array:
        seedlings, rolls = (np.concatenate(parts) for parts in zip(*map(self._fill_gaps, keys), strict=True))
        grows = can_grow(self._mask, self._prefabs, seedlings["x"], seedlings["z"])
        seedlings = seedlings[grows]
        indices = len(self._seedlings) + np.arange(len(seedlings))
        self._seedlings = np.concatenate([self._seedlings, seedlings])
        return np.stack([seedlings["x"], seedlings["z"], rolls[grows], indices])

    def _fill_gaps(self, key: TileKey) -> tuple[Array, Array]:
        """Return the plants that would bring a chunk up to the density, and their rolls."""
        random = self._random_for(key)
        x, z, rolls = (values[0] for values in self._cells.candidates([key], random))
        records = self._original_plants(key)
        if len(records):
            cells = self._cells.cells_of(records[np.isin(records["prototype"], self._mix.prototype_indices)])
            rolls[cells] = np.inf
            room = max(round(self._cells.per_chunk) - len(cells), 0)
            rolls[np.argsort(rolls)[room:]] = np.inf
        is_free = rolls < 1
        return random_plants(x, z, self._mix, self._variety, random)[is_free], rolls[is_free]

    def _apply(self, reached: Array) -> None:
        check_plant_count(self._count + reached.shape[1])
        self._count += reached.shape[1]
        new = self._seedlings[reached[3].astype(int)]
        self._plants = self._plants.with_added(pack_into_chunks(new))


class ErasePlantsStroke(_PlantStroke):
    """A stroke that removes the plants of some prototypes, or of all if `prototypes` is None.

    With `thinning`, it removes only those that are over the brush's density.
    """

    def __init__(
        self, mask: IslandMask, brush: PlantBrush, seed: int, prototypes: Array | None, *, thinning: bool = False
    ) -> None:
        super().__init__(mask, brush, seed)
        self._prototypes = prototypes
        self._thinning = thinning
        self._chunks: dict[TileKey, tuple[Array, Array]] = {}
        """Each visited chunk's original records, and which of them still stand."""

    def _candidates(self, keys: list[TileKey]) -> Array:
        columns = [np.zeros((4, 0), np.float32)]
        for key in keys:
            records = self._original_plants(key)
            self._chunks[key] = records, np.ones(len(records), np.bool_)
            random = self._random_for(key)
            indices = self._erasable(records, random)
            plants = unpack_chunk(key, records[indices])
            far_corner = (np.array(key[::-1], np.float32) + 1)[:, None] * CHUNK_M
            # Rounding must not carry a plant into the next chunk, since its position is what finds its chunk again.
            positions = np.minimum([plants["x"], plants["z"]], np.nextafter(far_corner, 0))
            rolls = random.random(len(indices), np.float32)
            columns.append(np.vstack([positions, rolls, indices], dtype=np.float32))
        candidates = np.concatenate(columns, axis=1)
        if not candidates.size:
            return candidates
        rect, cells = samples_under(self._grid, candidates[0], candidates[1])
        return np.asarray(candidates[:, self._mask.weights(rect)[cells] > 0])

    def _erasable(self, records: Array, random: np.random.Generator) -> Array:
        """Return the indices of a chunk's plants that the stroke may remove. Thinning spares one in each kept cell."""
        if self._prototypes is None:
            indices = np.arange(len(records))
        else:
            indices = np.flatnonzero(np.isin(records["prototype"], self._prototypes))
        if not self._thinning:
            return indices
        indices = random.permutation(indices)
        cells, first_in_cell = np.unique(self._cells.cells_of(records[indices]), return_index=True)
        is_kept = cells * _GOLDEN_RATIO % 1 < self._cells.per_chunk / self._cells.side**2
        return np.delete(indices, first_in_cell[is_kept])

    def _apply(self, reached: Array) -> None:
        x, z, _, indices = reached
        chunk_ids = (z // CHUNK_M).astype(int) << 16 | (x // CHUNK_M).astype(int)
        remaining = {}
        for chunk_id in np.unique(chunk_ids).tolist():
            key = divmod(chunk_id, 2**16)
            records, standing = self._chunks[key]
            standing[indices[chunk_ids == chunk_id].astype(int)] = False
            remaining[key] = records[standing]
        self._plants = self._plants.with_chunks(remaining)
