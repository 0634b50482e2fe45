"""Scattering plants over a block of an island, by the material under each."""

from collections.abc import Mapping

import numpy as np

from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.noise import fractal_noise
from pyrelago.world.model.island import SEA_LEVEL_M, Island
from pyrelago.world.terrain.palette import Palette, material_index
from pyrelago.world.terrain.surface import interpolate_heights
from pyrelago.world.vegetation.built_in_species import BUILT_IN_SPECIES, VARIANTS_PER_SPECIES
from pyrelago.world.vegetation.plants import CHUNK_M, UNPACKED_PLANT

BLOCK_M = 4 * CHUNK_M
_MIN_TREE_HEIGHT_M = 4.0
_PITCHES_M = {True: 6.4, False: 3.2}
"""Trees, and all else, each have a jittered lattice, so that no two of a kind stand in one place."""
_MIN_HEIGHT_ABOVE_SEA_M = 0.35
_MAX_SLOPE = 1.5
_HECTARE_M2 = 10_000


def scatter_block(
    island: Island, block: TileKey, growth: Mapping[str, Mapping[str, float]], palette: Palette, seed: int
) -> Array:
    """Unpacked plants. They follow from the seed and the block alone, whatever order the blocks are done in."""
    random = np.random.default_rng([seed, *block])
    storeys = [
        _scatter_storey(island, block, _chances(growth, palette, trees), trees, random, seed) for trees in _PITCHES_M
    ]
    return np.concatenate(storeys)


def _chances(growth: Mapping[str, Mapping[str, float]], palette: Palette, trees: bool) -> Array:
    """By material and species: the running total of the chances that a point of the lattice has a plant."""
    table = np.zeros((len(palette), len(BUILT_IN_SPECIES)))
    names = list(BUILT_IN_SPECIES)
    for material, densities in growth.items():
        for name, per_hectare in densities.items():
            if (BUILT_IN_SPECIES[name].height_m >= _MIN_TREE_HEIGHT_M) == trees:
                table[material_index(palette, material), names.index(name)] = per_hectare
    return np.asarray(table.cumsum(1) * _PITCHES_M[trees] ** 2 / _HECTARE_M2)


def _scatter_storey(
    island: Island, block: TileKey, chances: Array, trees: bool, random: np.random.Generator, seed: int
) -> Array:
    pitch_m = _PITCHES_M[trees]
    spacing_m = island.grid.spacing_m
    lattice = np.indices((round(BLOCK_M / pitch_m),) * 2).reshape(2, -1)
    z, x = (lattice + random.uniform(0.08, 0.92, lattice.shape)) * pitch_m + np.multiply(block, BLOCK_M)[:, None]
    materials = island.material.at(np.round(z / spacing_m).astype(int), np.round(x / spacing_m).astype(int))
    thickets = 0.25 + 1.3 * smoothstep(-0.55, 0.3, fractal_noise(x / 46, z / 46, seed + trees, 2))
    grows = (random.random(len(x)) < chances[materials, -1] * thickets) & (np.maximum(x, z) < min(island.grid.extent_m))
    x = x[grows]
    z = z[grows]
    materials = materials[grows]

    here, east, south = interpolate_heights(
        island.height, *(np.add([z, x], [[[0], [0]], [[0], [1]], [[1], [0]]]) / spacing_m).swapaxes(0, 1)
    )
    stands = (here > SEA_LEVEL_M + _MIN_HEIGHT_ABOVE_SEA_M * (1 + trees)) & (
        np.hypot(east - here, south - here) < _MAX_SLOPE
    )
    x = x[stands]
    z = z[stands]
    totals = chances[materials[stands]]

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
