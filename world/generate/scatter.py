"""Scattering built-in plants over a block of a generated island, by the material under each."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.noise import fractal_noise
from pyrelago.world.model.island import Island
from pyrelago.world.terrain.palette import Palette, material_index
from pyrelago.world.terrain.surface import SEA_LEVEL_M, interpolate_heights
from pyrelago.world.vegetation.built_in_species import BUILT_IN_SPECIES, VARIANTS_PER_SPECIES
from pyrelago.world.vegetation.plants import CHUNK_M, UNPACKED_PLANT

BLOCK_M = 4 * CHUNK_M
_MIN_TREE_HEIGHT_M = 4.0
_MAX_SLOPE = 1.5
_HECTARE_M2 = 10_000


class _Storey(NamedTuple):
    """Trees or undergrowth. Each has its own jittered grid, so that no two plants of a storey stand in one spot."""

    is_trees: bool
    pitch_m: float
    min_height_above_sea_m: float
    seed_offset: int


_STOREYS = (
    _Storey(is_trees=True, pitch_m=6.4, min_height_above_sea_m=0.7, seed_offset=1),
    _Storey(is_trees=False, pitch_m=3.2, min_height_above_sea_m=0.35, seed_offset=0),
)


def scatter_block(
    island: Island, block: TileKey, growth: Mapping[str, Mapping[str, float]], palette: Palette, seed: int
) -> Array:
    """Return the `UNPACKED_PLANT` records of one block, given each material's plants per hectare by species.

    The plants follow from the seed and the block alone, whatever order the blocks are done in.
    """
    random = np.random.default_rng([seed, *block])
    plants = [
        _scatter_storey(island, block, storey, _cumulative_chances(growth, palette, storey), random, seed)
        for storey in _STOREYS
    ]
    return np.concatenate(plants)


def _cumulative_chances(growth: Mapping[str, Mapping[str, float]], palette: Palette, storey: _Storey) -> Array:
    """Return, as materials × species, the running total of the chances that a point of a storey's grid has a plant."""
    table = np.zeros((len(palette), len(BUILT_IN_SPECIES)))
    names = list(BUILT_IN_SPECIES)
    for material, densities in growth.items():
        for name, per_hectare in densities.items():
            if (BUILT_IN_SPECIES[name].height_m >= _MIN_TREE_HEIGHT_M) == storey.is_trees:
                table[material_index(palette, material), names.index(name)] = per_hectare
    return np.asarray(table.cumsum(1) * storey.pitch_m**2 / _HECTARE_M2)


def _scatter_storey(
    island: Island, block: TileKey, storey: _Storey, chances: Array, random: np.random.Generator, seed: int
) -> Array:
    spacing_m = island.grid.spacing_m
    side = round(BLOCK_M / storey.pitch_m)
    cells = np.indices((side, side)).reshape(2, -1)
    z, x = (cells + random.uniform(0.08, 0.92, cells.shape)) * storey.pitch_m + np.multiply(block, BLOCK_M)[:, None]
    materials = island.material.at(np.round(z / spacing_m).astype(int), np.round(x / spacing_m).astype(int))
    thickets = 0.25 + 1.3 * smoothstep(-0.55, 0.3, fractal_noise(x / 46, z / 46, seed + storey.seed_offset, 2))
    grows = (random.random(len(x)) < chances[materials, -1] * thickets) & (np.maximum(x, z) < min(island.grid.extent_m))
    grows[grows] = _is_firm_ground(island, x[grows], z[grows], storey.min_height_above_sea_m)
    x, z = x[grows], z[grows]
    totals = chances[materials[grows]]

    # A slow drift in the roll gathers each species into stands.
    roll = (0.55 * random.random(len(x)) + 1.1 * fractal_noise(x / 170, z / 170, seed + 2, 2)) % 1.0
    species = (totals <= (roll * totals[:, -1])[:, None]).sum(1)
    plants = np.empty(len(x), UNPACKED_PLANT)
    plants["x"] = x
    plants["z"] = z
    plants["prototype"] = species * VARIANTS_PER_SPECIES + random.integers(VARIANTS_PER_SPECIES, size=len(x))
    plants["turn"] = random.uniform(0, 2 * np.pi, len(x))
    plants["scale"] = random.triangular(0.65, 1, 1.3, len(x))
    return plants


def _is_firm_ground(island: Island, x: Array, z: Array, min_height_above_sea_m: float) -> Array:
    """Return which positions are high enough above the sea for a plant, and not too steep."""
    rows = np.stack([z, z, z + 1]) / island.grid.spacing_m
    columns = np.stack([x, x + 1, x]) / island.grid.spacing_m
    here, east, south = interpolate_heights(island.height, rows, columns)
    slope = np.hypot(east - here, south - here)
    return np.asarray((here > SEA_LEVEL_M + min_height_above_sea_m) & (slope < _MAX_SLOPE))
