"""An island's flow map: how its hills and buildings bend the wind."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from pyrelago.fire.solver.wind.obstacles import FlowPatch, solve_patches
from pyrelago.fire.solver.wind.potential_flow import FaceConductances, solve_flow
from pyrelago.world.core.arrays import Array, box_blur
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.model.island import Island
from pyrelago.world.model.overview import layer_overview
from pyrelago.world.objects.parts import NO_INDEX, PartTable
from pyrelago.world.scenario.settings import FireSettings
from pyrelago.world.terrain.surface import SEA_LEVEL_M

_MAX_HILL_CELLS = 160
"""The hills' flow is solved on at most this many cells a side."""
_MAX_SQUEEZE = 1.5
"""The air's depth stays within a factor of e to this power of its default."""


def _identity_flow() -> Array:
    return np.array([[[1, 0, 0, 1]]], np.float32)


@dataclass(frozen=True, eq=False)
class FlowMap:
    """For each position on an island, the 2 × 2 matrix that turns the scenario's wind into the wind there.

    A matrix is four numbers: east from east, east from south, south from east, and south from south.
    """

    hills: Array = field(default_factory=_identity_flow)
    step: int = 1
    """How many of the island's samples lie between two samples of `hills`."""
    patches: tuple[FlowPatch, ...] = ()
    hills_key: object = None
    """The heights and settings that `hills` was solved for."""

    @classmethod
    def from_island(
        cls,
        island: Island,
        parts: PartTable,
        settings: FireSettings,
        old: FlowMap | None = None,
        progress: Progress = no_progress,
    ) -> FlowMap:
        """Solve the flow over an island's hills and round its objects, reusing whatever is unchanged in `old`."""
        old = old or cls()
        hills_key = (island.height, settings.hill_bend, settings.air_depth_m, settings.hill_span_m)
        hills = (old.hills, old.step) if hills_key == old.hills_key else _hill_flow(island.height, settings)
        return cls(*hills, solve_patches(parts, island, old.patches, progress), hills_key)

    @property
    def nbytes(self) -> int:
        """The memory that the map takes."""
        return self.hills.nbytes + sum(patch.flow.nbytes + patch.nearest.nbytes for patch in self.patches)

    def above_roofs(self, rows: Array, columns: Array) -> Array:
        """Return the matrices above the roofs, where only hills bend the wind, at fractional rows and columns."""
        top, bottom, down = self._lerp_lines(rows, 0)
        left, right, across = self._lerp_lines(columns, 1)
        upper, lower = (_lerp(self.hills[row, left], self.hills[row, right], across) for row in (top, bottom))
        return _lerp(upper, lower, down)

    def at(self, rows: Array, columns: Array, fallen: Array | None = None) -> Array:
        """Return the matrices at ground level for scattered samples.

        `fallen` marks the placements that no longer bend the wind.
        """
        matrices = self.above_roofs(rows, columns)
        box = Rect(
            rows.min(initial=2**30), columns.min(initial=2**30), rows.max(initial=0) + 1, columns.max(initial=0) + 1
        )
        for patch in self._patches_in(box):
            rect = patch.rect
            inside = (rect.top <= rows) & (rows < rect.bottom) & (rect.left <= columns) & (columns < rect.right)
            if fallen is not None:
                inside[inside] = ~fallen[patch.buildings[rows[inside] - rect.top, columns[inside] - rect.left]]
            bends = patch.flow[rows[inside] - rect.top, columns[inside] - rect.left]
            matrices[inside] = _matrix_product(bends, matrices[inside])
        return matrices

    def read(self, block: Rect) -> Array:
        """Return the matrices at ground level over a block of samples.

        Where nothing bends the wind the result is one sample, which stands for all.
        """
        matrices = self.read_hills(block)
        if patches := self._patches_in(block):
            matrices = np.broadcast_to(matrices, (*block.shape, 4)).copy()
        for patch in patches:
            shared = patch.rect.clipped(block)
            bends = patch.flow[shared.slices_in(patch.rect)]
            matrices[shared.slices_in(block)] = _matrix_product(bends, matrices[shared.slices_in(block)])
        return matrices

    def read_hills(self, block: Rect) -> Array:
        """Return the matrices over a block as `read` does, but ignoring buildings."""
        if self.hills.size == 4:
            return self.hills
        top, bottom, down = self._lerp_lines(np.arange(block.top, block.bottom), 0)
        left, right, across = self._lerp_lines(np.arange(block.left, block.right), 1)
        lines = self.hills[top[0] : bottom[-1] + 1]  # as `above_roofs`, but each row is interpolated only once
        lines = _lerp(lines[:, left], lines[:, right], across)
        return _lerp(lines[top - top[0]], lines[bottom - top[0]], down[:, None])

    def buildings(self, block: Rect) -> Array:
        """Return the placement that bends the wind at each sample of a block, or NO_INDEX.

        The array is empty if no building bends the wind anywhere in the block.
        """
        patches = self._patches_in(block)
        buildings = np.full(block.shape if patches else (0, 0), NO_INDEX, np.int32)
        for patch in patches:
            shared = patch.rect.clipped(block)
            buildings[shared.slices_in(block)] = patch.buildings[shared.slices_in(patch.rect)]
        return buildings

    def _lerp_lines(self, samples: Array, axis: int) -> tuple[Array, Array, Array]:
        """Return the rows or columns of `hills` on either side of each sample, and the fraction between the two."""
        last = self.hills.shape[axis] - 1
        position = np.clip(samples / self.step, 0, last)
        before = position.astype(np.intp)
        return before, np.minimum(before + 1, last), (position - before).astype(np.float32)[..., None]

    def _patches_in(self, block: Rect) -> list[FlowPatch]:
        return [patch for patch in self.patches if not patch.rect.clipped(block).is_empty]


