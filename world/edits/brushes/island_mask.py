"""`IslandMask`: a mask evaluated on an island's samples."""

from copy import copy
from functools import cached_property
from typing import Self

import numpy as np

from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.core.grid import Grid, Rect
from pyrelago.world.core.layer import Layer
from pyrelago.world.model.island import Island
from pyrelago.world.modifiers.core.ground import Ground
from pyrelago.world.terrain.mask import Mask
from pyrelago.world.terrain.palette import Palette, material_index

_FEATHER_DEG = 3.0
_FEATHER_M = 1.0
_FEATHER_SHARE = 0.05


class IslandMask:
    """A mask bound to one island, which says what samples an edit may change.

    It reads the island as it was when the edit began, so a stroke does not change its own mask.
    """

    def __init__(self, mask: Mask, island: Island, palette: Palette) -> None:
        self._mask = mask
        self.island = island
        self._material = None if mask.material is None else material_index(palette, mask.material)

    @cached_property
    def ground(self) -> Ground:
        """The ground that the limits are held against: by default the result, which is what the designer sees."""
        return self.island.result.ground()

    @property
    def has_limits(self) -> bool:
        """Whether the mask can rule out any ground."""
        mask = self._mask
        return self._material is not None or mask.limits_height or mask.limits_slope or bool(mask.erosion_limits)

    @property
    def layers_read(self) -> tuple[Layer, ...]:
        """The layers that `weights` may read."""
        names = ("height", "material", *self._mask.erosion_limits) if self.has_limits else ()
        return tuple(self.ground.layers[name] for name in names)

    def on_ground(self, ground: Ground) -> Self:
        """Return the mask with its limits held against another ground of the same island."""
        other = copy(self)
        other.ground = ground
        return other

    def weights(self, rect: Rect, *, soft: bool = False) -> Array:
        """Return 1 for each allowed sample of a block, and 0 for the rest. If `soft`, fade in from each limit."""
        mask = self._mask
        weights = np.ones(rect.shape, np.float32)
        if self._material is not None:
            weights *= self.ground.material.read(rect) == self._material
        for name, (least, most) in mask.erosion_limits.items():
            layer = self.ground.layers[name]
            # A range that reaches 0 or 1 must not fade out there.
            weights *= _range_weights(layer.read(rect), least or -1, 2 if most == 1 else most, _FEATHER_SHARE * soft)
        if not (mask.limits_height or mask.limits_slope):
            return weights
        padded = self.ground.height.read(rect.grown(1))
        if mask.limits_height:
            weights *= _range_weights(padded[1:-1, 1:-1], mask.lowest_m, mask.highest_m, _FEATHER_M if soft else 0)
        if mask.limits_slope:
            slope_deg = _slope_deg(padded, rect, self.island.grid)
            min_slope_deg = mask.least_slope_deg or -90  # a range that starts at 0 must not fade out on level ground
            weights *= _range_weights(slope_deg, min_slope_deg, mask.most_slope_deg, _FEATHER_DEG if soft else 0)
        return weights


def _slope_deg(padded: Array, rect: Rect, grid: Grid) -> Array:
    """Return the slopes of a block from its heights with a margin of one sample.

    The differences are central, and one-sided at the island's edge.
    """
    rows, columns = np.ogrid[rect.slices]
    east = padded[1:-1, 2:] - padded[1:-1, :-2]
    south = padded[2:, 1:-1] - padded[:-2, 1:-1]
    east *= 1 + np.isin(columns, (0, grid.columns - 1)).astype(np.float32)
    south *= 1 + np.isin(rows, (0, grid.rows - 1)).astype(np.float32)
    return np.asarray(np.degrees(np.arctan(np.sqrt(east * east + south * south) / (2 * grid.spacing_m))))


def _range_weights(values: Array, low: float, high: float, feather: float) -> Array:
    """Return 0 outside a range and 1 inside it, fading in over `feather` from each end."""
    inside = np.minimum(values - np.float32(low), np.float32(high) - values)
    feather = min(feather, (high - low) / 2)
    return smoothstep(0, feather, inside) if feather else inside >= 0
