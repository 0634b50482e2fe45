"""Generating a world of islands from recipes, on all cores."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid, Rect, TileKey
from pyrelago.world.core.layer import FLAMMABILITY, HEIGHT, MATERIAL, Layer, LayerKind
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.core.region import Region
from pyrelago.world.generate import biomes, outlines
from pyrelago.world.generate.landform import SEA_FLOOR_M, Landform
from pyrelago.world.generate.scatter import BLOCK_M, scatter_block
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.storage.files.compression import CompressedSource
from pyrelago.world.terrain.palette import material_index
from pyrelago.world.vegetation.built_in_species import BUILT_IN_SPECIES, build_variants
from pyrelago.world.vegetation.plants import Plants, pack_into_chunks

T = TypeVar("T")


class IslandRecipe(NamedTuple):
    """The name, position, size, shape and biome from which an island is generated."""

    name: str
    origin: tuple[float, float]
    width_m: float
    shape: outlines.OutlineFunction
    biome: biomes.Biome
    scale: float = 1.0
    """Shrinks the island as a whole from the width that its shape was designed for, so that its slopes are kept."""

    def blank_island(self, spacing_m: float) -> Island:
        """Return an empty island of the recipe's name, position and size."""
        side = round(self.width_m / spacing_m)
        return Island.blank(Grid(side, side, spacing_m, self.origin), self.name, self.name.lower().replace(" ", "-"))


DEMO_ISLANDS = (
    IslandRecipe("Cinder Cay", (0, 0), 2560, outlines.cay, biomes.CAY),
    IslandRecipe("Goldreach", (-4400, -600), 3584, outlines.savanna, biomes.SAVANNA),
    IslandRecipe("Highpine", (-4720, -4720), 3584, outlines.highland, biomes.HIGHLAND),
    IslandRecipe("Heather Skerries", (-400, -3900), 2560, outlines.skerries, biomes.SKERRIES),
    IslandRecipe("Mount Ember", (3200, -4600), 3584, outlines.volcano, biomes.VOLCANO),
    IslandRecipe("Red Mesa", (3700, -200), 3072, outlines.mesa, biomes.MESA),
    IslandRecipe("Coral Ring", (4720, 3900), 2560, outlines.atoll, biomes.ATOLL),
    IslandRecipe("Verdant Deep", (-300, 3280), 4000, outlines.jungle, biomes.JUNGLE),
    IslandRecipe("Reedwater", (-3500, 3900), 2176, outlines.marsh, biomes.MARSH),
)
"""The demo's nine islands, which lie from −4,720 to 7,280 m each way. The first is the home island."""


def check_seed(seed: int) -> None:
    """Raise `InputError` if a number cannot seed the generator."""
    if not 0 <= seed < 2**31:
        raise InputError(f"The seed is {seed}. Give a whole number from 0 to {2**31 - 1}.")


def generate_archipelago(
    spacing_m: float, seed: int, progress: Progress, recipes: Sequence[IslandRecipe] = DEMO_ISLANDS
) -> World:
    """Generate a world with an eroded and planted island for each recipe.

    Regions are compressed as they are made, so memory follows the size of the files and not the number of samples.
    """
    islands = [recipe.blank_island(spacing_m) for recipe in recipes]
    seeds = [seed + 1000 * index for index in range(len(recipes))]
    jobs = [
        partial(Landform.from_shape, recipe.shape, recipe.width_m / recipe.scale, island_seed, recipe.scale)
        for recipe, island_seed in zip(recipes, seeds, strict=True)
    ]
    landforms = _run_in_parallel("Eroding the islands", jobs, progress)
    for index, (recipe, landform) in enumerate(zip(recipes, landforms, strict=True)):
        stage = f"Raising {recipe.name}"
        report = partial(_report_island_progress, progress, stage, index / len(recipes), 1 / len(recipes))
        island = _with_terrain(islands[index], recipe, landform, report)
        islands[index] = _with_plants(island, recipe, seeds[index], report)
    species = track_progress(BUILT_IN_SPECIES, "Growing the prototypes", progress)
    prototypes = tuple(prototype for name in species for prototype in build_variants(name, seed))
    return World(tuple(islands), biomes.demo_palette(), prototypes=prototypes, home=islands[0].id)


def _report_island_progress(progress: Progress, stage: str, start: float, span: float, step: str, share: float) -> None:
    """Report one island's progress within its `span` of the whole: the ground is the first half, plants the second."""
    progress(stage, start + span * (share + (step == "plants")) / 2)


def _with_terrain(island: Island, recipe: IslandRecipe, landform: Landform, progress: Progress) -> Island:
    grid = island.grid

    def regions(rect: Rect) -> dict[LayerKind, Region]:
        if landform.is_deep(grid, rect):
            values = {HEIGHT: SEA_FLOOR_M, MATERIAL: material_index(biomes.demo_palette(), "sand")}
            arrays = {kind: np.full(rect.shape, value) for kind, value in values.items()}
        else:
            fields = landform.sample_fields(grid, rect)
            arrays = {HEIGHT: fields.height, MATERIAL: recipe.biome.materials(fields), FLAMMABILITY: fields.fuel}
        kept = {kind: values for kind, values in arrays.items() if (values != kind.default).any()}
        return {
            kind: CompressedSource.make_region(np.array(values, kind.dtype, order="C")) for kind, values in kept.items()
        }

    keys = grid.regions_in(grid.rect)
    results = _run_in_parallel("ground", [partial(regions, grid.region_rect(key)) for key in keys], progress)
    for kind in (HEIGHT, MATERIAL, FLAMMABILITY):
        layer_regions = {key: by_kind[kind] for key, by_kind in zip(keys, results, strict=True) if kind in by_kind}
        island = island.with_layer(Layer(kind, grid, layer_regions))
    return island


def _with_plants(island: Island, recipe: IslandRecipe, seed: int, progress: Progress) -> Island:
    def chunks(block: TileKey) -> dict[TileKey, Region]:
        plants = scatter_block(island, block, recipe.biome.growth, biomes.demo_palette(), seed)
        return {key: CompressedSource.make_region(records) for key, records in pack_into_chunks(plants)}

    held = island.height.load(), island.material.load()  # so that each region is decompressed only once
    blocks = range(int(np.ceil(recipe.width_m / BLOCK_M)))
    results = _run_in_parallel(
        "plants", [partial(chunks, (row, column)) for row in blocks for column in blocks], progress
    )
    del held
    return island.with_plants(Plants({key: chunk for block in results for key, chunk in block.items()}))


def _run_in_parallel(stage: str, jobs: Sequence[Callable[[], T]], progress: Progress) -> list[T]:
    """Run jobs on all cores, and return their results in order. The kernels, numpy and zstd all release the GIL."""
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        return [future.result() for future in track_progress([pool.submit(job) for job in jobs], stage, progress)]
    finally:
        pool.shutdown(cancel_futures=True)
