"""The preview in which the ground's fire is spread on the GPU, and read back part by part as the burn map."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from psygnal import Signal

from pyrelago.fire.presentation.drawing.spread_maps import SpreadMaps
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.result import Burn
from pyrelago.fire.solver.wind.flow_map import FlowMap
from pyrelago.streaming.background_value import BackgroundValue
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.layer import Layer

Solved = tuple[Burn, FireConditions, FlowMap]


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


class GpuSpread:
    changed = Signal()

    def __init__(self, workers: WorkerPool) -> None:
        self.on = False
        self.burn_map: GpuBurnMap | None = None
        self._solved: Solved | None = None
        self._maps: BackgroundValue[SpreadMaps] = BackgroundValue(workers)
        self._maps.changed.connect(self._begin)

    def toggle(self) -> None:
        self.on = not self.on
        self.follow(self._solved)
        self.changed.emit()

    def follow(self, solved: Solved | None) -> None:
        """It waits until the solver has finished, since it takes all its seeds."""
        self._solved = solved
        if self.on and solved and solved[0].solved_to_s == np.inf and solved[0].events.seeds.size:
            self._maps.request(solved[0].events, lambda old, progress: SpreadMaps.build(*solved))
        else:
            self._maps.set(None, None)
            self.burn_map = None

    def status_text(self, time_s: float) -> str:
        if not (spreading := self.burn_map):
            return "Waiting for the solver's seeds." * self.on
        if spreading.whole_to_s < time_s:
            return f"Catching up with the playhead: {max(spreading.whole_to_s, 0) / max(time_s, 1):.0%}"
        rows, columns = np.multiply(spreading.maps.rect.shape, spreading.arrival.grid.spacing_m)
        told = f"Over {columns:,.0f} × {rows:,.0f} m, it differs from the solver by {spreading.difference(time_s):.1%}."
        return told + " Fire beyond that is the solver's." * bool(spreading.maps.solved_outside.regions)

    def receive(self, part: SpreadReadback) -> None:
        if self.burn_map and self.burn_map.maps is part.maps:
            top = part.maps.rect.top + part.rect.top
            left = part.maps.rect.left + part.rect.left
            arrival = self.burn_map.arrival.write(part.times_s, top, left)
            self.burn_map = replace(self.burn_map, arrival=arrival, whole_to_s=part.whole_to_s)
            self.changed.emit()

    def _begin(self) -> None:
        if maps := self._maps.value:
            self.burn_map = GpuBurnMap(maps, maps.solved_outside)
            self.changed.emit()
