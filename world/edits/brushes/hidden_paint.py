"""Finding the modifier that hides what a stroke did to the base."""

from collections.abc import Mapping

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.layer import FLAMMABILITY, HEIGHT, LayerKind
from pyrelago.world.model.island import Island
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.core.tiles import tiling_of
from pyrelago.world.modifiers.kinds.layers import PaintLayer

_SHOWN_SHARE = 0.25
"""A change of which less than this comes through is hidden."""
_LEAST_MOVE_M = 0.05


def hiding_modifier(
    before: Island, after: Island, kind: LayerKind, covered: Mapping[TileKey, Array]
) -> Modifier | None:
    """Return a modifier that hides part of a stroke on the base, and that could be painted over, or None.

    `covered` is above 0 where the stroke went, by region.
    """
    base = after.base.layer(kind)
    shown = after.layers[kind.name]
    for key in sorted(covered.keys() & shown.changed_since(base)):
        rect = after.grid.region_rect(key)
        overridden = np.abs(shown.read(rect).astype(np.float32) - base.read(rect)) * (covered[key] > 0)
        if kind is HEIGHT:
            moved_m = np.abs(base.read(rect) - before.base.height.read(rect))
            seen_m = np.abs(shown.read(rect) - before.height.read(rect))
            overridden *= (moved_m > _LEAST_MOVE_M) & (seen_m < _SHOWN_SHARE * moved_m)
        if overridden.any():
            row, column = divmod(int(overridden.argmax()), rect.shape[1])
            modifier = _overriding_modifier(after, kind, rect.top + row, rect.left + column)
            if modifier and (kind is not FLAMMABILITY or isinstance(modifier, PaintLayer)):  # water never burns
                return modifier
    return None


def _overriding_modifier(island: Island, kind: LayerKind, row: int, column: int) -> Modifier | None:
    """Return the highest modifier whose value at a sample hardly depends on the value under it."""
    tiling = tiling_of(island.grid)
    tile = tiling.index_of(row), tiling.index_of(column)
    rect = tiling.rect(tile)
    steps = island.result.plan().steps
    for modifier in reversed(island.stack.modifiers):
        if modifier.id in steps and (effect := steps[modifier.id].effects.layers.get(kind, {}).get(tile)):
            low, high = (np.full(rect.shape, value, kind.dtype) for value in (0, 1))
            effect.apply(low, rect)
            effect.apply(high, rect)
            cell = row - rect.top, column - rect.left
            if abs(float(high[cell]) - float(low[cell])) < _SHOWN_SHARE:
                return modifier
    return None
