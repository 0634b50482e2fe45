"""Baking a modifier: folding what it does into the base, and taking it off the list."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import takewhile

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.layer import LAYER_KINDS, LayerKind
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.edits.line_pieces import with_lines_on_ground
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.chains import tile_values
from pyrelago.world.modifiers.compositing import Composite, composite
from pyrelago.world.modifiers.core.ground import HOLES, WATER, Ground
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.core.tiles import tiling_of
from pyrelago.world.modifiers.plan import StackPlan, plan_stack

Differences = dict[tuple[LayerKind, TileKey], Array]
"""Which samples differ, for each tile of a layer that has any."""


def bake_modifier(world: World, name: str, *, island: str | None = None, progress: Progress = no_progress) -> World:
    """Return the world with a modifier folded into the base, with any under it that it depends on.

    The ground stays as it is, but a river or a lake leaves its bed dry.
    """
    shown = world.island(island)
    target = shown.evaluated(progress)
    baked, base = _baked(target, target.stack.named(name), progress)
    stack = target.stack.with_modifiers(one for one in target.stack.modifiers if one.id not in baked)
    return with_lines_on_ground(world.with_island(replace(target, base=base, stack=stack)), shown, progress)


def _baked(island: Island, modifier: Modifier, progress: Progress) -> tuple[set[str], Ground]:
    """Return the ids of the modifiers that must be baked for one to be, and the base with them in it.

    In the base it comes before all that were under it. Those for which that changes the ground are baked too.
    """
    if not modifier.enabled:
        raise InputError(f"{modifier.name!r} is switched off. Switch it on to bake it, or remove it.")
    whole = Composite(island.result.ground(progress), island.result.plan(progress))
    if _gives(whole.plan, modifier, HOLES):
        raise InputError(f"{modifier.name!r} cannot be baked, since the base has no holes.")
    lower = list(takewhile(lambda one: one is not modifier, island.stack.modifiers))
    wanted = _only(whole, {one.id for one in (*lower, modifier)}, island.base, progress)
    baked = {modifier.id}
    while True:
        left = [one for one in lower if one.id not in baked]
        needed = _under_slow(left, baked, wanted.plan)
        if not needed:
            ground = _only(whole, baked, island.base, progress).ground
            base = Ground(island.grid, {name: ground.layers[name] for name in LAYER_KINDS}, ground.plants)
            got = _only(whole, {one.id for one in left}, base, progress)
            differences = _differences(wanted.ground, got.ground)
            if not (differences and left):
                return baked, base
            needed = _needed(left, differences, wanted.plan, got.plan)
        for one in needed:
            if _gives(whole.plan, one, WATER) or _gives(whole.plan, one, HOLES):
                raise InputError(
                    f"{modifier.name!r} lies on the {one.noun} {one.name!r}, which the base cannot hold. "
                    "Move it below that in the list first."
                )
            baked.add(one.id)


def _under_slow(candidates: list[Modifier], baked: set[str], plan: StackPlan) -> list[Modifier]:
    """Return the modifiers that change what a slow one which is baked has read, so that it need not be tried alone."""
    tiling = tiling_of(plan.base.grid)
    slow = (step for id, step in plan.steps.items() if id in baked and step.operator and step.operator.is_slow)
    tiles = ((kind, key) for step in slow for kind, keys in step.reads.items() for key in keys)
    read = {(kind, key): np.ones(tiling.rect(key).shape, np.bool_) for kind, key in tiles}
    return [one for one in candidates if any(_changes(one, plan, read))]


def _gives(plan: StackPlan, modifier: Modifier, kind: LayerKind) -> bool:
    return modifier.id in plan.steps and bool(plan.steps[modifier.id].effects.layers.get(kind))


def _only(whole: Composite, ids: Collection[str], base: Ground, progress: Progress) -> Composite:
    """Return the result of only some of an island's modifiers on a base."""
    operators = {id: step.operator for id, step in whole.plan.steps.items() if id in ids and step.operator}
    plan = plan_stack(base, operators, whole.plan, False, progress)
    return Composite(composite(plan, whole, progress), plan)


def _differences(first: Ground, second: Ground) -> Differences:
    tiling = tiling_of(first.grid)
    found: Differences = {}
    for kind in LAYER_KINDS.values():
        for region_key in first.layer(kind).changed_since(second.layer(kind)):
            rect = first.grid.region_rect(region_key)
            differs = first.layer(kind).view(rect) != second.layer(kind).view(rect)
            tiles = ((key, differs[tiling.rect(key).slices_in(rect)]) for key in tiling.keys_of_region(region_key))
            found |= {(kind, key): where for key, where in tiles if where.any()}
    return found


def _needed(candidates: list[Modifier], differences: Differences, *plans: StackPlan) -> list[Modifier]:
    """Return the modifiers that change a sample which differs, or else the nearest one on its tile, or else the top."""
    changes = [(one, [*(found for plan in plans for found in _changes(one, plan, differences))]) for one in candidates]
    on_samples = [one for one, found in changes if any(found)]
    return on_samples or [one for one, found in changes if found][-1:] or candidates[-1:]


def _changes(modifier: Modifier, plan: StackPlan, differences: Differences) -> Iterator[bool]:
    """Yield, for each tile that differs and that a modifier has an effect on, whether it changes those samples."""
    tiling = tiling_of(plan.base.grid)
    links = plan.steps[modifier.id].links if modifier.id in plan.steps else {}
    for kind in LAYER_KINDS.values():
        for key, link in links.get(kind, {}).items():
            if (where := differences.get((kind, key))) is not None:
                after, before = (tile_values(one, key, plan.base.layer(kind), tiling) for one in (link, link.below))
                yield not np.array_equal(after[where], before[where])
