"""The nine islands of the demo, built on all cores."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from pyrelago.world.generate import biomes, outlines
from pyrelago.world.generate.flora import SPECIES, variants
from pyrelago.world.generate.landform import SEA_FLOOR_M, Landform
from pyrelago.world.generate.scatter import BLOCK_M, scattered
from pyrelago.world.grid import Grid, Key, Rect
from pyrelago.world.island import Island
from pyrelago.world.layer import FLAMMABILITY, HEIGHT, MATERIAL, Layer, LayerKind
from pyrelago.world.model import World
from pyrelago.world.palette import material_index
from pyrelago.world.plants import Plants, into_chunks
from pyrelago.world.progress import Progress, tracked
from pyrelago.world.region import Region
from pyrelago.world.storage.packing import Packed

T = TypeVar("T")


class Plot(NamedTuple):
    name: str
    origin: tuple[float, float]
    width_m: float
    shape: outlines.Shape
    biome: biomes.Biome
    scale: float = 1.0
    """A shape is drawn at the width that suits it. This shrinks it as a whole, so that its slopes stay as they are."""

    def blank(self, spacing_m: float) -> Island:
        side = round(self.width_m / spacing_m)
        return Island.blank(Grid(side, side, spacing_m, self.origin), self.name, self.name.lower().replace(" ", "-"))


PLOTS = (
    Plot("Cinder Cay", (0, 0), 2560, outlines.cay, biomes.CAY),
    Plot("Goldreach", (-4400, -600), 3584, outlines.savanna, biomes.SAVANNA),
    Plot("Highpine", (-4720, -4720), 3584, outlines.highland, biomes.HIGHLAND),
    Plot("Heather Skerries", (-400, -3900), 2560, outlines.skerries, biomes.SKERRIES),
    Plot("Mount Ember", (3200, -4600), 3584, outlines.volcano, biomes.VOLCANO),
    Plot("Red Mesa", (3700, -200), 3072, outlines.mesa, biomes.MESA),
    Plot("Coral Ring", (4720, 3900), 2560, outlines.atoll, biomes.ATOLL),
    Plot("Verdant Deep", (-300, 3280), 4000, outlines.jungle, biomes.JUNGLE),
    Plot("Reedwater", (-3500, 3900), 2176, outlines.marsh, biomes.MARSH),
)
"""From −4,720 to 7,280 m each way. The first is the home island."""


def archipelago(spacing_m: float, seed: int, progress: Progress, plots: Sequence[Plot] = PLOTS) -> World:
    """Regions are packed as they are made, so memory follows the files' size and not the samples'."""
    islands = [plot.blank(spacing_m) for plot in plots]
    seeds = [seed + 1000 * index for index in range(len(plots))]
    jobs = [
        partial(Landform.of, plot.shape, plot.width_m / plot.scale, one, plot.scale)
        for plot, one in zip(plots, seeds, strict=True)
    ]
    landforms = _on_all_cores("Eroding the islands", jobs, progress)
    for index, (plot, landform) in enumerate(zip(plots, landforms, strict=True)):
        stage = partial(_of_one_island, progress, f"Raising {plot.name}", index / len(plots), 1 / len(plots))
        islands[index] = _planted(_raised(islands[index], plot, landform, stage), plot, seeds[index], stage)
    prototypes = [one for name in tracked(SPECIES, "Growing the prototypes", progress) for one in variants(name, seed)]
    return World(tuple(islands), biomes.demo_palette(), prototypes=tuple(prototypes), home=islands[0].id)


def _of_one_island(progress: Progress, stage: str, start: float, span: float, step: str, share: float) -> None:
    progress(stage, start + span * (share + (step == "plants")) / 2)


def _raised(island: Island, plot: Plot, landform: Landform, progress: Progress) -> Island:
    grid = island.grid

    def regions(rect: Rect) -> dict[LayerKind, Region]:
        if landform.is_deep(grid, rect):
            values = {HEIGHT: SEA_FLOOR_M, MATERIAL: material_index(biomes.demo_palette(), "sand")}
            arrays = {kind: np.full(rect.shape, value) for kind, value in values.items()}
        else:
            site = landform.site(grid, rect)
            arrays = {HEIGHT: site.height, MATERIAL: plot.biome.materials(site), FLAMMABILITY: site.fuel}
        kept = {kind: values for kind, values in arrays.items() if (values != kind.default).any()}
        return {kind: Packed.region(np.array(values, kind.dtype, order="C")) for kind, values in kept.items()}

    keys = grid.regions_in(grid.rect)
    made = _on_all_cores("ground", [partial(regions, grid.region_rect(key)) for key in keys], progress)
    for kind in (HEIGHT, MATERIAL, FLAMMABILITY):
        layer = {key: kinds[kind] for key, kinds in zip(keys, made, strict=True) if kind in kinds}
        island = island.with_layer(Layer(kind, grid, layer))
    return island


def _planted(island: Island, plot: Plot, seed: int, progress: Progress) -> Island:
    def chunks(block: Key) -> dict[Key, Region]:
        plants = scattered(island, block, plot.biome.growth, biomes.demo_palette(), seed)
        return {key: Packed.region(records) for key, records in into_chunks(plants)}

    held = island.height.load(), island.material.load()
    blocks = range(int(np.ceil(plot.width_m / BLOCK_M)))
    made = _on_all_cores("plants", [partial(chunks, (row, column)) for row in blocks for column in blocks], progress)
    del held
    return replace(island, plants=Plants({key: chunk for block in made for key, chunk in block.items()}))


def _on_all_cores(stage: str, jobs: Sequence[Callable[[], T]], progress: Progress) -> list[T]:
    """Threads will do, since the kernels, numpy and zstd all let go of the GIL."""
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        return [future.result() for future in tracked([pool.submit(job) for job in jobs], stage, progress)]
    finally:
        pool.shutdown(cancel_futures=True)
