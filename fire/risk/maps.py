"""What the runs of a scenario have shown, as an immutable value."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyrelago.fire.analysis.ground_paths import Cell
from pyrelago.fire.risk.batch import MonteCarloBatch
from pyrelago.fire.risk.totals import RunTotals
from pyrelago.fire.risk.variants import seed_of_run, vary_scenario
from pyrelago.fire.solver.islands import merge_objects, several_islands_error
from pyrelago.fire.solver.result import ARRIVAL
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.layer import Layer, LayerKind
from pyrelago.world.model.island import Island
from pyrelago.world.objects.parts import PartTable
from pyrelago.world.scenario.scenario import Scenario

_RUN = LayerKind("run", np.dtype("<i4"), default=0)
_MIN_ROUTE_SHARE = 0.05
_MAX_ROUTES = 600


@dataclass(frozen=True)
class BurnOdds:
    """Of one cell or object."""

    chance: float
    soonest_s: float
    typical_s: float
    """The mean over the runs that burn it. Both are infinity if none does."""
    seed: int | None
    """Of the run that burns it soonest."""


@dataclass(frozen=True)
class RouteLeg:
    """One leg of a main route, in the world's x and z."""

    start: tuple[float, float]
    end: tuple[float, float]
    share: float
    """Of the runs."""


@dataclass(frozen=True, eq=False)
class Risk:
    scenario: Scenario
    island: Island
    parts: PartTable
    runs: int
    layers: dict[str, Layer]
    """`chance`, `soonest` and `typical`, each infinity where nothing has burnt; and the soonest `run`."""
    part_values: dict[str, Array]
    """The same four."""
    routes: tuple[RouteLeg, ...]
    """The most used first."""

    @classmethod
    def from_totals(cls, trial: MonteCarloBatch, tally: RunTotals) -> Risk:
        grid = trial.island.grid
        readings: dict[str, Callable[[Array], Array]] = {
            "chance": lambda sums: _where_burnt(sums, sums["count"] / tally.runs),
            "soonest": lambda sums: _where_burnt(sums, sums["soonest_s"]),
            "typical": lambda sums: _where_burnt(sums, sums["total_ms"] / (1000.0 * sums["count"].clip(1))),
            "run": lambda sums: sums["run"].copy(),
        }
        layers = {
            name: Layer(_RUN if name == "run" else ARRIVAL, grid).with_regions(
                (key, read(sums)) for key, sums in tally.regions.items()
            )
            for name, read in readings.items()
        }
        of_parts = {name: read(tally.objects) for name, read in readings.items()}
        return cls(trial.scenario, trial.island, trial.parts, tally.runs, layers, of_parts, _routes(tally, grid.origin))

    @property
    def chance(self) -> Array:
        """float32 on the island's grid, from 0 to 1."""
        return np.nan_to_num(self.layers["chance"].read(), copy=False, posinf=0)

    @property
    def soonest(self) -> Array:
        return self.layers["soonest"].read()

    @property
    def typical(self) -> Array:
        return self.layers["typical"].read()

    @cached_property
    def objects(self) -> dict[str, BurnOdds]:
        """Of every object, by its id."""
        return {self.parts.id(index): self.odds_for(index) for index in range(len(self.parts))}

    @cached_property
    def expected_area_m2(self) -> float:
        """The mean of what a run burns."""
        chances = (region.read() for _, region in sorted(self.layers["chance"].regions.items()))
        return (
            sum(float(np.sum(one, where=np.isfinite(one), dtype=float)) for one in chances)
            * self.island.grid.spacing_m**2
        )

    @property
    def nbytes(self) -> int:
        return sum(region.nbytes for layer in self.layers.values() for region in layer.regions.values())

    def at(self, x: float, z: float) -> BurnOdds:
        """Of the nearest sample."""
        cell = self.island.grid.cell_at(x, z)
        return self.odds_for(cell) if cell else _NEVER

    def odds_for(self, subject: int | Cell) -> BurnOdds:
        chance, soonest_s, typical_s, run = (
            float(self.part_values[name][subject] if isinstance(subject, int) else layer.value(*subject))
            for name, layer in self.layers.items()
        )
        if chance == math.inf:
            return _NEVER
        return BurnOdds(
            round(chance * self.runs) / self.runs, soonest_s, typical_s, seed_of_run(self.scenario, int(run))
        )

    def run(self, seed: int) -> Scenario:
        """The scenario as the run with this seed has it."""
        return vary_scenario(self.scenario, self.island, seed)


@dataclass(frozen=True, eq=False)
class Risks:
    """What the runs of a scenario that lights several islands have shown. Its figures are of them all."""

    islands: dict[str, Risk]
    """By name."""

    @property
    def runs(self) -> int:
        return self._first.runs

    @property
    def chance(self) -> Array:
        raise several_islands_error("chance", self.islands)

    @property
    def soonest(self) -> Array:
        raise several_islands_error("soonest", self.islands)

    @property
    def typical(self) -> Array:
        raise several_islands_error("typical", self.islands)

    @cached_property
    def objects(self) -> dict[str, BurnOdds]:
        return merge_objects({name: one.objects for name, one in self.islands.items()})

    @property
    def expected_area_m2(self) -> float:
        return sum(one.expected_area_m2 for one in self.islands.values())

    @property
    def routes(self) -> tuple[RouteLeg, ...]:
        routes = (route for one in self.islands.values() for route in one.routes)
        return tuple(sorted(routes, key=lambda route: -route.share))

    def at(self, x: float, z: float) -> BurnOdds:
        return max((one.at(x, z) for one in self.islands.values()), key=lambda odds: odds.chance)

    def run(self, seed: int) -> Scenario:
        """The scenario as the run with this seed has it, which is the same on every island."""
        return self._first.run(seed)

    @property
    def _first(self) -> Risk:
        return next(iter(self.islands.values()))


_NEVER = BurnOdds(0.0, math.inf, math.inf, None)


def _where_burnt(sums: Array, values: Array) -> Array:
    return np.where(sums["count"] > 0, values, np.inf).astype(np.float32)


def _routes(tally: RunTotals, origin: tuple[float, float]) -> tuple[RouteLeg, ...]:
    """Legs that share a stop meet, at the mean of where fire came to it."""
    counts = tally.leg_sums[:, 0]
    stops = np.column_stack([tally.legs >> 32, tally.legs & 0xFFFFFFFF])
    _, numbers = np.unique(stops.ravel(), return_inverse=True)
    sums = (np.bincount(numbers, axis) for axis in tally.leg_sums[:, 1:].reshape(-1, 2).T)
    places = np.column_stack([one / (10 * np.bincount(numbers, counts.repeat(2))) for one in sums]) + origin
    kept = np.argsort(-counts, kind="stable")[
        : min(np.count_nonzero(counts >= _MIN_ROUTE_SHARE * tally.runs), _MAX_ROUTES)
    ]
    ends = places[numbers.reshape(-1, 2)[kept]].round(1).tolist()
    return tuple(
        RouteLeg(tuple(start), tuple(end), count / tally.runs)
        for (start, end), count in zip(ends, counts[kept].tolist(), strict=True)
    )
