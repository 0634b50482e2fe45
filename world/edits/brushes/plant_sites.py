"""The places at which plants may grow: a jittered lattice in each chunk, so that they neither crowd nor line up."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid, Rect, TileKey
from pyrelago.world.edits.clearings import is_kept_clear
from pyrelago.world.model.island import SEA_LEVEL_M
from pyrelago.world.model.species import with_species
from pyrelago.world.model.world import World
from pyrelago.world.terrain.mask import IslandMask
from pyrelago.world.vegetation.plants import CHUNK_M, UNPACKED_PLANT

_CHUNK_HECTARES = CHUNK_M**2 / 10_000
_MIN_HEIGHT_ABOVE_SEA_M = 0.3


class PlantMix(NamedTuple):
    """Prototypes' numbers, and the share of each."""

    prototype_indices: Array
    shares: Array

    @classmethod
    def from_weights(cls, world: World, weights: Mapping[str, float]) -> tuple[World, "PlantMix"]:
        """Also the world, with any built-in species that it lacked."""
        if not (weights and all(0 < weight < math.inf for weight in weights.values())):
            raise InputError("A mix needs at least one plant, and a share above 0 for each.")
        shares: dict[int, float] = {}
        for name, weight in weights.items():
            world, species = with_species(world, name)
            shares |= dict.fromkeys(species.prototype_indices, weight / len(species.prototype_indices))
        return world, cls(np.array(list(shares)), np.array(list(shares.values())) / sum(shares.values()))


class JitteredGrid(NamedTuple):
    per_hectare: float

    @property
    def per_chunk(self) -> float:
        return self.per_hectare * _CHUNK_HECTARES

    @property
    def side(self) -> int:
        """Cells along a chunk."""
        return math.ceil(math.sqrt(self.per_chunk))

    def cells_of(self, records: Array) -> Array:
        """Of a chunk's `PLANT` records."""
        return np.asarray(
            (records["z"].astype(int) * self.side >> 16) * self.side + (records["x"].astype(int) * self.side >> 16)
        )

    def candidates(self, keys: Sequence[TileKey], random: np.random.Generator) -> tuple[Array, Array, Array]:
        """x, z and a roll, each as chunks × cells. A place is used where its roll is below how fully it is covered."""
        side = self.side
        draws = random.random((3, len(keys), side * side), np.float32)
        cells = np.indices((side, side), np.float32).reshape(2, 1, -1)
        z, x = (cells + 0.08 + 0.84 * draws[:2]) * (CHUNK_M / side) + np.array(keys, np.float32).T[..., None] * CHUNK_M
        return x, z, draws[2] * (side * side / self.per_chunk)


def samples_under(grid: Grid, x: Array, z: Array) -> tuple[Rect, tuple[Array, Array]]:
    """The block that holds the places' nearest samples, and those within it."""
    rows, columns = (
        (at / grid.spacing_m + 0.5).astype(np.intp).clip(0, side - 1)
        for at, side in zip((z, x), grid.shape, strict=True)
    )
    rect = Rect(int(rows.min()), int(columns.min()), int(rows.max()) + 1, int(columns.max()) + 1)
    return rect, (rows - rect.top, columns - rect.left)


def can_grow(allowance: IslandMask, kit: PrefabLibrary, x: Array, z: Array) -> Array:
    """Which places are on dry land that the mask allows, and clear of paths and objects."""
    island = allowance.island
    if not len(x):
        return np.zeros(0, np.bool_)
    rect, cells = samples_under(island.grid, x, z)
    fit = ((allowance.weights(rect) > 0) & (island.height.read(rect) > SEA_LEVEL_M + _MIN_HEIGHT_ABOVE_SEA_M))[cells]
    fit &= (x <= island.grid.extent_m[0]) & (z <= island.grid.extent_m[1])
    fit[fit] = ~is_kept_clear(island, kit, x[fit], z[fit])
    return np.asarray(fit)


def random_plants(x: Array, z: Array, mix: PlantMix, variety: float, random: np.random.Generator) -> Array:
    """`UNPACKED_PLANT` records, whose sizes stray by up to this share."""
    plants = np.empty(len(x), UNPACKED_PLANT)
    draws = random.random((4, len(x)), np.float32)
    plants["x"] = x
    plants["z"] = z
    plants["turn"] = 2 * np.pi * draws[0]
    plants["prototype"] = mix.prototype_indices[np.searchsorted(mix.shares.cumsum()[:-1], draws[1])]
    plants["scale"] = 1 + variety * (draws[2] - draws[3])
    return plants
