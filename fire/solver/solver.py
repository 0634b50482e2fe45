"""The incremental fire solver, which can pause and resume, and after an edit rewinds only as far as it must."""

import math
from bisect import bisect_left

import numpy as np

from pyrelago.fire.solver.cell_grid import CellGrid
from pyrelago.fire.solver.core.records import EMBER
from pyrelago.fire.solver.events import SEED_INDEX, FireEvents
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.inputs.ignitions import ignition_seed
from pyrelago.fire.solver.inputs.object_state import object_wind_transforms
from pyrelago.fire.solver.inputs.solver_inputs import SolverInputs
from pyrelago.fire.solver.kernel_runner import KernelRunner
from pyrelago.fire.solver.kernels.ground_front import MAX_TIME_S
from pyrelago.fire.solver.result import ARRIVAL, Burn
from pyrelago.fire.solver.wind.flow_map import FlowMap
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.progress import Progress, no_progress

_SLICE_VISITS = 50_000
"""The visits in one step: about 10 ms of work. Cancelling and checkpoints happen between steps."""
_MIN_SHARE_KEPT = 0.08
"""Unburning a cell costs about this share of burning it. To keep less than that, starting afresh is quicker."""


class Solver:
    """Solves one island's fire, in steps, and solves it again after an edit.

    The result does not depend on how the work is sliced. Use a solver from one thread at a time.
    """

    _arrival: Layer
    _seed_indices: Layer

    def __init__(
        self,
        conditions: FireConditions,
        progress: Progress = no_progress,
        inputs: SolverInputs | None = None,
        *,
        revisable: bool = True,
    ) -> None:
        """Any `inputs` must be of the same island and settings. Only a `revisable` solver keeps checkpoints."""
        self._revisable = revisable
        self._start(conditions, inputs or SolverInputs.from_conditions(conditions, None, progress))

    @property
    def conditions(self) -> FireConditions:
        """The conditions that are being solved."""
        return self._cell_grid.conditions

    @property
    def flow(self) -> FlowMap:
        """The island's flow map. In a calm it is not solved, and bends nothing."""
        return self._cell_grid.flow

    @property
    def clock_s(self) -> float:
        """The time up to which the fire has been solved; infinity once it is out."""
        ignitions = self.conditions.ignitions
        is_out = self._runner.is_idle and not (ignitions and self._tick_at(ignitions[-1].time_s) >= self._runner.tick)
        return math.inf if is_out else self._runner.tick * self.conditions.settings.tick_s

    @property
    def visits(self) -> int:
        """The number of visits to cells and objects that led to the present state."""
        return self._runner.visits

    @property
    def nbytes(self) -> int:
        """The memory taken by the cells near the fire, their regions, the objects and the latest result."""
        results = sum(
            region.nbytes for layer in (self._arrival, self._seed_indices) for region in layer.regions.values()
        )
        return self._cell_grid.nbytes + self._runner.nbytes + results

    @property
    def lookahead_s(self) -> float:
        """How far past a time to solve before the arrivals up to that time can be trusted.

        In wind a cell can be improved by a neighbour that burns later than it does, by up to about the drift.
        """
        queued = self._cell_grid.flat_cells.take(self._runner.queued_cells())
        return 3 * float(np.quantile(np.hypot(queued["drift_x"], queued["drift_z"]), 0.9)) if queued.size else 0.0

    def step(self, until_s: float = math.inf) -> float:
        """Do one slice of the work of solving past `until_s`, and return the earliest arrival time that changed."""
        runner = self._runner
        conditions = self.conditions
        stop_tick = self._tick_at(until_s) + 1
        if runner.tick >= stop_tick:
            return math.inf
        if self._revisable:
            runner.checkpoint()
        ignitions = conditions.ignitions
        tick = runner.tick
        first = self._ignitions_before(tick)
        last = self._ignitions_before(tick + 1)
        for number in range(first, last):
            runner.add_seed(ignition_seed(conditions, number, len(runner.seeds), tick))
        if last < len(ignitions):
            stop_tick = min(stop_tick, self._tick_at(ignitions[last].time_s))
        if runner.is_idle:
            runner.skip_to(stop_tick if last < len(ignitions) else tick + 1)
            return math.inf
        return runner.run(stop_tick, _SLICE_VISITS)

    def advance(self, until_s: float = math.inf, progress: Progress = no_progress) -> float:
        """Solve past a time, or until the fire is out, and return the earliest arrival time that changed."""
        earliest_s = math.inf
        cells = math.prod(self._cell_grid.grid.shape)
        while self.clock_s <= min(until_s, MAX_TIME_S):
            progress("Burning", min(self.visits / cells, 1.0))
            earliest_s = min(earliest_s, self.step(until_s))
        return earliest_s

    def settle(self, until_s: float = math.inf, progress: Progress = no_progress) -> None:
        """Solve far enough past a time that the arrivals before it have stopped changing."""
        self.advance(until_s, progress)
        while self.clock_s < MAX_TIME_S and self.advance(self.clock_s + self.lookahead_s, progress) <= until_s:
            pass

    def revise(self, conditions: FireConditions, progress: Progress = no_progress) -> None:
        """Switch to the conditions of an edited world, keeping all that burned before the fire came near the edit."""
        assert self._revisable
        old = self.conditions
        cell_grid = self._cell_grid
        runner = self._runner
        if not conditions.can_revise_from(old):
            self._start(conditions, SolverInputs.from_conditions(conditions, self.flow, progress))
            return
        changed = list(conditions.ground_changed_since(old, cell_grid.any_filled))
        object_wind_changed = conditions.island.wind is not old.island.wind and not np.array_equal(
            object_wind_transforms(conditions.parts, conditions.island, self.flow), runner.objects.wind_transforms
        )
        reached_s = [cell_grid.earliest_s(rect.grown(1)) for rect in changed]
        from_s = min([conditions.scenario_diverges_s(old), *reached_s])
        tick = min([self._tick_at(from_s), *self._first_ticks_of_seeds(changed)])
        if object_wind_changed or runner.visits_kept(tick) < _MIN_SHARE_KEPT * self.visits:
            self._start(conditions, SolverInputs.from_conditions(conditions, self.flow, progress))
        else:
            runner.rewind(tick)
            cell_grid.refill(conditions, changed)

    def restart(self, conditions: FireConditions) -> None:
        """Start another scenario on the same inputs, reusing the solver's memory."""
        self._cell_grid.clear(conditions)
        self._start_runner(self._runner)

    def result(self) -> Burn:
        """Return an immutable snapshot of the fire as far as it has been solved."""
        cell_grid = self._cell_grid
        seeds = self._runner.seeds
        clock_s = self.clock_s
        keys = cell_grid.take_touched()
        self._arrival = self._arrival.with_regions((key, cell_grid.arrival_times(key, clock_s)) for key in keys)
        if len(seeds) > 1 or self._seed_indices.regions:
            self._seed_indices = self._seed_indices.with_regions((key, cell_grid.seed_indices(key)) for key in keys)
        embers = np.flatnonzero(seeds["kind"] == EMBER)
        rows = self._nearest_samples(seeds["shape"]["z"][embers], cell_grid.grid.rows)
        columns = self._nearest_samples(seeds["shape"]["x"][embers], cell_grid.grid.columns)
        spot_fire_seeds = embers[cell_grid.cells["seed"][rows, columns] == embers]
        burn_states = self._runner.objects.burn_states.copy()
        conditions = self.conditions
        events = FireEvents(
            conditions.parts, burn_states, seeds, spot_fire_seeds, self._seed_indices, conditions.params, clock_s
        )
        return Burn(self._arrival, clock_s, events)

    def _start(self, conditions: FireConditions, inputs: SolverInputs) -> None:
        self._cell_grid = CellGrid(conditions, inputs)
        self._start_runner(None)

    def _start_runner(self, previous: KernelRunner | None) -> None:
        self._runner = KernelRunner(self._cell_grid, self._cell_grid.inputs.copy_objects(), previous)
        self._arrival = Layer(ARRIVAL, self._cell_grid.grid)
        self._seed_indices = Layer(SEED_INDEX, self._cell_grid.grid)

    def _ignitions_before(self, tick: int) -> int:
        return bisect_left(self.conditions.ignitions, tick, key=lambda ignition: self._tick_at(ignition.time_s))

    def _tick_at(self, time_s: float) -> int:
        return int(min(time_s, MAX_TIME_S) / self.conditions.settings.tick_s)

    def _nearest_samples(self, coordinates_m: Array, count: int) -> Array:
        samples = np.floor(coordinates_m / self._cell_grid.grid.spacing_m + 0.5)
        return np.asarray(samples.astype(np.intp).clip(0, count - 1))

    def _first_ticks_of_seeds(self, changed: list[Rect]) -> list[int]:
        """Return, for each rectangle, the tick that made the first seed near it.

        A seed reads its ground in that tick, which may be long before its fire is due.
        """
        seeds = self._runner.seeds
        spacing_m = self._cell_grid.grid.spacing_m
        ticks = []
        shapes = seeds["shape"]
        reach = (shapes["half_x"] + shapes["half_z"] + shapes["radius"] + abs(seeds["ground_m"])) / spacing_m + 1
        rows, columns = shapes["z"] / spacing_m, shapes["x"] / spacing_m
        for top, left, bottom, right in changed:
            near = (rows + reach > top) & (rows - reach < bottom) & (columns + reach > left) & (columns - reach < right)
            ticks += seeds["tick"][near][:1].tolist()
        return ticks
