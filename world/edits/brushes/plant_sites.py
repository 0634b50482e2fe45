"""Choosing where new plants stand, and which prototype each one is."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid, Rect, TileKey
from pyrelago.world.edits.brushes.island_mask import IslandMask
from pyrelago.world.edits.clearings import is_under_objects
from pyrelago.world.model.species import with_species
from pyrelago.world.model.world import World
from pyrelago.world.terrain.surface import SEA_LEVEL_M
from pyrelago.world.vegetation.plants import CHUNK_M, UNPACKED_PLANT

_CHUNK_HECTARES = CHUNK_M**2 / 10_000
_MIN_HEIGHT_ABOVE_SEA_M = 0.3


class PlantMix(NamedTuple):
    """The prototypes to plant, and the share of the plants that each gets."""

    prototype_indices: Array
    shares: Array

    @classmethod
    def from_weights(cls, world: World, weights: Mapping[str, float]) -> tuple[World, "PlantMix"]:
        """Return the world, with any built-in species that it lacked, and the mix of species with these weights."""
        if not (weights and all(0 < weight < math.inf for weight in weights.values())):
            raise InputError("A mix needs at least one plant, and a share above 0 for each.")
        shares: dict[int, float] = {}
        for name, weight in weights.items():
            world, species = with_species(world, name)
            shares |= dict.fromkeys(species.prototype_indices, weight / len(species.prototype_indices))
        return world, cls(np.array(list(shares)), np.array(list(shares.values())) / sum(shares.values()))


class JitteredGrid(NamedTuple):
    """A grid over each chunk with one random position in every cell, so that plants neither crowd nor line up."""

    per_hectare: float

    @property
    def per_chunk(self) -> float:
        """The number of plants that a fully covered chunk gets."""
        return self.per_hectare * _CHUNK_HECTARES

    @property
    def side(self) -> int:
        """The number of cells along a chunk's side."""
        return math.ceil(math.sqrt(self.per_chunk))

    def cells_of(self, records: Array) -> Array:
        """Return the index of the cell that each of a chunk's `PACKED_PLANT` records stands in."""
        rows = records["z"].astype(int) * self.side >> 16
        columns = records["x"].astype(int) * self.side >> 16
        return np.asarray(rows * self.side + columns)

    def candidates(self, keys: Sequence[TileKey], random: np.random.Generator) -> tuple[Array, Array, Array]:
        """Return the x, z and random roll of each cell's position, as arrays of chunks × cells.

        A position gets a plant if its roll is below the coverage there.
        """
        side = self.side
        draws = random.random((3, len(keys), side * side), np.float32)
        cells = np.indices((side, side), np.float32).reshape(2, 1, -1)
        z, x = (cells + 0.08 + 0.84 * draws[:2]) * (CHUNK_M / side) + np.array(keys, np.float32).T[..., None] * CHUNK_M
        return x, z, draws[2] * (side * side / self.per_chunk)


def samples_under(grid: Grid, x: Array, z: Array) -> tuple[Rect, tuple[Array, Array]]:
    """Return the block that holds the samples nearest some positions, and their rows and columns within it."""
    rows = (z / grid.spacing_m + 0.5).astype(np.intp).clip(0, grid.rows - 1)
    columns = (x / grid.spacing_m + 0.5).astype(np.intp).clip(0, grid.columns - 1)
    rect = Rect(int(rows.min()), int(columns.min()), int(rows.max()) + 1, int(columns.max()) + 1)
    return rect, (rows - rect.top, columns - rect.left)


def sowing_heights(mask: IslandMask, rect: Rect) -> Array:
    """Return the higher of the mask's ground and the base, so that no modifier's bay leaves bare ground."""
    return np.maximum(mask.ground.height.read(rect), mask.island.base.height.read(rect))


def can_grow(mask: IslandMask, prefabs: PrefabLibrary, x: Array, z: Array) -> Array:
    """Return which positions are above the sea, allowed by the mask, and clear of objects."""
    island = mask.island
    if not len(x):
        return np.zeros(0, np.bool_)
    rect, cells = samples_under(island.grid, x, z)
    allowed = ((mask.weights(rect) > 0) & (sowing_heights(mask, rect) > SEA_LEVEL_M + _MIN_HEIGHT_ABOVE_SEA_M))[cells]
    allowed &= (x <= island.grid.extent_m[0]) & (z <= island.grid.extent_m[1])
    allowed[allowed] = ~is_under_objects(island, prefabs, x[allowed], z[allowed])
    return np.asarray(allowed)


def random_plants(x: Array, z: Array, mix: PlantMix, variety: float, random: np.random.Generator) -> Array:
    """Return `UNPACKED_PLANT` records of a mix at some positions, with sizes that vary by up to the share `variety`."""
    plants = np.empty(len(x), UNPACKED_PLANT)
    draws = random.random((4, len(x)), np.float32)
    plants["x"] = x
    plants["z"] = z
    plants["turn"] = 2 * np.pi * draws[0]
    plants["prototype"] = mix.prototype_indices[np.searchsorted(mix.shares.cumsum()[:-1], draws[1])]
    plants["scale"] = 1 + variety * (draws[2] - draws[3])
    return plants
