"""Effects: what one modifier does to one tile of a layer, or to one chunk of plants.

An effect is a value. Where a modifier is worked out again and gives an equal effect, that tile is left alone.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from operator import attrgetter, is_

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect, TileKey
from pyrelago.world.core.layer import LayerKind
from pyrelago.world.modifiers.core.tiles import Tiling
from pyrelago.world.vegetation.plants import CHUNK_M

Combine = Callable[..., Array]
"""Returns a block's new values, given its old ones and then an effect's arrays. It is compared by identity."""


@dataclass(frozen=True, eq=False)
class ComparedByFields:
    """A dataclass whose fields may be arrays, and can be compared all the same."""

    def same_as(self, other: object) -> bool:
        """Return whether another has this type and equal fields."""
        if type(other) is not type(self):
            return False
        fields = _fields_getter(self.__match_args__)
        own, others = fields(self), fields(other)
        return all(map(is_, own, others)) or all(map(_is_same, own, others))


@cache
def _fields_getter(names: tuple[str, ...]) -> Callable[[object], tuple[object, ...]]:
    return attrgetter("__class__", *names)  # with a second name, it gives a tuple


def _is_same(first: object, second: object) -> bool:
    if first is second:
        return True
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        return first.shape == second.shape and first.tobytes() == second.tobytes()
    if type(first) is tuple and type(second) is tuple and first and isinstance(first[0], np.ndarray):
        return len(first) == len(second) and all(map(_is_same, first, second))
    return first == second


class LayerEffect(ComparedByFields, ABC):
    """A change to one tile of a layer, in which each sample's new value depends on its own old value alone."""

    @abstractmethod
    def apply(self, values: Array, rect: Rect) -> None:
        """Change, in place, the values of the tile that has these samples."""


class PlantsEffect(ComparedByFields, ABC):
    """The hiding of some of a chunk's plants. They stay in the base."""

    @abstractmethod
    def hides(self, x: Array, z: Array) -> Array:
        """Return which plants are hidden, given their metres east and south of the island's origin."""


@dataclass(frozen=True)
class Effects:
    """All that one modifier does."""

    layers: Mapping[LayerKind, Mapping[TileKey, LayerEffect]]
    """By the layer's kind and by tile. A kind that no result has is scratch, which later modifiers may read."""
    plants: Mapping[TileKey, PlantsEffect]
    """By chunk."""


NO_EFFECTS = Effects({}, {})


@dataclass(frozen=True, eq=False)
class RasterEffect(LayerEffect):
    """Combines a block of a tile with some arrays of that block's shape."""

    combine: Combine
    block: Rect
    arrays: tuple[Array, ...]

    def apply(self, values: Array, rect: Rect) -> None:
        """Combine the block's values with the arrays."""
        where = self.block.slices_in(rect)
        values[where] = self.combine(values[where], *self.arrays)


def raster_effects(tiling: Tiling, rect: Rect, combine: Combine, *arrays: Array) -> dict[TileKey, LayerEffect]:
    """Cut arrays that cover a block into effects. A tile in which the first array is all 0 gets none."""
    effects: dict[TileKey, LayerEffect] = {}
    for key in tiling.keys_in(rect):
        block = tiling.rect(key).clipped(rect)
        parts = tuple(array[block.slices_in(rect)] for array in arrays)
        if parts[0].any():
            effects[key] = RasterEffect(combine, block, parts)
    return effects


def blend(values: Array, weights: Array, targets: Array | np.floating) -> Array:
    """Move values toward targets by some weights. At 0 and at 1 that is exact."""
    return np.where(weights >= 1, targets, values + weights * (targets - values))


def put(values: Array, where: Array, new: Array) -> Array:
    """Replace the chosen values."""
    return np.where(where, new, values)


@dataclass(frozen=True, eq=False)
class HideByRaster(PlantsEffect):
    """Hides the plants whose nearest sample is set in an array that covers a block."""

    block: Rect
    where: Array
    spacing_m: float

    def hides(self, x: Array, z: Array) -> Array:
        """Return which plants stand on a sample that is set."""
        rows = (z / self.spacing_m + 0.5).astype(np.intp) - self.block.top
        columns = (x / self.spacing_m + 0.5).astype(np.intp) - self.block.left
        found = (rows >= 0) & (rows < self.where.shape[0]) & (columns >= 0) & (columns < self.where.shape[1])
        found[found] = self.where[rows[found], columns[found]]
        return np.asarray(found)


def hiding_effects(tiling: Tiling, rect: Rect, where: Array) -> dict[TileKey, PlantsEffect]:
    """Return the effects that hide the plants on the chosen samples of a block."""
    spacing_m = tiling.grid.spacing_m
    per_chunk = CHUNK_M / spacing_m
    top, left, bottom, right = (max(int((edge - 0.5) // per_chunk), 0) for edge in rect)
    effects: dict[TileKey, PlantsEffect] = {}
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            edges = (int(edge * per_chunk) for edge in (row, column, row + 1, column + 1))
            block = Rect(*edges).grown(2).clipped(rect)
            if not block.is_empty and (part := where[block.slices_in(rect)]).any():
                effects[row, column] = HideByRaster(block, part, spacing_m)
    return effects
