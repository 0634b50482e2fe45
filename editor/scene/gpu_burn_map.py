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
    maps: SpreadMaps
    arrival: Layer
    whole_to_s: float = -1.0

    def difference(self, time_s: float) -> float:
        """1 − IoU of the ground that it and the solver have lit by then."""
        ours = self.arrival.read(self.maps.rect) <= time_s
        theirs = self.maps.solved_s <= time_s
        return np.count_nonzero(ours ^ theirs) / max(int(np.count_nonzero(ours | theirs)), 1)
