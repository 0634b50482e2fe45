"""Filling a whole island with plants, by rules."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.core.grid import Rect, TileKey
from pyrelago.world.core.noise import fractal_noise
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.edits.brushes.plant_sites import JitteredGrid, PlantMix, can_grow, random_plants
from pyrelago.world.generate.biomes import CAY
from pyrelago.world.model.island import SEA_LEVEL_M
from pyrelago.world.model.renumbering import with_plants_renumbered
from pyrelago.world.model.world import World
from pyrelago.world.terrain.mask import IslandMask
from pyrelago.world.terrain.palette import Palette
from pyrelago.world.vegetation.growth import Growth
from pyrelago.world.vegetation.plants import (
    CHUNK_M,
    UNPACKED_PLANT,
    Plants,
    check_plant_count,
    chunk_counts,
    pack_into_chunks,
)

_BLOCK = 4
"""Chunks along the side of what is filled at once."""
_CLEARING_M = 60.0
_VARIETY = 0.3


def default_growth(palette: Palette) -> tuple[Growth, ...]:
    """Woods, scrub and grass, for those of the default materials that the palette has."""
    return tuple(
        Growth(material=material.name, species=species, per_hectare=per_hectare, most_slope_deg=50)
        for material in palette
        for species, per_hectare in CAY.growth.get(material.name, {}).items()
    )


def fill_plants(
    world: World,
    rules: Sequence[Growth] | None = None,
    *,
    island: str | None = None,
    seed: int = 0,
    keep: bool = False,
    progress: Progress = no_progress,
) -> World:
    """The world with the rules' species grown afresh on an island, or with `keep` added to. It keeps the rules."""
    target = world.island(island)
    rules = tuple((world.growth or default_growth(world.palette)) if rules is None else rules)
    world = replace(world, growth=rules)
    growing = []
    for rule in track_progress(rules, "Growing the plants", progress):
        world, mix = PlantMix.from_weights(world, {rule.species: 1})
        growing.append((rule, mix, IslandMask(rule, target, world.palette)))
    rows, columns = chunk_counts(target.grid)
    regrown = {number for _, mix, _ in growing for number in mix.prototype_indices.tolist() if not keep}
    numbers = [None if number in regrown else number for number in range(len(world.prototypes))]
    target = with_plants_renumbered(target, numbers, progress) if regrown else target
    chunks = dict(target.plants.chunks)
    count = Plants(chunks).count
    step = CHUNK_M / target.grid.spacing_m
    for top, left in track_progress(
        list(product(range(0, rows, _BLOCK), range(0, columns, _BLOCK))), "Planting", progress
    ):
        keys = list(product(range(top, min(top + _BLOCK, rows)), range(left, min(left + _BLOCK, columns))))
        rect = Rect(*(int(edge * step) for edge in (top, left, top + _BLOCK, left + _BLOCK))).grown(1)
        held = target.height.load(rect.grown(1)), target.material.load(rect)
        land = target.height.read(rect) > SEA_LEVEL_M
        random = np.random.default_rng([seed % 2**32, top, left])
        new = [np.zeros(0, UNPACKED_PLANT)]
        for number, (rule, mix, allowance) in enumerate(growing):
            if allowance.weights(rect)[land].any():
                new.append(_plants_for_rule(rule, mix, allowance, world.prefabs, keys, seed + number, random))
        check_plant_count(count := count + sum(map(len, new)))
        old = Plants({key: chunks[key] for key in keys if key in chunks})
        chunks |= old.with_added(pack_into_chunks(np.concatenate(new))).chunks
        del held
    return world.with_island(replace(target, plants=Plants(chunks)))


def _plants_for_rule(
    rule: Growth,
    mix: PlantMix,
    allowance: IslandMask,
    kit: PrefabLibrary,
    keys: list[TileKey],
    seed: int,
    random: np.random.Generator,
) -> Array:
    x, z, rolls = (values.ravel() for values in JitteredGrid(rule.per_hectare).candidates(keys, random))
    clearing = smoothstep(0.15, -0.35, fractal_noise(x / _CLEARING_M, z / _CLEARING_M, seed % 2**31, 2))
    used = rolls < 1 - rule.patchy / 100 * clearing
    used[used] = can_grow(allowance, kit, x[used], z[used])
    return random_plants(x[used], z[used], mix, _VARIETY, random)
