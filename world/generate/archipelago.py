"""The nine islands of the demo, built on all cores."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from pyrelago.world.core.grid import Grid, Rect, TileKey
from pyrelago.world.core.layer import FLAMMABILITY, HEIGHT, MATERIAL, Layer, LayerKind
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.core.region import Region
from pyrelago.world.generate import biomes, outlines
from pyrelago.world.generate.landform import SEA_FLOOR_M, Landform
from pyrelago.world.generate.scatter import BLOCK_M, scatter_block
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.storage.compression import CompressedSource
from pyrelago.world.terrain.palette import material_index
from pyrelago.world.vegetation.built_in_species import BUILT_IN_SPECIES, build_variants
from pyrelago.world.vegetation.plants import Plants, pack_into_chunks

T = TypeVar("T")


class IslandRecipe(NamedTuple):
    name: str
    origin: tuple[float, float]
    width_m: float
    shape: outlines.OutlineFunction
    biome: biomes.Biome
    scale: float = 1.0
    """A shape is drawn at the width that suits it. This shrinks it as a whole, so that its slopes stay as they are."""

    def blank_island(self, spacing_m: float) -> Island:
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
"""From −4,720 to 7,280 m each way. The first is the home island."""


def generate_archipelago(
    spacing_m: float, seed: int, progress: Progress, plots: Sequence[IslandRecipe] = DEMO_ISLANDS
) -> World:
    """Regions are packed as they are made, so memory follows the files' size and not the samples'."""
    islands = [plot.blank_island(spacing_m) for plot in plots]
    seeds = [seed + 1000 * index for index in range(len(plots))]
    jobs = [
        partial(Landform.from_shape, plot.shape, plot.width_m / plot.scale, one, plot.scale)
        for plot, one in zip(plots, seeds, strict=True)
    ]
    landforms = _run_in_parallel("Eroding the islands", jobs, progress)
    for index, (plot, landform) in enumerate(zip(plots, landforms, strict=True)):
        stage = partial(_report_island_progress, progress, f"Raising {plot.name}", index / len(plots), 1 / len(plots))
        islands[index] = _with_plants(_with_terrain(islands[index], plot, landform, stage), plot, seeds[index], stage)
    prototypes = [
        one
        for name in track_progress(BUILT_IN_SPECIES, "Growing the prototypes", progress)
        for one in build_variants(name, seed)
    ]
    return World(tuple(islands), biomes.demo_palette(), prototypes=tuple(prototypes), home=islands[0].id)


def _report_island_progress(progress: Progress, stage: str, start: float, span: float, step: str, share: float) -> None:
    progress(stage, start + span * (share + (step == "plants")) / 2)


def _with_terrain(island: Island, plot: IslandRecipe, landform: Landform, progress: Progress) -> Island:
    grid = island.grid

    def regions(rect: Rect) -> dict[LayerKind, Region]:
        if landform.is_deep(grid, rect):
            values = {HEIGHT: SEA_FLOOR_M, MATERIAL: material_index(biomes.demo_palette(), "sand")}
            arrays = {kind: np.full(rect.shape, value) for kind, value in values.items()}
        else:
            site = landform.sample_fields(grid, rect)
            arrays = {HEIGHT: site.height, MATERIAL: plot.biome.materials(site), FLAMMABILITY: site.fuel}
        kept = {kind: values for kind, values in arrays.items() if (values != kind.default).any()}
        return {
            kind: CompressedSource.make_region(np.array(values, kind.dtype, order="C")) for kind, values in kept.items()
        }

    keys = grid.regions_in(grid.rect)
    made = _run_in_parallel("ground", [partial(regions, grid.region_rect(key)) for key in keys], progress)
    for kind in (HEIGHT, MATERIAL, FLAMMABILITY):
        layer = {key: kinds[kind] for key, kinds in zip(keys, made, strict=True) if kind in kinds}
        island = island.with_layer(Layer(kind, grid, layer))
    return island


def _with_plants(island: Island, plot: IslandRecipe, seed: int, progress: Progress) -> Island:
    def chunks(block: TileKey) -> dict[TileKey, Region]:
        plants = scatter_block(island, block, plot.biome.growth, biomes.demo_palette(), seed)
        return {key: CompressedSource.make_region(records) for key, records in pack_into_chunks(plants)}

    held = island.height.load(), island.material.load()
    blocks = range(int(np.ceil(plot.width_m / BLOCK_M)))
    made = _run_in_parallel("plants", [partial(chunks, (row, column)) for row in blocks for column in blocks], progress)
    del held
    return replace(island, plants=Plants({key: chunk for block in made for key, chunk in block.items()}))


def _run_in_parallel(stage: str, jobs: Sequence[Callable[[], T]], progress: Progress) -> list[T]:
    """Threads will do, since the kernels, numpy and zstd all let go of the GIL."""
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        return [future.result() for future in track_progress([pool.submit(job) for job in jobs], stage, progress)]
    finally:
        pool.shutdown(cancel_futures=True)
