"""The burn map that the GPU spreads, and the pieces in which it is read back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyrelago.fire.presentation.drawing.spread_maps import SpreadMaps
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.layer import Layer


class SpreadReadback(NamedTuple):
    """One part of the GPU's arrival times."""

    maps: SpreadMaps
    rect: Rect
    """Within the maps."""
    times_s: Array
    whole_to_s: float
    """With this part, all of the map has been read as it was at this time or later."""


@dataclass(frozen=True, eq=False)
class GpuBurnMap:
    """The arrival times that have been read back from the GPU, complete up to `whole_to_s`."""

    maps: SpreadMaps
    arrival: Layer
    whole_to_s: float = -1.0

    def difference(self, time_s: float) -> float:
        """Return 1 − IoU of the ground that the GPU and the solver have lit by a time."""
        by_gpu = self.arrival.read(self.maps.rect) <= time_s
        by_solver = self.maps.solved_s <= time_s
        return np.count_nonzero(by_gpu ^ by_solver) / max(int(np.count_nonzero(by_gpu | by_solver)), 1)
