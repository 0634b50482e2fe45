"""Strokes that scatter plants, thin them and erase them."""

from abc import abstractmethod
from dataclasses import replace

import numpy as np

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.record import quantity
from pyrelago.world.edits.brushes.plant_sites import JitteredGrid, PlantMix, can_grow, random_plants, samples_under
from pyrelago.world.edits.brushes.stroke import Brush, BrushStroke, StrokeSegment
from pyrelago.world.model.island import Island
from pyrelago.world.terrain.mask import IslandMask
from pyrelago.world.vegetation.growth import MAX_PER_HECTARE
from pyrelago.world.vegetation.plants import (
    CHUNK_M,
    PACKED_PLANT,
    check_plant_count,
    chunk_counts,
    chunks_near,
    pack_into_chunks,
    unpack_chunk,
)

_GOLDEN = 0.618034
"""Its multiples pick an even share of a chunk's cells, and the same ones each time."""


class PlantBrush(Brush):
    per_hectare: float = quantity(
        120.0, "Density", 1, MAX_PER_HECTARE, "/ha", help="The plants of the mix that a hectare gets", decimals=0
    )
    variety: float = quantity(30.0, "Variety", 0, 75, "%", help="How far their sizes stray", decimals=0)


class _PlantStroke(BrushStroke):
    def __init__(self, allowance: IslandMask, brush: PlantBrush, seed: int) -> None:
        super().__init__(allowance.island.grid, brush)
        self._allowance = allowance
        self._plants = allowance.island.plants
        self._lattice = JitteredGrid(brush.per_hectare)
        self._random = np.random.default_rng(seed)
        self._seen: set[TileKey] = set()
        self._waiting = np.zeros((4, 0), np.float32)
        """Columns of x, z, a roll and a number, for what it may yet change in the chunks that it has seen."""

    def apply_to(self, island: Island) -> Island:
        return island if self._plants is island.plants else replace(island, plants=self._plants)

    def _dab(self, line: StrokeSegment) -> None:
        spacing_m = self._grid.spacing_m
        (rows, columns) = chunk_counts(self._grid)
        near = chunks_near(np.array([line.start, line.end])[:, ::-1] * spacing_m, line.rim_radius * spacing_m)
        if new := [key for key in near if key not in self._seen and key[0] < rows and key[1] < columns]:
            self._seen.update(new)
            self._waiting = np.concatenate([self._waiting, self._candidates(new)], axis=1, dtype=np.float32)
        x, z, rolls, _ = self._waiting
        if (reached := rolls < line.coverage(z / spacing_m, x / spacing_m)).any():
            self._change(self._waiting[:, reached])
            self._waiting = self._waiting[:, ~reached]

    def _standing(self, key: TileKey) -> Array:
        chunk = self._allowance.island.plants.chunks.get(key)
        return chunk.read() if chunk else np.zeros(0, PACKED_PLANT)

    @abstractmethod
    def _candidates(self, keys: list[TileKey]) -> Array: ...

    @abstractmethod
    def _change(self, reached: Array) -> None: ...


class ScatterStroke(_PlantStroke):
    """It fills the gaps up to the density, so going over a wood again does not crowd it."""

    def __init__(self, allowance: IslandMask, brush: PlantBrush, seed: int, mix: PlantMix, kit: PrefabLibrary) -> None:
        super().__init__(allowance, brush, seed)
        self._mix = mix
        self._kit = kit
        self._variety = brush.variety / 100
        self._count = self._plants.count

    def _candidates(self, keys: list[TileKey]) -> Array:
        x, z, rolls = self._lattice.candidates(keys, self._random)
        for own, key in zip(rolls, keys, strict=True):
            if len(records := self._standing(key)):
                cells = self._lattice.cells_of(records[np.isin(records["prototype"], self._mix.prototype_indices)])
                own[cells] = np.inf
                own[np.argsort(own)[max(round(self._lattice.per_chunk) - len(cells), 0) :]] = np.inf
        free = np.stack([x, z, rolls, rolls])[:, rolls < 1]
        return np.asarray(free[:, can_grow(self._allowance, self._kit, free[0], free[1])])

    def _change(self, reached: Array) -> None:
        check_plant_count(self._count + reached.shape[1])
        self._count += reached.shape[1]
        new = random_plants(reached[0], reached[1], self._mix, self._variety, self._random)
        self._plants = self._plants.with_added(pack_into_chunks(new))


class ErasePlantsStroke(_PlantStroke):
    """It removes plants of these prototypes, or of any; or if `thinning`, those that are over the density."""

    def __init__(
        self, allowance: IslandMask, brush: PlantBrush, seed: int, numbers: Array | None, *, thinning: bool = False
    ) -> None:
        super().__init__(allowance, brush, seed)
        self._numbers = numbers
        self._thinning = thinning
        self._kept: dict[TileKey, tuple[Array, Array]] = {}
        """Each chunk's records, and which of them stand."""

    def _candidates(self, keys: list[TileKey]) -> Array:
        columns = [np.zeros((4, 0), np.float32)]
        for key in keys:
            records = self._standing(key)
            self._kept[key] = records, np.ones(len(records), np.bool_)
            meant = (
                np.ones(len(records), np.bool_)
                if self._numbers is None
                else np.isin(records["prototype"], self._numbers)
            )
            at = np.flatnonzero(meant)
            if self._thinning:
                at = self._random.permutation(at)
                taken, firsts = np.unique(self._lattice.cells_of(records[at]), return_index=True)
                at = np.delete(at, firsts[taken * _GOLDEN % 1 < self._lattice.per_chunk / self._lattice.side**2])
            plants = unpack_chunk(key, records[at])
            corner = (np.array(key[::-1], np.float32) + 1)[:, None] * CHUNK_M
            places = np.minimum([plants["x"], plants["z"]], np.nextafter(corner, 0))
            columns.append(np.vstack([places, self._random.random(len(at), np.float32), at], dtype=np.float32))
        found = np.concatenate(columns, axis=1)
        if not found.size:
            return found
        rect, cells = samples_under(self._grid, found[0], found[1])
        return np.asarray(found[:, self._allowance.weights(rect)[cells] > 0])

    def _change(self, reached: Array) -> None:
        codes = (reached[1] // CHUNK_M).astype(int) << 16 | (reached[0] // CHUNK_M).astype(int)
        left = {}
        for code in np.unique(codes).tolist():
            records, stands = self._kept[key := divmod(code, 2**16)]
            stands[reached[3, codes == code].astype(int)] = False
            left[key] = records[stands]
        self._plants = self._plants.with_chunks(left)
