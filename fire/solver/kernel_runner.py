"""The kernels' state as Python sees it: their arrays, room for those to grow, and checkpoints to go back to."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pyrelago.fire.solver.cell_grid import CellGrid
from pyrelago.fire.solver.core.records import (
    END_OF_LIST,
    MAX_ADDED_PER_VISIT,
    NEEDS_GROUND,
    NOT_QUEUED,
    QUEUE_ENTRY,
    SEED,
    UNDO_ENTRY,
    FrontState,
    GroundState,
    ObjectState,
)
from pyrelago.fire.solver.inputs.ignitions import pack_water
from pyrelago.fire.solver.kernels import ticks
from pyrelago.world.core.arrays import Array

_INITIAL_CAPACITY = 4096
_MAX_CHECKPOINTS = 32
_MIN_VISITS_PER_OBJECT = 16
"""A checkpoint copies every object, so there is at least this much work between two."""


class _Checkpoint(NamedTuple):
    tick: int
    work: int
    state: Array
    entries: Array
    waiting: Array
    """The indices of the cells that were in the queue."""
    waiting_cells: Array
    town: tuple[Array, ...]


class KernelRunner:
    """Going back to a checkpoint restores the state exactly, so what follows is byte for byte a fresh solve."""

    def __init__(self, field: CellGrid, town: ObjectState, last: KernelRunner | None = None) -> None:
        """It starts with as much room as the `last` one came to need."""
        self._field = field
        self.objects = town
        self._state = field.initial_state.copy()
        self._state["heads"] = self._state["free"] = END_OF_LIST
        self._entries = np.zeros(0, QUEUE_ENTRY)
        self._revisions = np.zeros(_INITIAL_CAPACITY, UNDO_ENTRY)
        self._seeds: Array = np.zeros(len(last._seeds) if last else 16, SEED)
        self._caught = np.zeros(_INITIAL_CAPACITY, np.int64)
        self._checkpoints: list[_Checkpoint] = []
        self.work = 0
        """The visits that it took to get here."""

    @property
    def tick(self) -> int:
        """The clock: all that is due in an earlier tick has been done."""
        return int(self._state["tick"][0])

    @property
    def is_idle(self) -> bool:
        front = self._state[0]
        return not (front["waiting"] or front["active"] or front["sown"] < front["seeds"])

    @property
    def seeds(self) -> Array:
        """They are only ever added to, so this view stays as it is."""
        return self._seeds[: self._state["seeds"][0]]

    @property
    def nbytes(self) -> int:
        saved = sum(array.nbytes for one in self._checkpoints for array in one.town)
        return self.seeds.nbytes + sum(array.nbytes for array in self.objects) + saved

    def queued_cells(self) -> Array:
        """The indices of the cells in the queue."""
        queued = self._entries.compress(self._entries["due"] >= self.tick)
        cells: Array = queued["cell"]
        return cells.compress(self._field.flat_cells["due"][cells] == queued["due"])

    def add_seed(self, seed: Array) -> None:
        self._state["seeds_wanted"] = self._state["seeds"] + 1
        self._make_room()
        self._seeds[len(self.seeds)] = seed
        self._state["seeds"] += 1

    def skip_to(self, tick: int) -> None:
        assert self.is_idle
        self._state["tick"] = tick

    def run(self, stop_tick: int, max_visits: int) -> float:
        """Go on up to a stop, or until that much work is done. Returns the earliest time that was written."""
        state = self._state
        field = self._field
        conditions = self._field.conditions
        water = pack_water(conditions.water, field.grid)
        state["earliest_s"] = np.inf
        state["visits"] = 0
        state["guarded"] = conditions.has_barriers
        while True:
            state["throwers"] = bool(field.detailed_blocks)
            spread = FrontState(state[0], field.flat_cells, self._entries, self._revisions, self._seeds, water)
            sites, stands, heights, bends = field.flat_maps
            land = GroundState(
                sites, stands, heights, bends, self.objects.falls_left, conditions.fuels, field.touched, self._caught
            )
            status = ticks.run_ticks(spread, land, self.objects, conditions.wind_keys, stop_tick, max_visits)
            if not status:
                break
            if status == NEEDS_GROUND:
                field.fill_around(int(state["stuck_at"][0]))
            else:
                self._make_room()
        self.work += int(state["visits"][0])
        return float(state["earliest_s"][0])

    def checkpoint(self) -> None:
        last = self._checkpoints[-1] if self._checkpoints else None
        if last and (
            last.tick == self.tick or self.work - last.work < _MIN_VISITS_PER_OBJECT * len(self.objects.burn_states)
        ):
            return
        if len(self._checkpoints) == _MAX_CHECKPOINTS:
            del self._checkpoints[1::2]
        self._state["checkpoint_s"] = self.tick * self._field.conditions.settings.tick_s
        waiting = self.queued_cells()
        town = tuple(array.copy() for array in self._changing())
        copies = self._state.copy(), self._entries.copy(), waiting, self._field.flat_cells.take(waiting), town
        self._checkpoints.append(_Checkpoint(self.tick, self.work, *copies))

    def work_kept(self, tick: float) -> int:
        """How much of the work would stand after `rewind`."""
        return self.work if tick >= self.tick else max(one.work for one in self._checkpoints if one.tick <= tick)

    def rewind(self, tick: float) -> None:
        """Go back to the last checkpoint that is no later than this tick, if the clock has passed it."""
        if tick >= self.tick:
            return
        while self._checkpoints[-1].tick > tick:
            self._checkpoints.pop()
        saved = self._checkpoints[-1]
        cells = self._field.flat_cells
        revised = self._revisions[saved.state["revised"][0] : self._state["revised"][0]]
        indices, first = np.unique(revised["cell"], return_index=True)
        for name in ("time", "path", "corner", "seed"):
            cells[name][indices] = revised[name][first]
        self._field.touch(indices)
        self._field.unburn_from(saved.tick)
        for name in ("time", "path", "corner", "seed", "due"):
            cells[name][saved.waiting] = saved.waiting_cells[name]
        for array, copy in zip(self._changing(), saved.town, strict=True):
            array[:] = copy
        self._state = saved.state.copy()
        self._entries = saved.entries.copy()
        self.work = saved.work
        self._seeds = self.seeds.copy()

    def _changing(self) -> tuple[Array, ...]:
        """As bytes, which are copied far sooner than records."""
        town = self.objects
        return tuple(array.view(np.uint8) for array in (town.burn_states, town.rooms, town.active, town.falls_left))

    def _make_room(self) -> None:
        state = self._state[0]
        self._revisions = _with_capacity(self._revisions, state["revised"] + MAX_ADDED_PER_VISIT)
        self._seeds = _with_capacity(self._seeds, state["seeds_wanted"])
        self._caught = _with_capacity(self._caught, state["caught"] + 1)
        if state["spare"] < MAX_ADDED_PER_VISIT:
            size = len(self._entries)
            more = np.zeros(max(size, _INITIAL_CAPACITY), QUEUE_ENTRY)
            more["due"] = NOT_QUEUED
            more["next"] = np.arange(size + 1, size + len(more) + 1)
            more["next"][-1] = state["free"]
            state["free"] = size
            state["spare"] += len(more)
            self._entries = np.concatenate([self._entries, more])


def _with_capacity(array: Array, count: int) -> Array:
    if count <= len(array):
        return array
    larger = np.zeros(2 * count, array.dtype)
    larger.view(np.uint8)[: array.nbytes] = array.view(np.uint8)  # as bytes, records are copied far sooner
    return larger
