"""Turning a plan's chains into layers and plants. A region that no modifier changes is the base's own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.backing import Backing
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.layer import Layer, LayerKind
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.core.region import Region
from pyrelago.world.modifiers.chains import Links, tile_values
from pyrelago.world.modifiers.core.effects import LayerEffect
from pyrelago.world.modifiers.core.ground import RESULT_KINDS, Ground
from pyrelago.world.modifiers.core.recent import read_and_hold
from pyrelago.world.modifiers.core.tiles import tiling_of
from pyrelago.world.modifiers.plan import StackPlan, Step
from pyrelago.world.vegetation.plants import Plants, unpack_chunk


class Composite(NamedTuple):
    """A result, with the plan that it was made by."""

    ground: Ground
    plan: StackPlan


def composite(plan: StackPlan, previous: Composite | None, progress: Progress) -> Ground:
    """Return the ground that a plan gives. Only the regions in which it differs from a previous one are made."""
    base = plan.base
    old = previous or Composite(base, StackPlan(base, {}, {}, {}))
    layers = {name: _layer(kind, plan, old, progress) for name, kind in RESULT_KINDS.items()}
    return Ground(base.grid, layers, _plants(plan, old, progress))


def _layer(kind: LayerKind, plan: StackPlan, old: Composite, progress: Progress) -> Layer:
    base = plan.base.layer(kind)
    tops = plan.tops.get(kind, {})
    if not any(link.effect for link in tops.values()):
        return base
    tiling = tiling_of(base.grid)
    keys = {tiling.region_of(key) for key in _differing(tops, old.plan.tops.get(kind, {}))}
    keys |= base.changed_since(old.plan.base.layer(kind))
    old_layer = old.ground.layer(kind)
    made = {key: _region(key, tops, base, old_layer) for key in track_progress(keys, "Shaping the ground", progress)}
    regions = _patched(old_layer.regions, made)
    return old_layer if regions is old_layer.regions and old_layer.grid == base.grid else replace(base, regions=regions)


def _region(key: TileKey, tops: Links, base: Layer, old: Layer) -> Region | None:
    tiling = tiling_of(base.grid)
    rect = base.grid.region_rect(key)
    own = base.regions.get(key)
    links = [(tile, link) for tile in tiling.keys_of_region(key) if (link := tops.get(tile)) and link.effect]
    if not links:
        return own
    try:
        block = read_and_hold(own).copy() if own else base.kind.blank(rect.shape)
        for tile, link in links:
            block[tiling.rect(tile).slices_in(rect)] = tile_values(link, tile, base, tiling)
    except InputError as error:
        return Region(rect.shape, base.kind.dtype, Backing(source=_Unreadable(error)), checksum=None)
    if not own and (block == base.kind.default).all():
        return None
    same = (region for region in (own, old.regions.get(key)) if region and region.matches(block))
    return next(same, None) or Region.from_array(block)


def _plants(plan: StackPlan, old: Composite, progress: Progress) -> Plants:
    base = plan.base.plants
    tops = plan.tops.get(None, {})
    if not (tops and base.chunks):
        return base
    keys = _differing(tops, old.plan.tops.get(None, {}))
    if base is not old.plan.base.plants:
        keys |= {key for key, _ in base.chunks.items() ^ old.plan.base.plants.chunks.items()}
    old_chunks = old.ground.plants.chunks
    chunks = track_progress(keys, "Clearing the plants", progress)
    made = {key: _chunk(key, tops, base.chunks.get(key), old_chunks.get(key)) for key in chunks}
    patched = _patched(old_chunks, made)
    return old.ground.plants if patched is old_chunks else Plants(patched)


def _chunk(key: TileKey, tops: Links, own: Region | None, old: Region | None) -> Region | None:
    if own is None or key not in tops:
        return own
    try:
        records = read_and_hold(own)
    except InputError as error:
        return Region(own.shape, own.dtype, Backing(source=_Unreadable(error)), checksum=None)
    plants = unpack_chunk(key, records)
    hidden = np.logical_or.reduce([effect.hides(plants["x"], plants["z"]) for effect in tops[key].effects()])
    if not hidden.any():
        return own
    kept = records[~hidden]
    if not len(kept):
        return None
    return old if old and old.matches(kept) else Region.from_array(kept)


def _differing(first: Links, second: Links) -> set[TileKey]:
    return {key for key, _ in first.items() ^ second.items()}


def _patched(regions: Mapping[TileKey, Region], made: Mapping[TileKey, Region | None]) -> Mapping[TileKey, Region]:
    """Return some regions with others in their place, where None removes one, or the same object if none differs."""
    if all(regions.get(key) is region for key, region in made.items()):
        return regions
    return {key: region for key, region in {**regions, **made}.items() if region}


class _ComputedSource:
    """The source of a region that no file holds."""

    held_bytes = 0
    version = None

    def fetch_overview(self, dtype: np.dtype, max_shape: tuple[int, ...]) -> None:
        return None


class _Unreadable(_ComputedSource):
    """Stands for a region that is made from a damaged file, and is as damaged as that."""

    def __init__(self, error: InputError) -> None:
        self._message = str(error)

    def fetch(self, region: Region) -> Array:
        raise InputError(self._message)


def partial_ground(base: Ground, steps: Iterable[Step]) -> Ground:
    """Return a base with only some steps' effects on its layers. A region is made each time that it is read."""
    steps = list(steps)
    layers = {}
    for name, kind in RESULT_KINDS.items():
        layer = base.layer(kind)
        effects = [own for step in steps if (own := step.effects.layers.get(kind))]
        layers[name] = replace(layer, regions=_PartialRegions(layer, effects)) if effects else layer
    return Ground(base.grid, layers, base.plants)


class _PartialRegions(Mapping[TileKey, Region]):
    """Every region of a layer, with some effects applied when it is read."""

    def __init__(self, base: Layer, effects: Sequence[Mapping[TileKey, LayerEffect]]) -> None:
        self._base = base
        self._effects = effects
        self._regions: dict[TileKey, Region] = {}

    def __getitem__(self, key: TileKey) -> Region:
        if key not in self._regions:
            rect = self._base.grid.region_rect(key)
            if rect.is_empty:
                raise KeyError(key)
            source = _PartialSource(self._base, key, self._effects)
            self._regions[key] = Region(rect.shape, self._base.kind.dtype, Backing(source=source), checksum=None)
        return self._regions[key]

    def __iter__(self) -> Iterator[TileKey]:
        return iter(self._base.grid.regions_in(self._base.grid.rect))

    def __len__(self) -> int:
        rows, columns = self._base.grid.region_counts
        return rows * columns


class _PartialSource(_ComputedSource):
    def __init__(self, base: Layer, key: TileKey, effects: Sequence[Mapping[TileKey, LayerEffect]]) -> None:
        self._base = base
        self._key = key
        self._effects = effects

    def fetch(self, region: Region) -> Array:
        tiling = tiling_of(self._base.grid)
        rect = self._base.grid.region_rect(self._key)
        block = self._base.read(rect)
        for tile in tiling.keys_of_region(self._key):
            tile_rect = tiling.rect(tile)
            values = block[tile_rect.slices_in(rect)].copy()
            for effect in filter(None, (own.get(tile) for own in self._effects)):
                effect.apply(values, tile_rect)
            block[tile_rect.slices_in(rect)] = values
        return block
