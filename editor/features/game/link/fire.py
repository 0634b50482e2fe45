"""A linked game's fire, put together from its news as a result like the solver's."""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

import numpy as np
from psygnal import Signal

from pyrelago.editor.scene.scene import SolvedFire
from pyrelago.fire.analysis.area import AreaCounter
from pyrelago.fire.solver.core.records import BLAST, BURN_STATE, SEED
from pyrelago.fire.solver.events import SEED_INDEX, FireEvents
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.kernels.ground_front import MAX_TIME_S
from pyrelago.fire.solver.result import ARRIVAL, Burn
from pyrelago.fire.solver.solve import load_kernels
from pyrelago.fire.solver.wind.flow_map import FlowMap
from pyrelago.streaming.background_value import BackgroundValue
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.limits import MAX_ISLAND_OBJECTS
from pyrelago.world.model.island import Island
from pyrelago.world.objects.parts import NO_INDEX, PartTable
from pyrelago.world.terrain.surface import heights_at

FATE_TIMES = "caught_s", "vented_s", "spent_s", "out_s", "fell_s"
_MOST_WAITING = 16
_MOST_BLASTS = 10_000


class FireUpdate(NamedTuple):
    """Of one island. A time at or past `MAX_TIME_S` is never."""

    island_id: str
    grid: Grid
    cells: Array
    """Samples, counted row by row."""
    block: tuple[int, int, int] | None
    """In their place, a top, a left and a width. What lies off the island is passed over."""
    times_s: Array
    objects: tuple[str, ...]
    fates: Array
    """Their `FATE_TIMES`."""
    blasts: Array
    """Rows of a time, x and z from the island's origin, and a radius."""


class GameFire:
    changed = Signal()

    def __init__(self, workers: WorkerPool) -> None:
        self._latest: BackgroundValue[SolvedFire] = BackgroundValue(workers)
        self._latest.changed.connect(self.changed.emit)
        self._conditions: FireConditions | None = None
        self.clear()

    @property
    def fire(self) -> SolvedFire | None:
        return self._latest.value

    @property
    def is_behind(self) -> bool:
        """If so, more news should wait."""
        return len(self._ledger.waiting) >= _MOST_WAITING

    def clear(self) -> None:
        self._ledger = _Ledger()
        self._heard = 0
        self._time_s = 0.0
        self._latest.set(None, None)
        self._ask()

    def receive(self, news: FireUpdate, time_s: float) -> None:
        self._ledger.waiting.append(news)
        self._heard = self._heard + 1
        self._time_s = time_s
        self._ask()

    def update(self, conditions: FireConditions | None) -> None:
        """Those of the island on show."""
        if not (conditions and self._conditions and conditions.same_fire(self._conditions)):
            self._conditions = conditions
            self._ask()

    def _ask(self) -> None:
        ledger = self._ledger
        conditions = self._conditions
        time_s = self._time_s
        if conditions:
            self._latest.request((conditions, self._heard), lambda old, progress: ledger.fire(conditions, time_s))


class _Ledger:
    """The worker's side. The main thread only adds to `waiting`."""

    def __init__(self) -> None:
        self.waiting = deque[FireUpdate]()
        self._arrivals = dict[str, Layer]()
        self._blasts = dict[str, Array]()
        self._fates: dict[str, dict[str, Array]] = {}
        self._indices: tuple[PartTable | None, dict[str, int]] = None, {}
        self._counter = AreaCounter()
        self._flow = FlowMap()

    def fire(self, conditions: FireConditions, time_s: float) -> SolvedFire:
        load_kernels()
        for _ in range(len(self.waiting)):
            self._enter(self.waiting.popleft())
        island = conditions.island
        parts = conditions.parts
        arrival = self._arrivals.get(island.id)
        arrival = arrival if arrival and arrival.grid == island.grid else Layer(ARRIVAL, island.grid)
        fates = self._fates_of(island.id, parts)
        nothing = np.zeros(0, np.intp)
        seeds = _seeds(self._blasts.get(island.id), island)
        burn = Burn(
            arrival,
            time_s,
            FireEvents(parts, fates, seeds, nothing, Layer(SEED_INDEX, island.grid), conditions.params, math.inf),
        )
        if not conditions.is_calm:
            self._flow = FlowMap.from_island(island, parts, conditions.settings, self._flow)
        return SolvedFire(burn, self._counter.count(burn, conditions), self._flow, conditions)

    def _enter(self, news: FireUpdate) -> None:
        id = news.island_id
        old = self._arrivals.get(news.island_id)
        arrival = old if old and old.grid == news.grid else Layer(ARRIVAL, news.grid)
        times_s = np.where(news.times_s < MAX_TIME_S, news.times_s, np.inf).astype(np.float32)
        top, left, width = news.block or (0, 0, news.grid.columns)
        rows, columns = np.divmod(np.arange(len(times_s)) if news.block else news.cells.astype(np.intp), width)
        rows, columns = rows + top, columns + left
        on = (rows >= 0) & (rows < news.grid.rows) & (columns >= 0) & (columns < news.grid.columns)
        self._arrivals[id] = arrival.write_samples(rows[on], columns[on], times_s[on])
        self._blasts[id] = np.vstack([self._blasts.get(id, news.blasts[:0]), news.blasts])[-_MOST_BLASTS:]
        if len(fates := self._fates.setdefault(id, {})) < 2 * MAX_ISLAND_OBJECTS:
            fates.update(zip(news.objects, np.where(news.fates < MAX_TIME_S, news.fates, np.inf), strict=True))

    def _fates_of(self, island_id: str, parts: PartTable) -> Array:
        if self._indices[0] is not parts:
            self._indices = parts, {parts.id(index): index for index in range(len(parts))}
        times_s = np.full((len(parts), len(FATE_TIMES)), np.inf)
        indices = self._indices[1]
        for id, told in self._fates.get(island_id, {}).items():
            if id in indices:
                times_s[indices[id]] = told
        fates = np.zeros(len(parts), BURN_STATE)
        for name, column in zip(FATE_TIMES, times_s.T, strict=True):
            fates[name] = column
        fates["fell_s"][parts.objects["unsupported"]] = -np.inf
        fates["room"] = NO_INDEX
        return fates


def _seeds(blasts: Array | None, island: Island) -> Array:
    """The game does not say what lit what. One seed stands for all of that, and one follows for each blast."""
    if blasts is None:
        return np.zeros(0, SEED)
    seeds = np.zeros(1 + len(blasts), SEED)
    rest = seeds[1:]
    rest["kind"] = BLAST
    (rest["time_s"], rest["shape"]["x"], rest["shape"]["z"], rest["objects_m"]) = blasts.T
    rest["floor_m"] = heights_at(island, rest["shape"]["x"], rest["shape"]["z"])
    return seeds
