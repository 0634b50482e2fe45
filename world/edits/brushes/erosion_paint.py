"""`ErosionPaint`: the paint function of the hydraulic and thermal sculpting modes."""

from __future__ import annotations

import math
from functools import partial
from itertools import product

import numpy as np

from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.core.grid import Rect, TileKey
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.limits import MAX_HEIGHT_M
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.edits.brushes.height_paints import SculptShape
from pyrelago.world.edits.brushes.stroke import Dab
from pyrelago.world.terrain.erosion.coarse_grid import CoarseGrid
from pyrelago.world.terrain.erosion.settings import ErosionSettings
from pyrelago.world.terrain.erosion.simulation import erode_heights, keep_coast

EROSION_MODES = {"hydraulic": {"hydraulic": 50, "thermal": 0}, "thermal": {"hydraulic": 0, "thermal": 50}}
"""The amounts of erosion that a stroke at full strength gives in each mode."""
_MIN_PITCH_CELLS = 48
_MAX_PITCH_CELLS = 160
_PITCH_GULLIES = 3


class ErosionPaint:
    """Uncovers, under the brush, the ground as it would be if all of it were eroded.

    That ground is worked out where it is needed, in patches on a fixed lattice that fade into each other. So a sample's
    height depends on no dab, and there is no seam. One of these serves one stroke, and keeps its patches.
    """

    def __init__(self, mode: str, shape: SculptShape, seed: int, progress: Progress = no_progress) -> None:
        self._settings = ErosionSettings(
            gully_spacing_m=min(max(shape.scale_m, 4), 1000),
            talus_deg=shape.talus_deg,
            seed=seed % 1_000_000,
            **EROSION_MODES[mode],
        )
        self._progress = progress
        self._changes_m: dict[TileKey, Array] = {}

    def __call__(self, before: Layer, dab: Dab) -> Array:
        """Return the dab's block, eroded as far as the brush covers it."""
        gully = min(self._settings.gully_spacing_m / before.grid.spacing_m, 2 * dab.radius)
        lattice = _PatchLattice(max(2 * dab.radius, _PITCH_GULLIES * gully if self._settings.hydraulic else 0))
        cells = lattice.grid.cells_felt_in(dab.rect)
        change_m = np.zeros(cells.shape, np.float32)
        for key in lattice.keys_in(cells):
            if key not in self._changes_m:
                self._changes_m[key] = self._eroded(before, lattice, key)
            patch = lattice.patch(key)
            overlap = patch.clipped(cells)
            change_m[overlap.slices_in(cells)] += self._changes_m[key][overlap.slices_in(patch)]
        old = before.read(dab.rect)
        change_m = keep_coast(old, lattice.grid.interpolated(change_m, cells, dab.rect))
        return np.asarray((old + dab.coverage * change_m).clip(-MAX_HEIGHT_M, MAX_HEIGHT_M))

    def _eroded(self, ground: Layer, lattice: _PatchLattice, key: TileKey) -> Array:
        """Return one patch's share of the change in height."""
        patch = lattice.patch(key)
        cells = patch.grown(lattice.margin)
        eroded = erode_heights(
            lattice.grid.means(partial(_read_anywhere, ground), cells),
            ground.grid.spacing_m * lattice.grid.step,
            self._settings,
            np.pad(lattice.window, lattice.margin),
            corner=(cells.top, cells.left),
            progress=self._progress,
        )
        return eroded.change_m[patch.slices_in(cells)].copy()


class _PatchLattice:
    """Overlapping squares of a working grid, which is coarser for a large brush so that a patch is never slow."""

    def __init__(self, wanted_pitch_samples: float) -> None:
        level = 0
        while wanted_pitch_samples > _MAX_PITCH_CELLS << level:
            level += 1
        self.grid = CoarseGrid(level)
        self._pitch = max(math.ceil(wanted_pitch_samples / self.grid.step), _MIN_PITCH_CELLS)
        self._overlap = self._pitch // 3
        self.margin = self._pitch // 2
        """The cells round a patch from which water and scree come into it."""

    @property
    def window(self) -> Array:
        """A patch's weights. Those of all the patches add up to 1 everywhere."""
        side = self._pitch + self._overlap
        middles = np.arange(side) + 0.5
        weights = smoothstep(0, self._overlap, np.minimum(middles, side - middles))
        return np.outer(weights, weights)

    def patch(self, key: TileKey) -> Rect:
        """Return the cells of one patch."""
        side = self._pitch + self._overlap
        return Rect(0, 0, side, side).moved(key[0] * self._pitch, key[1] * self._pitch)

    def keys_in(self, cells: Rect) -> list[TileKey]:
        """Return the patches that overlap a block of cells."""
        top, left, bottom, right = cells
        rows = range((top - self._overlap) // self._pitch, (bottom - 1) // self._pitch + 1)
        columns = range((left - self._overlap) // self._pitch, (right - 1) // self._pitch + 1)
        return list(product(rows, columns))


def _read_anywhere(layer: Layer, rect: Rect) -> Array:
    """Return a block that may lie wholly off the island, where the nearest edge repeats."""
    rows, columns = (
        np.arange(part.start, part.stop).clip(0, count - 1)
        for part, count in zip(rect.slices, layer.grid.shape, strict=True)
    )
    inside = Rect(int(rows[0]), int(columns[0]), int(rows[-1]) + 1, int(columns[-1]) + 1)
    return np.asarray(layer.read(inside)[np.ix_(rows - inside.top, columns - inside.left)])
