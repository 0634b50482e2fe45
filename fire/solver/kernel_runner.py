"""The Python side of the kernels' main loop: it owns their growing arrays, and keeps checkpoints to rewind to."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pyrelago.fire.solver.cell_grid import CellGrid
from pyrelago.fire.solver.core.records import (
    DONE,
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
"""A checkpoint copies every object, so at least this many visits per object pass between two checkpoints."""


class _Checkpoint(NamedTuple):
    """A copy of the solver's state at the start of a tick."""

    tick: int
    visits: int
    state: Array
    entries: Array
    queued: Array
    """The indices of the cells that were in the queue."""
    queued_values: Array
    objects: tuple[Array, ...]


class KernelRunner:
    """Runs the kernels for one fire, supplies the ground and memory that they ask for, and can rewind them.

    Rewinding to a checkpoint restores the state exactly, so what follows is byte for byte a fresh solve.
    """

    def __init__(self, cell_grid: CellGrid, objects: ObjectState, previous: KernelRunner | None = None) -> None:
        """The seed array starts as long as the `previous` runner's had grown."""
        self._cell_grid = cell_grid
        self.objects = objects
        self._state = cell_grid.initial_state.copy()
        self._state["heads"] = self._state["free_head"] = END_OF_LIST
        self._entries = np.zeros(0, QUEUE_ENTRY)
        self._undo_log = np.zeros(_INITIAL_CAPACITY, UNDO_ENTRY)
        self._seeds: Array = np.zeros(len(previous._seeds) if previous else 16, SEED)
        self._newly_lit = np.zeros(_INITIAL_CAPACITY, np.int64)
        self._checkpoints: list[_Checkpoint] = []
        self.visits = 0
        """The number of visits to cells and objects that led to the present state."""

    @property
    def tick(self) -> int:
        """The present tick. All that was due in an earlier tick has been done."""
        return int(self._state["tick"][0])

    @property
    def is_idle(self) -> bool:
        """Whether no cell is queued, no object is active and no seed waits to be placed."""
        state = self._state[0]
        return not (state["queued"] or state["active_count"] or state["seeds_placed"] < state["seed_count"])

    @property
    def seeds(self) -> Array:
        """The seeds so far. Seeds are only ever appended, so this view does not change."""
        return self._seeds[: self._state["seed_count"][0]]

    @property
    def nbytes(self) -> int:
        """The memory that the seeds, the objects and the checkpoints' copies of the objects take."""
        saved = sum(array.nbytes for checkpoint in self._checkpoints for array in checkpoint.objects)
        return self.seeds.nbytes + sum(array.nbytes for array in self.objects) + saved

    def queued_cells(self) -> Array:
        """Return the indices of the cells in the queue."""
        queued = self._entries.compress(self._entries["due"] >= self.tick)
        cells: Array = queued["cell"]
        return cells.compress(self._cell_grid.flat_cells["due"][cells] == queued["due"])

    def add_seed(self, seed: Array) -> None:
        """Append a `SEED`, to be placed when the kernels next run."""
        self._state["seeds_needed"] = self._state["seed_count"] + 1
        self._grow_arrays()
        self._seeds[len(self.seeds)] = seed
        self._state["seed_count"] += 1

    def skip_to(self, tick: int) -> None:
        """Move the clock forward to a tick while nothing is burning."""
        assert self.is_idle
        self._state["tick"] = tick

    def run(self, stop_tick: int, max_visits: int) -> float:
        """Run until `stop_tick`, or until about `max_visits` are done, and return the earliest time written."""
        state = self._state
        cell_grid = self._cell_grid
        conditions = self._cell_grid.conditions
        water = pack_water(conditions.water, cell_grid.grid)
        state["earliest_s"] = np.inf
        state["visits"] = 0
        state["has_barriers"] = conditions.has_barriers
        while True:
            state["has_emitters"] = bool(cell_grid.detailed_blocks)
            front = FrontState(state[0], cell_grid.flat_cells, self._entries, self._undo_log, self._seeds, water)
            details, trees, heights, building_winds = cell_grid.flat_maps
            ground = GroundState(
                details,
                trees,
                heights,
                building_winds,
                self.objects.falls_left,
                conditions.fuels,
                cell_grid.touched,
                self._newly_lit,
            )
            status = ticks.run_ticks(front, ground, self.objects, conditions.wind_keys, stop_tick, max_visits)
            if status == DONE:
                break
            if status == NEEDS_GROUND:
                cell_grid.fill_around(int(state["unfilled_cell"][0]))
            else:
                self._grow_arrays()
        self.visits += int(state["visits"][0])
        return float(state["earliest_s"][0])

    def checkpoint(self) -> None:
        """Save the present state for `rewind`, unless the last checkpoint is too recent."""
        last = self._checkpoints[-1] if self._checkpoints else None
        min_visits = _MIN_VISITS_PER_OBJECT * len(self.objects.burn_states)
        if last and (last.tick == self.tick or self.visits - last.visits < min_visits):
            return
        if len(self._checkpoints) == _MAX_CHECKPOINTS:
            del self._checkpoints[1::2]
        self._state["checkpoint_s"] = self.tick * self._cell_grid.conditions.settings.tick_s
        queued = self.queued_cells()
        objects = tuple(array.copy() for array in self._mutable_object_arrays())
        copies = self._state.copy(), self._entries.copy(), queued, self._cell_grid.flat_cells.take(queued), objects
        self._checkpoints.append(_Checkpoint(self.tick, self.visits, *copies))

    def visits_kept(self, tick: float) -> int:
        """Return how many of the visits so far would still stand after rewinding to a tick."""
        if tick >= self.tick:
            return self.visits
        return max(checkpoint.visits for checkpoint in self._checkpoints if checkpoint.tick <= tick)

    def rewind(self, tick: float) -> None:
        """Go back to the last checkpoint that is no later than this tick, if the clock has passed it."""
        if tick >= self.tick:
            return
        while self._checkpoints[-1].tick > tick:
            self._checkpoints.pop()
        saved = self._checkpoints[-1]
        cells = self._cell_grid.flat_cells
        undo = self._undo_log[saved.state["undo_count"][0] : self._state["undo_count"][0]]
        indices, first = np.unique(undo["cell"], return_index=True)
        for name in ("time", "path", "corner", "seed"):
            cells[name][indices] = undo[name][first]
        self._cell_grid.touch(indices)
        self._cell_grid.unburn_from(saved.tick)
        for name in ("time", "path", "corner", "seed", "due"):
            cells[name][saved.queued] = saved.queued_values[name]
        for array, copy in zip(self._mutable_object_arrays(), saved.objects, strict=True):
            array[:] = copy
        self._state = saved.state.copy()
        self._entries = saved.entries.copy()
        self.visits = saved.visits
        self._seeds = self.seeds.copy()

    def _mutable_object_arrays(self) -> tuple[Array, ...]:
        """Return the objects' arrays that a fire changes, as bytes, which are copied much faster than records."""
        objects = self.objects
        return tuple(
            array.view(np.uint8) for array in (objects.burn_states, objects.rooms, objects.active, objects.falls_left)
        )

    def _grow_arrays(self) -> None:
        state = self._state[0]
        self._undo_log = _with_capacity(self._undo_log, state["undo_count"] + MAX_ADDED_PER_VISIT)
        self._seeds = _with_capacity(self._seeds, state["seeds_needed"])
        self._newly_lit = _with_capacity(self._newly_lit, state["newly_lit"] + 1)
        if state["free_count"] < MAX_ADDED_PER_VISIT:
            size = len(self._entries)
            more = np.zeros(max(size, _INITIAL_CAPACITY), QUEUE_ENTRY)
            more["due"] = NOT_QUEUED
            more["next"] = np.arange(size + 1, size + len(more) + 1)
            more["next"][-1] = state["free_head"]
            state["free_head"] = size
            state["free_count"] += len(more)
            self._entries = np.concatenate([self._entries, more])


def _with_capacity(array: Array, count: int) -> Array:
    if count <= len(array):
        return array
    larger = np.zeros(2 * count, array.dtype)
    larger.view(np.uint8)[: array.nbytes] = array.view(np.uint8)  # bytes are copied much faster than records
    return larger
