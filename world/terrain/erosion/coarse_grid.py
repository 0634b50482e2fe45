"""`CoarseGrid`: a working grid whose cells are several samples wide, for eroding more ground than the samples allow."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.terrain.erosion.pyramid import doubled, halved

_STRIP_ROWS = 128
_REACH_CELLS = 2
"""How many cells away a cell's value is still felt when it is interpolated."""


def strips_of(samples: Rect) -> list[Rect]:
    """Cut a block into strips of rows, each small enough to hold in memory."""
    tops = range(samples.top, samples.bottom, _STRIP_ROWS)
    return [samples._replace(top=top, bottom=min(top + _STRIP_ROWS, samples.bottom)) for top in tops]


class CoarseGrid(NamedTuple):
    """Cells of 2 ** `level` samples a side, counted from the island's corner. At level 0 they are the samples."""

    level: int

    @property
    def step(self) -> int:
        """The samples along a cell's side."""
        return 1 << self.level

    def cells_over(self, samples: Rect) -> Rect:
        """Return the block of cells that covers a block of samples."""
        top, left, bottom, right = samples
        return Rect(top // self.step, left // self.step, -(-bottom // self.step), -(-right // self.step))

    def samples_under(self, cells: Rect) -> Rect:
        """Return the samples of a block of cells."""
        return Rect(*(edge * self.step for edge in cells))

    def means(self, read: Callable[[Rect], Array], cells: Rect, progress: Progress = no_progress) -> Array:
        """Return each cell's mean of the values that `read` gives for a block of samples, which is read in strips."""
        strips = track_progress(strips_of(self.samples_under(cells)), "Reading the ground", progress)
        return np.concatenate([halved(read(strip).astype(np.float32), self.level) for strip in strips])

    def cells_felt_in(self, samples: Rect) -> Rect:
        """Return the cells that the interpolated values of a block of samples depend on."""
        return self.cells_over(samples).grown(_REACH_CELLS if self.level else 0)

    def interpolated(self, values: Array, cells: Rect, samples: Rect) -> Array:
        """Return smooth values at a block of samples, from those of some cells that cover it. The sum is kept."""
        near = self.cells_felt_in(samples).clipped(cells)
        fine = doubled(values[near.slices_in(cells)].astype(np.float32), self.level)
        return fine[samples.slices_in(self.samples_under(near))]
