"""A linked game's fire, put together from its news as a result like the solver's."""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

import numpy as np
from psygnal import Signal

from pyrelago.editor.session.scene import Fire
from pyrelago.fire.area import AreaCounter
from pyrelago.fire.burning import warm_up
from pyrelago.fire.conditions import Conditions
from pyrelago.fire.flow import Flow
from pyrelago.fire.kernels.front import LAST_S
from pyrelago.fire.kernels.state import BLAST, FATE, SEED
from pyrelago.fire.result import ARRIVAL, Burn
from pyrelago.fire.story import SOURCE, Story
from pyrelago.streaming.latest import Latest
from pyrelago.streaming.workers import Workers
from pyrelago.world.arrays import Array
from pyrelago.world.grid import Grid
from pyrelago.world.island import Island
from pyrelago.world.layer import Layer
from pyrelago.world.limits import MAX_ISLAND_OBJECTS
from pyrelago.world.parts import NONE, Parts
from pyrelago.world.surface import heights_at

FATE_TIMES = "caught_s", "vented_s", "spent_s", "out_s", "fell_s"
_MOST_WAITING, _MOST_BLASTS = 16, 10_000


class News(NamedTuple):
    """Of one island. A time at or past `LAST_S` is never."""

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

    def __init__(self, workers: Workers) -> None:
        self._latest: Latest[Fire] = Latest(workers)
        self._latest.changed.connect(self.changed.emit)
        self._conditions: Conditions | None = None
        self.clear()

    @property
    def fire(self) -> Fire | None:
        return self._latest.value

    @property
    def is_behind(self) -> bool:
        """If so, more news should wait."""
        return len(self._ledger.waiting) >= _MOST_WAITING

    def clear(self) -> None:
        self._ledger, self._heard, self._time_s = _Ledger(), 0, 0.0
        self._latest.put(None, None)
        self._ask()

    def hear(self, news: News, time_s: float) -> None:
        self._ledger.waiting.append(news)
        self._heard, self._time_s = self._heard + 1, time_s
        self._ask()

    def follow(self, conditions: Conditions | None) -> None:
        """Those of the island on show."""
        if not (conditions and self._conditions and conditions.same_fire(self._conditions)):
            self._conditions = conditions
            self._ask()

    def _ask(self) -> None:
        ledger, conditions, time_s = self._ledger, self._conditions, self._time_s
        if conditions:
            self._latest.ask((conditions, self._heard), lambda old, progress: ledger.fire(conditions, time_s))


class _Ledger:
    """The worker's side. The main thread only adds to `waiting`."""

    def __init__(self) -> None:
        self.waiting = deque[News]()
        self._arrivals, self._blasts = dict[str, Layer](), dict[str, Array]()
        self._fates: dict[str, dict[str, Array]] = {}
        self._indices: tuple[Parts | None, dict[str, int]] = None, {}
        self._counter, self._flow = AreaCounter(), Flow()

    def fire(self, conditions: Conditions, time_s: float) -> Fire:
        warm_up()
        for _ in range(len(self.waiting)):
            self._enter(self.waiting.popleft())
        island, parts = conditions.island, conditions.parts
        arrival = self._arrivals.get(island.id)
        arrival = arrival if arrival and arrival.grid == island.grid else Layer(ARRIVAL, island.grid)
        fates, nothing = self._fates_of(island.id, parts), np.zeros(0, np.intp)
        seeds = _seeds(self._blasts.get(island.id), island)
        burn = Burn(
            arrival, time_s, Story(parts, fates, seeds, nothing, Layer(SOURCE, island.grid), conditions.rules, math.inf)
        )
        if not conditions.calm:
            self._flow = Flow.of(island, parts, conditions.settings, self._flow)
        return Fire(burn, self._counter.count(burn, conditions), self._flow, conditions)

    def _enter(self, news: News) -> None:
        id, old = news.island_id, self._arrivals.get(news.island_id)
        arrival = old if old and old.grid == news.grid else Layer(ARRIVAL, news.grid)
        times_s = np.where(news.times_s < LAST_S, news.times_s, np.inf).astype(np.float32)
        top, left, width = news.block or (0, 0, news.grid.columns)
        rows, columns = np.divmod(np.arange(len(times_s)) if news.block else news.cells.astype(np.intp), width)
        rows, columns = rows + top, columns + left
        on = (rows >= 0) & (rows < news.grid.rows) & (columns >= 0) & (columns < news.grid.columns)
        self._arrivals[id] = arrival.put(rows[on], columns[on], times_s[on])
        self._blasts[id] = np.vstack([self._blasts.get(id, news.blasts[:0]), news.blasts])[-_MOST_BLASTS:]
        if len(fates := self._fates.setdefault(id, {})) < 2 * MAX_ISLAND_OBJECTS:
            fates.update(zip(news.objects, np.where(news.fates < LAST_S, news.fates, np.inf), strict=True))

    def _fates_of(self, island_id: str, parts: Parts) -> Array:
        if self._indices[0] is not parts:
            self._indices = parts, {parts.id(index): index for index in range(len(parts))}
        times_s, indices = np.full((len(parts), len(FATE_TIMES)), np.inf), self._indices[1]
        for id, told in self._fates.get(island_id, {}).items():
            if id in indices:
                times_s[indices[id]] = told
        fates = np.zeros(len(parts), FATE)
        for name, column in zip(FATE_TIMES, times_s.T, strict=True):
            fates[name] = column
        fates["fell_s"][parts.objects["unsupported"]], fates["room"] = -np.inf, NONE
        return fates


def _seeds(blasts: Array | None, island: Island) -> Array:
    """The game does not say what lit what. One seed stands for all of that, and one follows for each blast."""
    if blasts is None:
        return np.zeros(0, SEED)
    seeds = np.zeros(1 + len(blasts), SEED)
    rest = seeds[1:]
    rest["kind"], (rest["time_s"], rest["shape"]["x"], rest["shape"]["z"], rest["objects_m"]) = BLAST, blasts.T
    rest["floor_m"] = heights_at(island, rest["shape"]["x"], rest["shape"]["z"])
    return seeds
