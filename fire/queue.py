"""The kernels' state as Python sees it: their arrays, room for those to grow, and checkpoints to go back to."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pyrelago.fire.field import Field
from pyrelago.fire.kernels import ticks
from pyrelago.fire.kernels.state import END, ENTRY, IDLE, NEEDS_GROUND, REVISION, ROOM, SEED, Land, Spread, Town
from pyrelago.fire.spots import water_of
from pyrelago.world.arrays import Array

_FIRST_SIZE = 4096
_MAX_CHECKPOINTS = 32
_VISITS_AN_OBJECT = 16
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


class Queue:
    """Going back to a checkpoint restores the state exactly, so what follows is byte for byte a fresh solve."""

    def __init__(self, field: Field, town: Town, last: Queue | None = None) -> None:
        """It starts with as much room as the `last` one came to need."""
        self._field, self.town = field, town
        self._state = field.start.copy()
        self._state["heads"] = self._state["free"] = END
        self._entries, self._revisions = np.zeros(0, ENTRY), np.zeros(_FIRST_SIZE, REVISION)
        self._seeds: Array = np.zeros(len(last._seeds) if last else 16, SEED)
        self._caught = np.zeros(_FIRST_SIZE, np.int64)
        self._checkpoints: list[_Checkpoint] = []
        self.work = 0
        """The visits that it took to get here."""

    @property
    def tick(self) -> int:
        """The clock: all that is due in an earlier tick has been done."""
        return int(self._state["tick"][0])

    @property
    def empty(self) -> bool:
        front = self._state[0]
        return not (front["waiting"] or front["active"] or front["sown"] < front["seeds"])

    @property
    def seeds(self) -> Array:
        """They are only ever added to, so this view stays as it is."""
        return self._seeds[: self._state["seeds"][0]]

    @property
    def nbytes(self) -> int:
        saved = sum(array.nbytes for one in self._checkpoints for array in one.town)
        return self.seeds.nbytes + sum(array.nbytes for array in self.town) + saved

    def waiting(self) -> Array:
        """The indices of the cells in the queue."""
        queued = self._entries.compress(self._entries["due"] >= self.tick)
        cells: Array = queued["cell"]
        return cells.compress(self._field.flat["due"][cells] == queued["due"])

    def add_seed(self, seed: Array) -> None:
        self._state["seeds_wanted"] = self._state["seeds"] + 1
        self._make_room()
        self._seeds[len(self.seeds)] = seed
        self._state["seeds"] += 1

    def skip_to(self, tick: int) -> None:
        assert self.empty
        self._state["tick"] = tick

    def run(self, stop_tick: int, max_visits: int) -> float:
        """Go on up to a stop, or until that much work is done. Returns the earliest time that was written."""
        state, field, conditions = self._state, self._field, self._field.conditions
        water = water_of(conditions.water, field.grid)
        state["earliest_s"], state["visits"] = np.inf, 0
        state["guarded"] = conditions.guarded
        while True:
            state["throwers"] = bool(field.sited)
            spread = Spread(state[0], field.flat, self._entries, self._revisions, self._seeds, water)
            sites, stands, heights, bends = field.flat_maps
            land = Land(
                sites, stands, heights, bends, self.town.falls_left, conditions.fuels, field.touched, self._caught
            )
            status = ticks.run(spread, land, self.town, conditions.keys, stop_tick, max_visits)
            if not status:
                break
            if status == NEEDS_GROUND:
                field.discover_around(int(state["stuck_at"][0]))
            else:
                self._make_room()
        self.work += int(state["visits"][0])
        return float(state["earliest_s"][0])

    def checkpoint(self) -> None:
        last = self._checkpoints[-1] if self._checkpoints else None
        if last and (last.tick == self.tick or self.work - last.work < _VISITS_AN_OBJECT * len(self.town.fates)):
            return
        if len(self._checkpoints) == _MAX_CHECKPOINTS:
            del self._checkpoints[1::2]
        self._state["checkpoint_s"] = self.tick * self._field.conditions.settings.tick_s
        waiting, town = self.waiting(), tuple(array.copy() for array in self._changing())
        copies = self._state.copy(), self._entries.copy(), waiting, self._field.flat.take(waiting), town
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
        saved, cells = self._checkpoints[-1], self._field.flat
        revised = self._revisions[saved.state["revised"][0] : self._state["revised"][0]]
        indices, first = np.unique(revised["cell"], return_index=True)
        for name in ("time", "path", "corner", "seed"):
            cells[name][indices] = revised[name][first]
        self._field.touch(indices)
        self._field.forget_from(saved.tick)
        for name in ("time", "path", "corner", "seed", "due"):
            cells[name][saved.waiting] = saved.waiting_cells[name]
        for array, copy in zip(self._changing(), saved.town, strict=True):
            array[:] = copy
        self._state, self._entries, self.work = saved.state.copy(), saved.entries.copy(), saved.work
        self._seeds = self.seeds.copy()

    def _changing(self) -> tuple[Array, ...]:
        """As bytes, which are copied far sooner than records."""
        town = self.town
        return tuple(array.view(np.uint8) for array in (town.fates, town.rooms, town.active, town.falls_left))

    def _make_room(self) -> None:
        state = self._state[0]
        self._revisions = _with_room(self._revisions, state["revised"] + ROOM)
        self._seeds = _with_room(self._seeds, state["seeds_wanted"])
        self._caught = _with_room(self._caught, state["caught"] + 1)
        if state["spare"] < ROOM:
            size = len(self._entries)
            more = np.zeros(max(size, _FIRST_SIZE), ENTRY)
            more["due"] = IDLE
            more["next"] = np.arange(size + 1, size + len(more) + 1)
            more["next"][-1], state["free"] = state["free"], size
            state["spare"] += len(more)
            self._entries = np.concatenate([self._entries, more])


def _with_room(array: Array, count: int) -> Array:
    if count <= len(array):
        return array
    larger = np.zeros(2 * count, array.dtype)
    larger.view(np.uint8)[: array.nbytes] = array.view(np.uint8)  # as bytes, records are copied far sooner
    return larger
