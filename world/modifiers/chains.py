"""Chains: for each tile of a layer, the effects that lie on it, linked from the top one down to the base.

A link is replaced whenever its effect, or anything below it, changes. So comparing two links by identity says whether
the tile's values may differ, and no value need be read to find what an edit has touched.
"""

from __future__ import annotations

import weakref
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid, Rect, TileKey
from pyrelago.world.core.layer import HEIGHT, Layer, LayerKind
from pyrelago.world.modifiers.core.ground import Ground
from pyrelago.world.modifiers.core.recent import hold, read_and_hold
from pyrelago.world.modifiers.core.tiles import Tiling

Group = LayerKind | None
"""A layer's kind, or None for the plants."""


class Link:
    """An effect on one tile or chunk, over the link below. One with no effect marks a version of the base's tile."""

    __slots__ = ("below", "effect", "values")

    def __init__(self, below: Link | None, effect: Any) -> None:
        self.below = below
        self.effect = effect
        self.values: weakref.ref[Array] | None = None

    def effects(self) -> Iterator[Any]:
        """Yield the effects from this one down."""
        link: Link | None = self
        while link and link.effect:
            yield link.effect
            link = link.below


Links = dict[TileKey, Link]
Reads = dict[LayerKind, dict[TileKey, Link | None]]
"""The link that was on top of each tile that an operator read."""


def tile_values(link: Link | None, key: TileKey, base: Layer, tiling: Tiling) -> Array:
    """Return a tile's values with a chain of effects applied. They must not be changed."""
    pending = []
    values = None
    while link and link.effect and (values := link.values() if link.values else None) is None:
        pending.append(link)
        link = link.below
    rect = tiling.rect(key)
    if values is None:
        region_key = tiling.region_of(key)
        region = base.regions.get(region_key)
        where = rect.slices_in(tiling.grid.region_rect(region_key))
        values = read_and_hold(region)[where] if region else base.kind.blank(rect.shape)
    for link in reversed(pending):
        values = values.copy()
        link.effect.apply(values, rect)
        link.values = weakref.ref(hold(values))
    return values


class ChainReader:
    """Reads the ground under an operator, and notes in `reads` the links that it came from."""

    def __init__(self, base: Ground, tops: Mapping[Group, Links], tiling: Tiling) -> None:
        self.reads: Reads = defaultdict(dict)
        self._base = base
        self._tops = tops
        self.tiling = tiling

    @property
    def grid(self) -> Grid:
        """The island's grid, with its origin at (0, 0)."""
        return self.tiling.grid

    @property
    def height(self) -> _LayerReader:
        """The heights."""
        return self.layer(HEIGHT)

    def layer(self, kind: LayerKind) -> _LayerReader:
        """Return any layer."""
        return _LayerReader(self, kind)

    def link(self, kind: LayerKind, key: TileKey) -> Link | None:
        """Return the link that is on top of one tile of a layer."""
        link = self.reads[kind][key] = self._tops.get(kind, {}).get(key)
        return link

    def tile(self, kind: LayerKind, key: TileKey) -> Array:
        """Return one tile of a layer."""
        return tile_values(self.link(kind, key), key, self._base.layer(kind), self.tiling)


class _LayerReader:
    def __init__(self, ground: ChainReader, kind: LayerKind) -> None:
        self._ground = ground
        self._kind = kind
        self._tiling = ground.tiling

    def read(self, rect: Rect) -> Array:
        inside = rect.clipped(self._tiling.grid.rect)
        if inside.is_empty:
            return self.at(*np.mgrid[rect.slices]) if not rect.is_empty else self._kind.blank((0, 0))
        values = self._kind.blank(inside.shape)
        for key in self._tiling.keys_in(inside):
            tile_rect = self._tiling.rect(key)
            overlap = tile_rect.clipped(inside)
            values[overlap.slices_in(inside)] = self._ground.tile(self._kind, key)[overlap.slices_in(tile_rect)]
        if inside == rect:
            return values
        rows = inside.top - rect.top, rect.bottom - inside.bottom
        columns = inside.left - rect.left, rect.right - inside.right
        return np.pad(values, [rows, columns] + [(0, 0)] * len(self._kind.channels), mode="edge")

    def at(self, rows: Array, columns: Array) -> Array:
        grid = self._tiling.grid
        shape = rows.shape
        rows = rows.ravel().clip(0, grid.rows - 1)
        columns = columns.ravel().clip(0, grid.columns - 1)
        codes = self._tiling.index_of(rows) * grid.columns + self._tiling.index_of(columns)
        order = np.argsort(codes, kind="stable")
        rows, columns, codes = rows[order], columns[order], codes[order]
        starts = np.flatnonzero(np.diff(codes, prepend=-1)).tolist()
        values = self._kind.blank(order.shape)
        for start, end in zip(starts, [*starts[1:], len(order)], strict=False):
            key = divmod(int(codes[start]), grid.columns)
            top, left, _, _ = self._tiling.rect(key)
            tile = self._ground.tile(self._kind, key)
            values[order[start:end]] = tile[rows[start:end] - top, columns[start:end] - left]
        return values.reshape(*shape, *self._kind.channels)

    def modified(self, keys: Iterable[TileKey]) -> list[TileKey]:
        return [key for key in keys if (link := self._ground.link(self._kind, key)) and link.effect]

    def value(self, row: int, column: int) -> Array:
        return np.asarray(self.at(np.array([row]), np.array([column]))[0])
