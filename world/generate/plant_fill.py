"""Filling a whole island with plants, by growth rules."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.core.grid import Rect, TileKey
from pyrelago.world.core.noise import fractal_noise
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.edits.brushes.island_mask import IslandMask
from pyrelago.world.edits.brushes.plant_sites import JitteredGrid, PlantMix, can_grow, random_plants, sowing_heights
from pyrelago.world.generate.biomes import CAY
from pyrelago.world.model.renumbering import with_plants_renumbered
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.ground import Ground
from pyrelago.world.terrain.palette import Palette
from pyrelago.world.terrain.surface import SEA_LEVEL_M
from pyrelago.world.vegetation.growth import Growth
from pyrelago.world.vegetation.plants import (
    CHUNK_M,
    UNPACKED_PLANT,
    Plants,
    check_plant_count,
    chunk_counts,
    pack_into_chunks,
)

_BLOCK_CHUNKS = 4
"""The number of chunks along the side of a block that is filled at once."""
_CLEARING_M = 60.0
_VARIETY = 0.3


class _BoundRule(NamedTuple):
    """A growth rule with its species looked up in the world, and its mask bound to the island."""

    rule: Growth
    mix: PlantMix
    mask: IslandMask


def default_growth(palette: Palette) -> tuple[Growth, ...]:
    """Return rules for woods, scrub and grass, on those of the default materials that the palette has."""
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
    """Return the world with an island planted by growth rules, which the world remembers for next time.

    The new plants replace those of the rules' species, or with `keep` are added to them. They are sown on the
    ground that there would be without paths, pads and water, which only hide them.
    """
    target = world.island(island)
    if rules is None:
        rules = world.growth or default_growth(world.palette)
    world = replace(world, growth=tuple(rules))
    bound_rules = []
    exact = target.result.exact(progress)
    exact.plan(progress, waits=True)
    natural = exact.natural_ground()
    for rule in track_progress(world.growth, "Growing the plants", progress):
        world, mix = PlantMix.from_weights(world, {rule.species: 1})
        bound_rules.append(_BoundRule(rule, mix, IslandMask(rule, target, world.palette).on_ground(natural)))
    if bound_rules and not keep:
        regrown = {index for bound in bound_rules for index in bound.mix.prototype_indices.tolist()}
        new_indices = [None if index in regrown else index for index in range(len(world.prototypes))]
        target = with_plants_renumbered(target, new_indices, progress)

    chunks = dict(target.base.plants.chunks)
    count = target.base.plants.count
    rows, columns = chunk_counts(target.grid)
    corners = list(product(range(0, rows, _BLOCK_CHUNKS), range(0, columns, _BLOCK_CHUNKS)))
    for top, left in track_progress(corners, "Planting", progress):
        keys = list(
            product(range(top, min(top + _BLOCK_CHUNKS, rows)), range(left, min(left + _BLOCK_CHUNKS, columns)))
        )
        new = _plants_for_block(natural, world.prefabs, bound_rules, keys, seed)
        count += len(new)
        check_plant_count(count)
        old = Plants({key: chunks[key] for key in keys if key in chunks})
        chunks |= old.with_added(pack_into_chunks(new)).chunks
    return world.with_island(target.with_plants(Plants(chunks)))


def _plants_for_block(
    ground: Ground, prefabs: PrefabLibrary, rules: list[_BoundRule], keys: list[TileKey], seed: int
) -> Array:
    """Return the `UNPACKED_PLANT` records that all the rules grow in one block, whose first chunk is `keys[0]`."""
    if not rules:
        return np.zeros(0, UNPACKED_PLANT)
    top, left = keys[0]
    samples_per_chunk = CHUNK_M / ground.grid.spacing_m
    edges = top, left, top + _BLOCK_CHUNKS, left + _BLOCK_CHUNKS
    rect = Rect(*(int(edge * samples_per_chunk) for edge in edges)).grown(1)
    layers = {ground.height, *(layer for bound in rules for layer in bound.mask.layers_read)}
    held = [layer.load(rect.grown(1)) for layer in layers]  # so that each region is read or worked out only once
    is_land = sowing_heights(rules[0].mask, rect) > SEA_LEVEL_M
    random = np.random.default_rng([seed % 2**32, top, left])
    plants = [np.zeros(0, UNPACKED_PLANT)]
    for index, bound in enumerate(rules):
        if bound.mask.weights(rect)[is_land].any():
            plants.append(_plants_for_rule(bound, prefabs, keys, seed + index, random))
    del held
    return np.concatenate(plants)


def _plants_for_rule(
    bound: _BoundRule, prefabs: PrefabLibrary, keys: list[TileKey], seed: int, random: np.random.Generator
) -> Array:
    x, z, rolls = (values.ravel() for values in JitteredGrid(bound.rule.per_hectare).candidates(keys, random))
    clearing = smoothstep(0.15, -0.35, fractal_noise(x / _CLEARING_M, z / _CLEARING_M, seed % 2**31, 2))
    used = rolls < 1 - bound.rule.patchy / 100 * clearing
    used[used] = can_grow(bound.mask, prefabs, x[used], z[used])
    return random_plants(x[used], z[used], bound.mix, _VARIETY, random)