def blend_painted_wind(matrices: Array, wind: tuple[float, float], painted: Array) -> Array:
    """Return the local wind, east and south: `wind` bent by the matrices, with the painted wind blended over it."""
    flowing = matrices[..., ::2] * wind[0] + matrices[..., 1::2] * wind[1]
    return np.asarray(painted[..., :2] * painted[..., 2:] + flowing * (1 - painted[..., 2:]))


def _lerp(first: Array, second: Array, share: Array) -> Array:
    return np.ascontiguousarray(first + (second - first) * share)


def _matrix_product(outer: Array, inner: Array) -> Array:
    return np.asarray(
        outer[..., [0, 0, 2, 2]] * inner[..., [0, 1, 0, 1]] + outer[..., [1, 1, 3, 3]] * inner[..., [2, 3, 2, 3]]
    )


def _hill_flow(height: Layer, settings: FireSettings) -> tuple[Array, int]:
    """Solve the flow over the hills, and return its matrices and the number of samples between two of them.

    The air is a layer whose top follows the broad lie of the land, so it is thin, and fast, over a ridge. Over the sea
    it has its default depth, so that a level island bends nothing.
    """
    grid = height.grid
    thinning = -(-max(grid.overview_shape) // _MAX_HILL_CELLS)
    ground = layer_overview(height)[::thinning, ::thinning]
    step = thinning * grid.overview_step
    land = ground > SEA_LEVEL_M
    radius = max(round(settings.hill_span_m / 4 / (step * grid.spacing_m)), 1)
    if not (settings.hill_bend and land.any() and np.ptp(ground[land])):
        return _identity_flow(), 1
    total, share = np.moveaxis(box_blur(np.dstack([ground * land, land]), radius, passes=2), -1, 0)
    excess = land * (total / share.clip(1e-6) - ground)
    squeeze = (settings.hill_bend * excess / settings.air_depth_m).clip(-_MAX_SQUEEZE, _MAX_SQUEEZE)
    depth = np.pad(_exp(squeeze), 1, "edge")
    west = (depth[1:-1, 1:] + depth[1:-1, :-1]) / 2
    north = (depth[1:, 1:-1] + depth[:-1, 1:-1]) / 2
    return solve_flow(FaceConductances(west, north)), step


def _exp(values: Array) -> Array:
    """Approximate the exponential by squaring. numpy's own differs in its last bit from processor to processor."""
    power = 1 + values / 64
    for _ in range(6):
        power = power * power
    return np.asarray(power, np.float32)
