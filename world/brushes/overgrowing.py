"""Filling a whole island with plants, by rules."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from pyrelago.world.arrays import Array, smoothstep
from pyrelago.world.brushes.seeding import Lattice, Mix, fit_to_grow, sprouted
from pyrelago.world.generate.biomes import CAY
from pyrelago.world.grid import Key, Rect
from pyrelago.world.growth import Growth
from pyrelago.world.island import SEA_LEVEL_M
from pyrelago.world.mask import Allowance
from pyrelago.world.model import World
from pyrelago.world.noise import fractal
from pyrelago.world.palette import Palette
from pyrelago.world.plants import CHUNK_M, PLACED, Plants, check_plant_count, chunk_counts, into_chunks
from pyrelago.world.prefab import Kit
from pyrelago.world.progress import Progress, silent, tracked
from pyrelago.world.renumbering import with_plants_renumbered

_BLOCK = 4
"""Chunks along the side of what is filled at once."""
_CLEARING_M = 60.0
_VARIETY = 0.3


def usual_growth(palette: Palette) -> tuple[Growth, ...]:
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
    progress: Progress = silent,
) -> World:
    """The world with the rules' species grown afresh on an island, or with `keep` added to. It keeps the rules."""
    target = world.island(island)
    rules = tuple((world.growth or usual_growth(world.palette)) if rules is None else rules)
    world, growing = replace(world, growth=rules), []
    for rule in tracked(rules, "Growing the plants", progress):
        world, mix = Mix.of(world, {rule.species: 1})
        growing.append((rule, mix, Allowance(rule, target, world.palette)))
    rows, columns = chunk_counts(target.grid)
    regrown = {number for _, mix, _ in growing for number in mix.numbers.tolist() if not keep}
    numbers = [None if number in regrown else number for number in range(len(world.prototypes))]
    target = with_plants_renumbered(target, numbers, progress) if regrown else target
    chunks = dict(target.plants.chunks)
    count, step = Plants(chunks).count, CHUNK_M / target.grid.spacing_m
    for top, left in tracked(list(product(range(0, rows, _BLOCK), range(0, columns, _BLOCK))), "Planting", progress):
        keys = list(product(range(top, min(top + _BLOCK, rows)), range(left, min(left + _BLOCK, columns))))
        rect = Rect(*(int(edge * step) for edge in (top, left, top + _BLOCK, left + _BLOCK))).grown(1)
        held = target.height.load(rect.grown(1)), target.material.load(rect)
        land = target.height.read(rect) > SEA_LEVEL_M
        random, new = np.random.default_rng([seed % 2**32, top, left]), [np.zeros(0, PLACED)]
        for number, (rule, mix, allowance) in enumerate(growing):
            if allowance.over(rect)[land].any():
                new.append(_grown(rule, mix, allowance, world.kit, keys, seed + number, random))
        check_plant_count(count := count + sum(map(len, new)))
        old = Plants({key: chunks[key] for key in keys if key in chunks})
        chunks |= old.adding(into_chunks(np.concatenate(new))).chunks
        del held
    return world.with_island(replace(target, plants=Plants(chunks)))


def _grown(
    rule: Growth, mix: Mix, allowance: Allowance, kit: Kit, keys: list[Key], seed: int, random: np.random.Generator
) -> Array:
    x, z, rolls = (values.ravel() for values in Lattice(rule.per_hectare).places(keys, random))
    clearing = smoothstep(0.15, -0.35, fractal(x / _CLEARING_M, z / _CLEARING_M, seed % 2**31, 2))
    used = rolls < 1 - rule.patchy / 100 * clearing
    used[used] = fit_to_grow(allowance, kit, x[used], z[used])
    return sprouted(x[used], z[used], mix, _VARIETY, random)
