"""The ramp: an even slope between two places."""

from collections.abc import Callable
from functools import partial

import numpy as np

from pyrelago.world.core.arrays import Array, sample_bilinear
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.region import Region
from pyrelago.world.edits.brushes.paints import lerp
from pyrelago.world.edits.brushes.stroke import Dab, LayerStroke, PaintFunction
from pyrelago.world.model.island import Island
from pyrelago.world.modifiers.core.modifier import Modifier

Position = tuple[float, float]
"""An x and a z, in the world's metres."""


class RampStroke:
    """A straight ramp from where a drag began to where it is now, which is laid afresh as that moves."""

    def __init__(self, start: Position, begin: Callable[[PaintFunction], LayerStroke]) -> None:
        """`begin` starts a stroke on the untouched ground, with a paint function."""
        self.start = self.end = start
        self.heights_m: tuple[float, float] | None = None
        """The heights at the two ends, once it has been laid."""
        self._begin = begin
        self._unpainted = begin(ramp_between(start, start))
        self._laid: LayerStroke | None = None

    def move_to(self, x: float, z: float, pressure: float = 1.0) -> None:
        """Move the ramp's end. A pen's pressure does not count."""
        self.end = x, z
        self._laid = None

    def lift(self) -> None:
        """Leave the ramp where it is."""

    def apply_to(self, island: Island) -> Island:
        """Return the island with the ramp, or as it is while the ramp has no length."""
        if self.start == self.end:
            return island
        if self._laid is None:
            self._laid = self._begin(ramp_between(self.start, self.end))
            self._laid.move_to(*self.start)
            self._laid.move_to(*self.end)
            self._laid.lift()
            before = self._laid.target.ground
            self.heights_m = ground_height_m(before, self.start), ground_height_m(before, self.end)
        return self._laid.apply_to(island)

    def rect_needed(self, x: float, z: float) -> Rect:
        """Return the block of samples that a ramp to a position would read."""
        ends = np.array([self._unpainted.rect_needed(*self.start), self._unpainted.rect_needed(x, z)])
        return Rect(*ends[:, :2].min(axis=0).tolist(), *ends[:, 2:].max(axis=0).tolist())

    def regions_needed(self, rect: Rect) -> list[Region]:
        """Return the regions that a ramp in a block would read."""
        return self._unpainted.regions_needed(rect)

    def hidden_by(self, before: Island, after: Island) -> Modifier | None:
        """Return a modifier that hides part of a ramp on the base."""
        return self._laid.hidden_by(before, after) if self._laid else None


def ramp_between(start: Position, end: Position, heights_m: tuple[float, float] | None = None) -> PaintFunction:
    """Return the paint function of a ramp between two heights, which are by default those of the ground at its ends."""
    return partial(_ramp_height, start, end, heights_m)


def ground_height_m(heights: Layer, position: Position) -> float:
    """Return a layer's height at a position, or at the nearest point of the island."""
    row, column = np.clip(heights.grid.row_column(*position), 0, np.subtract(heights.grid.shape, 1))
    top, left = int(row), int(column)
    return float(sample_bilinear(heights.read(Rect(top, left, top + 2, left + 2)), row - top, column - left))


def _ramp_height(
    start: Position, end: Position, heights_m: tuple[float, float] | None, before: Layer, dab: Dab
) -> Array:
    """Blend the ground toward the ramp, which is level across its width and past its ends."""
    start_m, end_m = heights_m or (ground_height_m(before, start), ground_height_m(before, end))
    first_row, first_column = before.grid.row_column(*start)
    down, across = np.subtract(before.grid.row_column(*end), (first_row, first_column))
    rows, columns = np.ogrid[dab.rect.slices]
    along = ((rows - first_row) * down + (columns - first_column) * across) / max(down * down + across * across, 1e-9)
    ramp = (start_m + (end_m - start_m) * along.clip(0, 1)).astype(np.float32)
    return lerp(before.read(dab.rect), ramp, dab.coverage)
