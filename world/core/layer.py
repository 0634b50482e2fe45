"""A layer: one value for each sample of an island, as a sparse and immutable set of regions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from pyrelago.world.core.arrays import Array, read_only
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid, Rect, TileKey
from pyrelago.world.core.region import Region

SampleFallback = Callable[[Array, Array], Array]
"""Given rows and columns, stands in for a region that is not in memory, so that no file is read."""


@dataclass(frozen=True)
class LayerKind:
    """What a layer holds. A region that is `default` throughout is not kept."""

    name: str
    dtype: np.dtype
    default: float
    channels: tuple[int, ...] = ()

    def blank(self, shape: tuple[int, ...]) -> Array:
        return np.full((*shape, *self.channels), self.default, self.dtype)


HEIGHT = LayerKind("height", np.dtype("<f4"), default=0.0)
MATERIAL = LayerKind("material", np.dtype("u1"), default=0)
FLAMMABILITY = LayerKind("flammability", np.dtype("<f4"), default=1.0)
WIND = LayerKind("wind", np.dtype("<f4"), default=0.0, channels=(3,))  # east and south in m/s, then the weight
LAYER_KINDS = {kind.name: kind for kind in (HEIGHT, MATERIAL, FLAMMABILITY, WIND)}


@lru_cache(maxsize=8)
def _shared_blank(kind: LayerKind, shape: tuple[int, int]) -> Array:
    return read_only(kind.blank(shape))


def layer_kind_named(name: str) -> LayerKind:
    if name not in LAYER_KINDS:
        raise InputError(f"There is no layer called {name!r}. The layers are {', '.join(LAYER_KINDS)}.")
    return LAYER_KINDS[name]


@dataclass(frozen=True, eq=False)
class Layer:
    """`write` returns a new layer that shares every untouched region, so snapshots and undo cost only what changed."""

    kind: LayerKind
    grid: Grid
    regions: Mapping[TileKey, Region] = field(default_factory=dict)

    def read(self, rect: Rect | None = None) -> Array:
        """A copy of a block, or of the whole layer. Where the block overhangs the island, the edge repeats."""
        rect = rect or self.grid.rect
        inside = rect.clipped(self.grid.rect)
        values = np.empty((*inside.shape, *self.kind.channels), self.kind.dtype)
        for key, region_rect, shared in self.region_overlaps(inside):
            region = self.regions.get(key)
            values[shared.slices_in(inside)] = (
                region.read()[shared.slices_in(region_rect)] if region else self.kind.default
            )
        if inside == rect:
            return values
        rows = (inside.top - rect.top, rect.bottom - inside.bottom)
        columns = (inside.left - rect.left, rect.right - inside.right)
        return np.pad(values, [rows, columns] + [(0, 0)] * len(self.kind.channels), mode="edge")

    def view(self, rect: Rect) -> Array:
        """As `read`, but read-only: so a whole region, or a block that is all default, need not be copied."""
        keys = self.grid.regions_in(rect)
        if rect == rect.clipped(self.grid.rect) and not any(key in self.regions for key in keys):
            return _shared_blank(self.kind, rect.shape)
        return read_only(self.regions[keys[0]].read() if rect == self.grid.region_rect(keys[0]) else self.read(rect))

    def write(self, values: Array, top: int = 0, left: int = 0) -> Layer:
        """This layer with a block replaced; the very same object if that changes nothing."""
        rect = Rect(top, left, top + values.shape[0], left + values.shape[1])

        def blocks() -> Iterator[tuple[TileKey, Array]]:
            for key, region_rect, shared in self.region_overlaps(rect):
                block = self.kind.blank(shared.shape) if shared == region_rect else self.read(region_rect)
                block[shared.slices_in(region_rect)] = values[shared.slices_in(rect)]
                yield key, block

        return self.with_regions(blocks())

    def write_samples(self, rows: Array, columns: Array, values: Array) -> Layer:
        """This layer with scattered samples replaced."""
        side = self.grid.region_side
        across = self.grid.region_counts[1]
        codes = rows // side * across + columns // side

        def blocks() -> Iterator[tuple[TileKey, Array]]:
            for code in np.unique(codes).tolist():
                block = self.read(self.grid.region_rect(key := divmod(code, across)))
                here = codes == code
                if (block[cells := (rows[here] % side, columns[here] % side)] != values[here]).any():
                    block[cells] = values[here]
                    yield key, block

        return self.with_regions(blocks())

    def with_regions(self, blocks: Iterable[tuple[TileKey, Array]]) -> Layer:
        """This layer with whole regions replaced by these arrays, which it takes over."""
        regions = dict(self.regions)
        for key, block in blocks:
            if (block[::16] == self.kind.default).all() and (block == self.kind.default).all():
                regions.pop(key, None)
            elif key not in regions or not regions[key].matches(block):
                regions[key] = Region.from_array(block)
        return self if regions == self.regions else replace(self, regions=regions)

    def at(self, rows: Array, columns: Array, guess: SampleFallback | None = None) -> Array:
        """The values at scattered samples. An index off the island takes the nearest edge."""
        rows = np.clip(rows, 0, self.grid.rows - 1)
        columns = np.clip(columns, 0, self.grid.columns - 1)
        side = self.grid.region_side
        values = self.kind.blank(rows.shape)
        across = self.grid.region_counts[1]
        codes = rows // side * across + columns // side
        for code in np.flatnonzero(np.bincount(codes.ravel())).tolist():
            if region := self.regions.get(divmod(code, across)):
                here = codes == code
                block = region.peek() if guess else region.read()
                if block is not None:
                    values[here] = block[rows[here] % side, columns[here] % side]
                elif guess:
                    values[here] = guess(rows[here], columns[here])
        return values

    def value(self, row: int, column: int, guess: SampleFallback | None = None) -> Array:
        """The value at one sample, as `at` gives it."""
        side = self.grid.region_side
        region = self.regions.get((row // side, column // side)) if self.grid.rect.contains(row, column) else None
        if region and (block := region.peek()) is not None:
            return np.asarray(block[row % side, column % side])
        return np.asarray(self.at(np.array([row]), np.array([column]), guess)[0])

    def without_regions(self, keys: Iterable[TileKey]) -> Layer:
        """This layer with some regions back at the default."""
        gone = self.regions.keys() & keys
        return replace(self, regions={k: r for k, r in self.regions.items() if k not in gone}) if gone else self

    def changed_since(self, other: Layer) -> set[TileKey]:
        """The regions that are not shared with another version of this layer. No values are read."""
        if self is other:
            return set()
        return {key for key in {*self.regions, *other.regions} if self.regions.get(key) is not other.regions.get(key)}

    def load(self, rect: Rect | None = None) -> dict[Region, Array]:
        """Bring a block's regions into memory. They stay there for as long as the result is kept."""
        regions = (self.regions.get(key) for key in self.grid.regions_in(rect or self.grid.rect))
        return {region: region.read() for region in regions if region}

    def region_overlaps(self, rect: Rect) -> Iterator[tuple[TileKey, Rect, Rect]]:
        """Each region that a block reaches, with its own samples and those that the two share."""
        for key in self.grid.regions_in(rect):
            region_rect = self.grid.region_rect(key)
            yield key, region_rect, rect.clipped(region_rect)
