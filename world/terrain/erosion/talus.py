"""`Talus`: loose material that slides over one grid, sweep after sweep."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.terrain.erosion.bands import BandRunner
from pyrelago.world.terrain.erosion.pyramid import RIM, Scale
from pyrelago.world.terrain.erosion.slide_kernels import find_mobility, slide


class Talus:
    """Loose material on firm ground. None is lost, except over the grid's edge or above the ceiling."""

    def __init__(
        self, runner: BandRunner, scale: Scale, ground_m: Array, loose_m: Array, ceiling_m: Array, repose: Array
    ) -> None:
        """`repose` is the slope at which the material rests, over the grid and its rim."""
        self._runner = runner
        self._scale = scale
        cell_m = np.float32(scale.cell_m)
        self._ground = scale.to_cells(ground_m)
        self._loose = np.pad(loose_m / cell_m, RIM)
        self._height = self._ground + self._loose
        self._ceiling = np.maximum(np.pad(ceiling_m / cell_m, RIM, "edge"), self._ground)
        self._repose = repose
        self._after = self._height.copy()
        self._mobility = np.zeros_like(self._height)
        self._no_weathering = np.zeros_like(self._height)

    @property
    def change_m(self) -> Array:
        """How far the surface is above the firm ground that it began with."""
        return self._scale.to_metres(self._height - self._ground)

    @property
    def loose_m(self) -> Array:
        """The depth of the loose material."""
        return self._scale.to_metres(self._loose)

    def sweep(self, weathering: Array | None = None) -> None:
        """Let the material slide by one cell. `weathering` is how many cells a steep face of rock retreats."""
        run = self._runner.run
        shape = self._height.shape
        weathering = self._no_weathering if weathering is None else weathering
        run(find_mobility, shape, self._height, self._loose, self._repose, weathering, self._mobility)
        run(slide, shape, self._height, self._mobility, self._ceiling, self._loose, self._after)
        self._height, self._after = self._after, self._height
