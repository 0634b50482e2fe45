"""A linked game's fire, assembled from its updates into a result like the solver's."""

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

_NEVER_S = 1e7
"""The time that means "never" in the link's protocol."""
_OBJECT_TIME_FIELDS = "caught_s", "vented_s", "spent_s", "out_s", "fell_s"
_MAX_PENDING_UPDATES = 16
_MAX_BLASTS = 10_000


class FireUpdate(NamedTuple):
    """New arrival times, object times and blasts on one island. A time at or past `_NEVER_S` is never."""

    island_id: str
    grid: Grid
    cells: Array
    """The indices of the samples that `times_s` is for, counted row by row."""
    block: tuple[int, int, int] | None
    """In place of `cells`: a block's top, left and width. What lies off the island is ignored."""
    times_s: Array
    objects: tuple[str, ...]
    object_times_s: Array
    """A row of `_OBJECT_TIME_FIELDS` for each of the `objects`."""
    blasts: Array
    """Rows of a time, x and z from the island's origin, and a radius."""


class GameFire:
    """Keeps a `SolvedFire` up to date from a linked game's fire updates, on a worker."""

    changed = Signal()

    def __init__(self, workers: WorkerPool) -> None:
        self._latest: BackgroundValue[SolvedFire] = BackgroundValue(workers)
        self._latest.changed.connect(self.changed.emit)
        self._conditions: FireConditions | None = None
        self.clear()

    @property
    def fire(self) -> SolvedFire | None:
        """The latest fire that has been assembled, if any."""
        return self._latest.value

    @property
    def is_behind(self) -> bool:
        """Whether so many updates are queued that no more should be added yet."""
        return len(self._assembler.pending) >= _MAX_PENDING_UPDATES

    def clear(self) -> None:
        """Forget everything that the game has reported."""
        self._assembler = _FireAssembler()
        self._update_count = 0
        self._time_s = 0.0
        self._latest.set(None, None)
        self._request_fire()

    def receive(self, update: FireUpdate, time_s: float) -> None:
        """Queue an update that was reported at this time of the game's."""
        self._assembler.pending.append(update)
        self._update_count += 1
        self._time_s = time_s
        self._request_fire()

    def update(self, conditions: FireConditions | None) -> None:
        """Set the conditions of the current island, for which the fire is assembled."""
        if not (conditions and self._conditions and conditions.same_fire(self._conditions)):
            self._conditions = conditions
            self._request_fire()

    def _request_fire(self) -> None:
        assembler = self._assembler
        conditions = self._conditions
        time_s = self._time_s
        if conditions:
            self._latest.request(
                (conditions, self._update_count), lambda old, progress: assembler.fire(conditions, time_s)
            )


class _FireAssembler:
    """Accumulates the updates, on the worker. The main thread only adds to `pending`."""

    def __init__(self) -> None:
        self.pending = deque[FireUpdate]()
        self._arrivals = dict[str, Layer]()
        self._blasts = dict[str, Array]()
        self._object_times: dict[str, dict[str, Array]] = {}
        self._indices: tuple[PartTable | None, dict[str, int]] = None, {}
        self._counter = AreaCounter()
        self._flow = FlowMap()

    def fire(self, conditions: FireConditions, time_s: float) -> SolvedFire:
        """Apply the pending updates, and return the fire of the conditions' island."""
        load_kernels()
        for _ in range(len(self.pending)):
            self._apply(self.pending.popleft())
        island = conditions.island
        parts = conditions.parts
        arrival = self._arrival_on(island.id, island.grid)
        burn_states = self._burn_states(island.id, parts)
        no_indices = np.zeros(0, np.intp)
        seeds = _seeds(self._blasts.get(island.id), island)
        events = FireEvents(
            parts, burn_states, seeds, no_indices, Layer(SEED_INDEX, island.grid), conditions.params, math.inf
        )
        burn = Burn(arrival, time_s, events)
        if not conditions.is_calm:
            self._flow = FlowMap.from_island(island, parts, conditions.settings, self._flow)
        return SolvedFire(burn, self._counter.count(burn, conditions), self._flow, conditions)

    def _arrival_on(self, island_id: str, grid: Grid) -> Layer:
        """Return an island's arrival times so far, or a blank layer if its grid has changed."""
        arrival = self._arrivals.get(island_id)
        return arrival if arrival and arrival.grid == grid else Layer(ARRIVAL, grid)

    def _apply(self, update: FireUpdate) -> None:
        island_id = update.island_id
        arrival = self._arrival_on(island_id, update.grid)
        times_s = np.where(update.times_s < _NEVER_S, update.times_s, np.inf).astype(np.float32)
        top, left, width = update.block or (0, 0, update.grid.columns)
        rows, columns = np.divmod(np.arange(len(times_s)) if update.block else update.cells.astype(np.intp), width)
        rows = rows + top
        columns = columns + left
        inside = (rows >= 0) & (rows < update.grid.rows) & (columns >= 0) & (columns < update.grid.columns)
        self._arrivals[island_id] = arrival.write_samples(rows[inside], columns[inside], times_s[inside])
        blasts = np.vstack([self._blasts.get(island_id, update.blasts[:0]), update.blasts])
        self._blasts[island_id] = blasts[-_MAX_BLASTS:]
        object_times = self._object_times.setdefault(island_id, {})
        if len(object_times) < 2 * MAX_ISLAND_OBJECTS:
            reported_s = np.where(update.object_times_s < _NEVER_S, update.object_times_s, np.inf)
            object_times.update(zip(update.objects, reported_s, strict=True))

    def _burn_states(self, island_id: str, parts: PartTable) -> Array:
        if self._indices[0] is not parts:
            self._indices = parts, {parts.id(index): index for index in range(len(parts))}
        times_s = np.full((len(parts), len(_OBJECT_TIME_FIELDS)), np.inf)
        indices = self._indices[1]
        for id, reported_s in self._object_times.get(island_id, {}).items():
            if id in indices:
                times_s[indices[id]] = reported_s
        burn_states = np.zeros(len(parts), BURN_STATE)
        for name, column in zip(_OBJECT_TIME_FIELDS, times_s.T, strict=True):
            burn_states[name] = column
        burn_states["fell_s"][parts.objects["unsupported"]] = -np.inf
        burn_states["room"] = NO_INDEX
        return burn_states


def _seeds(blasts: Array | None, island: Island) -> Array:
    """Return one seed for all of the fire, since the game does not say what lit what, and one for each blast."""
    if blasts is None:
        return np.zeros(0, SEED)
    seeds = np.zeros(1 + len(blasts), SEED)
    blast_seeds = seeds[1:]
    blast_seeds["kind"] = BLAST
    blast_seeds["time_s"], blast_seeds["shape"]["x"], blast_seeds["shape"]["z"], blast_seeds["objects_m"] = blasts.T
    blast_seeds["floor_m"] = heights_at(island, blast_seeds["shape"]["x"], blast_seeds["shape"]["z"])
    return seeds
