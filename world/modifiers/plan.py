"""`StackPlan`: the effects of all an island's operators, chained tile by tile, and kept where nothing has changed."""

from __future__ import annotations

import math
import sys
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from operator import is_, itemgetter
from typing import Any

import numpy as np

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.layer import LAYER_KINDS, Layer
from pyrelago.world.core.progress import Progress
from pyrelago.world.modifiers.chains import ChainReader, Group, Link, Links, Reads
from pyrelago.world.modifiers.core.effects import NO_EFFECTS, Effects
from pyrelago.world.modifiers.core.ground import Ground
from pyrelago.world.modifiers.core.operator import TerrainOperator
from pyrelago.world.modifiers.core.tiles import Tiling, tiling_of


@dataclass(frozen=True, eq=False)
class Step:
    """One operator's effects, with what they were worked out from and where they lie in the chains."""

    operator: TerrainOperator | None
    """None if the effects could not be worked out."""
    reads: Reads
    effects: Effects
    links: dict[Group, Links]
    below: dict[Group, list[Link | None]]
    """What each of the `links` lies on, in their order."""
    cost_s: float = 0.0
    """How long the effects took to work out."""


_NO_STEP = Step(None, {}, NO_EFFECTS, {}, {})


@dataclass(frozen=True, eq=False)
class StackPlan:
    """What lies on each tile of an island's base."""

    base: Ground
    steps: dict[str, Step]
    """By the modifier's id, from the bottom up."""
    roots: dict[Group, Links]
    """A mark for each tile in which the base has changed."""
    tops: dict[Group, Links]
    is_deferred: bool = False
    """Whether an operator has been put off, because it is slow or because time ran out."""
    failure: str = ""
    """Why the first operator that failed has been passed over."""

    @property
    def is_provisional(self) -> bool:
        """Whether old effects, or none, stand in for those of an operator that is slow or has failed."""
        return self.is_deferred or bool(self.failure)

    def bytes_beside(self, other: StackPlan | None) -> int:
        """Return the memory of the tables that this plan does not share with another. Effects are not counted."""
        if other is self:
            return 0
        shared = other.steps if other else {}
        tables: list[object] = [self.steps, *self.tops.values()]
        for id, step in self.steps.items():
            if step is not shared.get(id):
                tables += *step.links.values(), *step.below.values()
        return sum(map(sys.getsizeof, tables))


def plan_stack(
    base: Ground,
    operators: Mapping[str, TerrainOperator],
    previous: StackPlan | None,
    quick: bool,
    progress: Progress,
    *,
    tolerant: bool = False,
    follow_s: float = math.inf,
) -> StackPlan:
    """Work out the operators that differ from an earlier plan's, or that read something which does.

    With `quick`, slow ones are put off and failures are passed over, either of which makes the plan provisional.
    With `tolerant` alone, only failures are. `follow_s` is the time to spend on operators that are themselves
    unchanged. One that took longer last time than is left of it is put off.
    """
    tiling = tiling_of(base.grid)
    roots = _roots(base, previous, tiling) if previous else {}
    tops: dict[Group, Links] = defaultdict(dict, {group: dict(links) for group, links in roots.items()})
    steps = {}
    is_deferred = False
    failure = ""
    for index, (id, operator) in enumerate(operators.items()):
        old = step = previous.steps.get(id, _NO_STEP) if previous else _NO_STEP
        is_same = operator.same_as(old.operator)
        is_outdated = not (is_same and _reads_hold(old.reads, tops))
        if is_outdated and is_same and old.cost_s >= follow_s:
            is_deferred = True
        elif is_outdated:
            progress("Shaping the ground", index / len(operators))
            below = ChainReader(base, tops, tiling)
            try:
                revised = (
                    _cached(operator, old, below)
                    if quick and operator.is_slow
                    else _revised(operator, old, below, progress)
                )
            except InputError as error:
                if not (quick or tolerant):
                    raise
                failure = failure or str(error)
                step = _NO_STEP
            else:
                is_deferred |= revised is None
                step = revised or old
            follow_s -= step.cost_s if is_same and step is not old else 0
        steps[id] = _linked(step, old, tops)
    return StackPlan(base, steps, roots, dict(tops), is_deferred, failure)


def _revised(operator: TerrainOperator, old: Step, below: ChainReader, progress: Progress) -> Step:
    begun_s = time.thread_time()
    if old.operator and operator.same_as(old.operator):
        operator = old.operator  # which may have cached what does not depend on the ground
    if type(old.operator) is type(operator) and old.operator and not old.reads:
        effects = operator.revised_effects(below, old.operator, old.effects, progress)
    else:
        effects = operator.effects(below, progress)
    return Step(operator, below.reads, effects, {}, {}, time.thread_time() - begun_s)


def _cached(operator: TerrainOperator, old: Step, below: ChainReader) -> Step | None:
    """Return a slow operator's first step from its cache, or None if working it out would take long."""
    effects = operator.cached_effects(below) if old.operator is None else None
    return Step(operator, below.reads, effects, {}, {}) if effects else None


def _reads_hold(reads: Reads, tops: Mapping[Group, Links]) -> bool:
    return all(all(map(is_, map(tops[kind].get, links), links.values())) for kind, links in reads.items())


def _linked(step: Step, old: Step, tops: dict[Group, Links]) -> Step:
    """Put a step's effects on top of the chains. Where an old link has the same effect on the same one, it is kept."""
    if step is old and all(list(map(tops[group].get, links)) == old.below[group] for group, links in old.links.items()):
        for group, links in old.links.items():
            tops[group].update(links)
        return old
    groups: list[tuple[Group, Mapping[TileKey, Any]]] = [*step.effects.layers.items(), (None, step.effects.plants)]
    all_links: dict[Group, Links] = {}
    all_below = {}
    for group, own in filter(itemgetter(1), groups):
        below = all_below[group] = list(map(tops[group].get, own))
        old_links = old.links.get(group, {})
        links = all_links[group] = {}
        for (key, effect), under in zip(own.items(), below, strict=True):
            link = old_links.get(key)
            is_kept = link and link.below is under and (effect is link.effect or effect.same_as(link.effect))
            links[key] = link if link and is_kept else Link(under, effect)
        tops[group].update(links)
    return replace(step, links=all_links, below=all_below)


def _roots(base: Ground, previous: StackPlan, tiling: Tiling) -> dict[Group, Links]:
    """Return the previous plan's marks, with a new one for each tile in which the base differs from that plan's."""
    roots = dict(previous.roots)
    for kind in LAYER_KINDS.values():
        if tiles := _changed_tiles(base.layer(kind), previous.base.layer(kind), tiling):
            roots[kind] = roots.get(kind, {}) | {key: Link(None, None) for key in tiles}
    return roots


def _changed_tiles(new: Layer, old: Layer, tiling: Tiling) -> list[TileKey]:
    """Return the tiles that may differ. No file is read: a region that is not in memory counts as all changed."""
    changed = []
    for region_key in new.changed_since(old):
        rect = tiling.grid.region_rect(region_key)
        regions = new.regions.get(region_key), old.regions.get(region_key)
        first, second = (region.peek() if region else new.kind.blank(rect.shape) for region in regions)
        keys = tiling.keys_of_region(region_key)
        if first is not None and second is not None:
            differs = np.not_equal(first, second)
            keys = [key for key in keys if differs[tiling.rect(key).slices_in(rect)].any()]
        changed += keys
    return changed
