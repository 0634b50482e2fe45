"""The fire solver. It can stop at any time and go on, and after an edit it goes back only as far as it must."""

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
"""About 10 ms of work: the grain of cancelling and of checkpoints."""
_MIN_SHARE_KEPT = 0.08
"""Unburning a cell costs about this share of burning it. To keep less than that, starting afresh is quicker."""


class Solver:
    """One island's fire. The result does not depend on how the work is sliced. Use it from one thread at a time."""

    _arrival: Layer
    _sources: Layer

    def __init__(
        self,
        conditions: FireConditions,
        progress: Progress = no_progress,
        groundwork: SolverInputs | None = None,
        *,
        revisable: bool = True,
    ) -> None:
        """Any `groundwork` must be of the same island and settings. Only a `revisable` one keeps checkpoints."""
        self._revisable = revisable
        self._start(conditions, groundwork or SolverInputs.from_conditions(conditions, None, progress))

    @property
    def conditions(self) -> FireConditions:
        return self._field.conditions

    @property
    def flow(self) -> FlowMap:
        """In a calm it is not worked out, and bends nothing."""
        return self._field.flow

    @property
    def clock_s(self) -> float:
        """How far the fire has been followed; infinity once it is out."""
        lit = self.conditions.ignitions
        out = self._queue.is_idle and not (lit and self._tick_of(lit[-1].time_s) >= self._queue.tick)
        return math.inf if out else self._queue.tick * self.conditions.settings.tick_s

    @property
    def visits(self) -> int:
        """The visits to cells and objects that the present state rests on."""
        return self._queue.work

    @property
    def nbytes(self) -> int:
        """What the cells that the fire has come near take up, with their regions, the objects and the latest result."""
        results = sum(region.nbytes for layer in (self._arrival, self._sources) for region in layer.regions.values())
        return self._field.nbytes + self._queue.nbytes + results

    @property
    def lookahead_s(self) -> float:
        """In wind a cell can be improved by a neighbour that burns later than it does, by up to about the drift."""
        waiting = self._field.flat_cells.take(self._queue.queued_cells())
        return 3 * float(np.quantile(np.hypot(waiting["drift_x"], waiting["drift_z"]), 0.9)) if waiting.size else 0.0

    def step(self, until_s: float = math.inf) -> float:
        """Do one slice of the work of passing `until_s`. Returns the earliest time of catching that it changed."""
        queue = self._queue
        conditions = self.conditions
        stop = self._tick_of(until_s) + 1
        if queue.tick >= stop:
            return math.inf
        if self._revisable:
            queue.checkpoint()
        ignitions = conditions.ignitions
        tick = queue.tick
        first, last = (bisect_left(ignitions, at, key=lambda one: self._tick_of(one.time_s)) for at in (tick, tick + 1))
        for number in range(first, last):
            queue.add_seed(
                ignition_seed(ignitions[number], conditions.island, conditions.settings, number, len(queue.seeds), tick)
            )
        if last < len(ignitions):
            stop = min(stop, self._tick_of(ignitions[last].time_s))
        if queue.is_idle:
            queue.skip_to(stop if last < len(ignitions) else tick + 1)
            return math.inf
        return queue.run(stop, _SLICE_VISITS)

    def advance(self, until_s: float = math.inf, progress: Progress = no_progress) -> float:
        """Follow the fire past a time, or until it is out. Returns the earliest time of catching that changed."""
        earliest_s = math.inf
        cells = math.prod(self._field.grid.shape)
        while self.clock_s <= min(until_s, MAX_TIME_S):
            progress("Burning", min(self.visits / cells, 1.0))
            earliest_s = min(earliest_s, self.step(until_s))
        return earliest_s

    def settle(self, until_s: float = math.inf, progress: Progress = no_progress) -> None:
        """Follow the fire far enough past a time that the arrivals before it have stopped changing."""
        self.advance(until_s, progress)
        while self.clock_s < MAX_TIME_S and self.advance(self.clock_s + self.lookahead_s, progress) <= until_s:
            pass

    def revise(self, conditions: FireConditions, progress: Progress = no_progress) -> None:
        """Take up an edited world, keeping all that burned before the fire first came near the edit."""
        assert self._revisable
        old = self.conditions
        field = self._field
        queue = self._queue
        if not conditions.can_revise_from(old):
            self._start(conditions, SolverInputs.from_conditions(conditions, self.flow, progress))
            return
        changed = list(conditions.ground_changed_since(old, field.any_filled))
        repainted = conditions.island.wind is not old.island.wind
        airs = (
            object_wind_transforms(conditions.parts, conditions.island, self.flow)
            if repainted
            else queue.objects.wind_transforms
        )
        reached_s = [field.earliest_s(rect.grown(1)) for rect in changed]
        from_s = min([conditions.scenario_diverges_s(old), *reached_s])
        tick = min([self._tick_of(from_s), *self._first_ticks_of_seeds(changed)])
        if (
            not np.array_equal(airs, queue.objects.wind_transforms)
            or queue.work_kept(tick) < _MIN_SHARE_KEPT * self.visits
        ):
            self._start(conditions, SolverInputs.from_conditions(conditions, self.flow, progress))
        else:
            queue.rewind(tick)
            field.refill(conditions, changed)

    def restart(self, conditions: FireConditions) -> None:
        """Begin another scenario on the same groundwork, in the same memory."""
        self._field.clear(conditions)
        self._begin(self._queue)

    def result(self) -> Burn:
        field = self._field
        seeds = self._queue.seeds
        clock_s = self.clock_s
        keys = field.take_touched()
        self._arrival = self._arrival.with_regions((key, field.arrival_times(key, clock_s)) for key in keys)
        if len(seeds) > 1 or self._sources.regions:
            self._sources = self._sources.with_regions((key, field.seed_indices(key)) for key in keys)
        embers = np.flatnonzero(seeds["kind"] == EMBER)
        rows, columns = (
            self._samples(seeds["shape"][axis][embers], side) for axis, side in zip("zx", field.grid.shape, strict=True)
        )
        took = embers[field.cells["seed"][rows, columns] == embers]
        fates = self._queue.objects.burn_states.copy()
        conditions = self.conditions
        story = FireEvents(conditions.parts, fates, seeds, took, self._sources, conditions.params, clock_s)
        return Burn(self._arrival, clock_s, story)

    def _start(self, conditions: FireConditions, groundwork: SolverInputs) -> None:
        self._field = CellGrid(conditions, groundwork)
        self._begin(None)

    def _begin(self, last: KernelRunner | None) -> None:
        self._queue = KernelRunner(self._field, self._field.inputs.copy_objects(), last)
        self._arrival = Layer(ARRIVAL, self._field.grid)
        self._sources = Layer(SEED_INDEX, self._field.grid)

    def _tick_of(self, time_s: float) -> int:
        return int(min(time_s, MAX_TIME_S) / self.conditions.settings.tick_s)

    def _samples(self, places_m: Array, count: int) -> Array:
        return np.asarray(np.floor(places_m / self._field.grid.spacing_m + 0.5).astype(np.intp).clip(0, count - 1))

    def _first_ticks_of_seeds(self, changed: list[Rect]) -> list[int]:
        """A seed looks at its ground in the tick that makes it, which may be long before its fire is due."""
        seeds = self._queue.seeds
        spacing_m = self._field.grid.spacing_m
        ticks = []
        shapes = seeds["shape"]
        reach = (shapes["half_x"] + shapes["half_z"] + shapes["radius"] + abs(seeds["ground_m"])) / spacing_m + 1
        rows, columns = shapes["z"] / spacing_m, shapes["x"] / spacing_m
        for top, left, bottom, right in changed:
            near = (rows + reach > top) & (rows - reach < bottom) & (columns + reach > left) & (columns - reach < right)
            ticks += seeds["tick"][near][:1].tolist()
        return ticks
