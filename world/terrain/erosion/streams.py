"""`Streams`: rain that runs over one grid, round after round, and cuts gullies into it."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.terrain.erosion.bands import BandRunner
from pyrelago.world.terrain.erosion.pyramid import RIM, Scale, slopes_of
from pyrelago.world.terrain.erosion.stream_kernels import NO_OUTLET, choose_outlets, find_inlets, outlet_salt, run_water

_BEND = 1.1
_BEND_CELLS = 5
_SOFTNESS = 0.4
"""How far the rock's softness varies about 1."""
_SOFTNESS_CELLS = 16
_BUMP_CELLS = 7
_MAX_BUMP_SLOPE = 2.5
_CREEP = 0.07
"""How much of a fresh cut spreads to each neighbour. It makes a gully wider than a cell, and so hides the grid."""
_ROUNDS_PER_CREEP = 4
_LOWEST_BITS = [max((byte & -byte).bit_length() - 1, 0) for byte in range(256)]


class Streams:
    """The running water on one grid. All that it cuts is either in a pit that it has filled, or in `dropped_m`."""

    def __init__(self, runner: BandRunner, scale: Scale, before_m: Array) -> None:
        """`before_m` is the ground before any erosion."""
        self._runner = runner
        self._scale = scale
        self._before = scale.to_cells(before_m)
        shape = self._before.shape
        self._height = self._before
        self._bend = [scale.noise(_BEND_CELLS, stream) * np.float32(_BEND) for stream in (0, 1)]
        self._softness = 1 + scale.noise(_SOFTNESS_CELLS, 2) * np.float32(_SOFTNESS)
        self._outlets = np.full(shape, NO_OUTLET, np.uint8)
        self._inlets = np.zeros(shape, np.uint8)
        self._slopes = np.zeros(shape, np.float32)
        self._water = np.zeros((*shape, 2), np.float32)
        self._dropped = np.zeros(shape, np.float32)
        self._steps = np.array([-1, -1, -1, 0, 0, 1, 1, 1]) * shape[1] + np.array([-1, 0, 1, -1, 1, -1, 0, 1])
        self._first_inlet_steps = self._steps[_LOWEST_BITS]
        self._at_last_creep = self._height
        self._round = 0

    @property
    def change_m(self) -> Array:
        """How far the ground has risen since before any erosion. It is exactly 0 where nothing has happened."""
        return self._scale.to_metres(self._height - self._before)

    @property
    def dropped_m(self) -> Array:
        """The depth of the load that water has dropped on each cell, which is not yet part of the ground."""
        return self._scale.to_metres(self._dropped)

    @property
    def upstream_cells(self) -> Array:
        """How many other cells drained through each in the last round."""
        return np.asarray(self._water[RIM:-RIM, RIM:-RIM, 0] - 1)

    def start_from(self, change_m: Array, bumps: float = 0.0) -> None:
        """Take the ground with a change so far. `bumps`, in cells on a slope of 45°, give gullies a start."""
        self._height = self._before + np.pad(change_m / np.float32(self._scale.cell_m), RIM, "edge")
        if bumps:
            size = np.minimum(slopes_of(self._height), self._height.clip(0, _MAX_BUMP_SLOPE))
            self._height += np.float32(bumps) * size * self._scale.noise(_BUMP_CELLS, 3)
        self._at_last_creep = self._height.copy()

    def rain(self, rate: float) -> None:
        """Run one round. `rate` is the share of its drop to the next cell that the largest stream cuts."""
        run = self._runner.run
        shape = self._height.shape
        self._round += 1
        salt = outlet_salt(self._scale.seed * 101 + self._round, self._scale.rect.top, self._scale.rect.left)
        run(choose_outlets, shape, self._height, *self._bend, salt, self._outlets, self._slopes)
        for rim in (np.s_[1], np.s_[-2], np.s_[:, 1], np.s_[:, -2]):
            self._outlets[rim] = NO_OUTLET
            self._slopes[rim] = 0
        run(find_inlets, shape, self._outlets, self._inlets)
        grids = (self._outlets, self._inlets, self._slopes, self._softness, self._before, self._height)
        run(
            run_water,
            shape,
            shape[1],
            float(rate),
            self._steps,
            self._first_inlet_steps,
            *(grid.reshape(-1) for grid in grids),
            self._water.reshape(-1, 2),
            self._dropped.reshape(-1),
        )
        if self._round % _ROUNDS_PER_CREEP == 0:
            self._creep()

    def _creep(self) -> None:
        fresh = (self._height - self._at_last_creep) * np.float32(_CREEP)
        around = fresh[:-2, 1:-1] + fresh[2:, 1:-1] + fresh[1:-1, :-2] + fresh[1:-1, 2:]
        self._height[1:-1, 1:-1] += around - 4 * fresh[1:-1, 1:-1]
        self._at_last_creep = self._height.copy()
