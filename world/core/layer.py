"""`Layer`: one value for each sample of an island, as a sparse and immutable set of regions."""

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
"""Returns approximate values at rows and columns whose region is not in memory, so that no file is read."""


@dataclass(frozen=True)
class LayerKind:
    """The name, data type and default value of a layer. A region that is `default` throughout is not kept."""

    name: str
    dtype: np.dtype
    default: float
    channels: tuple[int, ...] = ()

    def __hash__(self) -> int:
        return hash(self.name)  # kinds are keys in inner loops, and a data type is slow to hash

    def blank(self, shape: tuple[int, ...]) -> Array:
        """Return a new array of this shape, filled with the default value."""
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
    """Return the kind of layer with this name, or raise `InputError`."""
    if name not in LAYER_KINDS:
        raise InputError(f"There is no layer called {name!r}. The layers are {', '.join(LAYER_KINDS)}.")
    return LAYER_KINDS[name]


@dataclass(frozen=True, eq=False)
class Layer:
    """An immutable raster over an island, such as its heights, stored as regions.

    An edit returns a new layer that shares every untouched region, so snapshots and undo cost only what changed.
    """

    kind: LayerKind
    grid: Grid
    regions: Mapping[TileKey, Region] = field(default_factory=dict)

    def read(self, rect: Rect | None = None) -> Array:
        """Return a copy of a block, or of the whole layer. Where the block overhangs the island, the edge repeats."""
        rect = rect or self.grid.rect
        inside = rect.clipped(self.grid.rect)
        values = np.empty((*inside.shape, *self.kind.channels), self.kind.dtype)
        for key, region_rect, overlap in self.region_overlaps(inside):
            region = self.regions.get(key)
            values[overlap.slices_in(inside)] = (
                region.read()[overlap.slices_in(region_rect)] if region else self.kind.default
            )
        if inside == rect:
            return values
        rows = (inside.top - rect.top, rect.bottom - inside.bottom)
        columns = (inside.left - rect.left, rect.right - inside.right)
        return np.pad(values, [rows, columns] + [(0, 0)] * len(self.kind.channels), mode="edge")

    def view(self, rect: Rect) -> Array:
        """Return a block as a read-only array.

        Unlike `read`, this copies neither a whole region nor a block that is all default.
        """
        keys = self.grid.regions_in(rect)
        if rect == rect.clipped(self.grid.rect) and not any(key in self.regions for key in keys):
            return _shared_blank(self.kind, rect.shape)
        return read_only(self.regions[keys[0]].read() if rect == self.grid.region_rect(keys[0]) else self.read(rect))

    def write(self, values: Array, top: int = 0, left: int = 0) -> Layer:
        """Return the layer with a block replaced, or the same object if that changes nothing."""
        rect = Rect(top, left, top + values.shape[0], left + values.shape[1])

        def blocks() -> Iterator[tuple[TileKey, Array]]:
            for key, region_rect, overlap in self.region_overlaps(rect):
                block = self.kind.blank(overlap.shape) if overlap == region_rect else self.read(region_rect)
                block[overlap.slices_in(region_rect)] = values[overlap.slices_in(rect)]
                yield key, block

        return self.with_regions(blocks())

    def write_samples(self, rows: Array, columns: Array, values: Array) -> Layer:
        """Return the layer with scattered samples replaced."""
        side = self.grid.region_side
        region_columns = self.grid.region_counts[1]
        region_ids = rows // side * region_columns + columns // side

        def blocks() -> Iterator[tuple[TileKey, Array]]:
            for region_id in np.unique(region_ids).tolist():
                key = divmod(region_id, region_columns)
                block = self.read(self.grid.region_rect(key))
                in_region = region_ids == region_id
                cells = rows[in_region] % side, columns[in_region] % side
                if (block[cells] != values[in_region]).any():
                    block[cells] = values[in_region]
                    yield key, block

        return self.with_regions(blocks())

    def with_regions(self, blocks: Iterable[tuple[TileKey, Array]]) -> Layer:
        """Return the layer with whole regions replaced by these arrays, which it takes over."""
        regions = dict(self.regions)
        for key, block in blocks:
            # Every 16th row is compared first, which settles most blocks cheaply.
            if (block[::16] == self.kind.default).all() and (block == self.kind.default).all():
                regions.pop(key, None)
            elif key not in regions or not regions[key].matches(block):
                regions[key] = Region.from_array(block)
        return self if regions == self.regions else replace(self, regions=regions)

    def at(self, rows: Array, columns: Array, fallback: SampleFallback | None = None) -> Array:
        """Return the values at scattered samples. An index off the island takes the nearest edge.

        With a `fallback` no file is read: the fallback answers for the regions that are not in memory.
        """
        rows = np.clip(rows, 0, self.grid.rows - 1)
        columns = np.clip(columns, 0, self.grid.columns - 1)
        side = self.grid.region_side
        values = self.kind.blank(rows.shape)
        region_columns = self.grid.region_counts[1]
        region_ids = rows // side * region_columns + columns // side
        for region_id in np.flatnonzero(np.bincount(region_ids.ravel())).tolist():
            if region := self.regions.get(divmod(region_id, region_columns)):
                in_region = region_ids == region_id
                block = region.peek() if fallback else region.read()
                if block is not None:
                    values[in_region] = block[rows[in_region] % side, columns[in_region] % side]
                elif fallback:
                    values[in_region] = fallback(rows[in_region], columns[in_region])
        return values

    def value(self, row: int, column: int, fallback: SampleFallback | None = None) -> Array:
        """Return the value at one sample, as `at` does for many."""
        side = self.grid.region_side
        region = self.regions.get((row // side, column // side)) if self.grid.rect.contains(row, column) else None
        if region and (block := region.peek()) is not None:
            return np.asarray(block[row % side, column % side])
        return np.asarray(self.at(np.array([row]), np.array([column]), fallback)[0])

    def without_regions(self, keys: Iterable[TileKey]) -> Layer:
        """Return the layer with some regions reset to the default value."""
        removed = self.regions.keys() & keys
        if not removed:
            return self
        return replace(self, regions={key: region for key, region in self.regions.items() if key not in removed})

    def changed_since(self, other: Layer) -> set[TileKey]:
        """Return the keys of the regions that differ from another version of this layer. No values are read."""
        if self is other:
            return set()
        return {key for key in {*self.regions, *other.regions} if self.regions.get(key) is not other.regions.get(key)}

    def load(self, rect: Rect | None = None) -> dict[Region, Array]:
        """Bring a block's regions into memory. They stay there for as long as the result is kept."""
        regions = (self.regions.get(key) for key in self.grid.regions_in(rect or self.grid.rect))
        return {region: region.read() for region in regions if region}

    def region_overlaps(self, rect: Rect) -> Iterator[tuple[TileKey, Rect, Rect]]:
        """Yield each region that a block overlaps: its key, its own rectangle, and the rectangle of the overlap."""
        for key in self.grid.regions_in(rect):
            region_rect = self.grid.region_rect(key)
            yield key, region_rect, rect.clipped(region_rect)
