"""Risk maps: the immutable result of many runs of a scenario."""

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

_RUN_NUMBER = LayerKind("run", np.dtype("<i4"), default=0)
_MIN_ROUTE_SHARE = 0.05
_MAX_ROUTES = 600


@dataclass(frozen=True)
class BurnOdds:
    """How likely one cell or object is to burn, and how soon."""

    chance: float
    soonest_s: float
    typical_s: float
    """The mean time over the runs that burn it. Both times are infinity if no run does."""
    seed: int | None
    """The seed of the run that burns it soonest."""


@dataclass(frozen=True)
class RouteLeg:
    """One straight leg of a main route that the fire takes, in the world's x and z."""

    start: tuple[float, float]
    end: tuple[float, float]
    share: float
    """The share of the runs in which this leg is on a main route."""


@dataclass(frozen=True, eq=False)
class Risk:
    """The result of many runs of a scenario on one island: how likely and how soon each cell and object burns."""

    scenario: Scenario
    island: Island
    parts: PartTable
    runs: int
    layers: dict[str, Layer]
    """`chance`, `soonest` and `typical`, each infinity where nothing has burnt; and the soonest `run`."""
    part_values: dict[str, Array]
    """The same four values, for each of the island's object parts."""
    routes: tuple[RouteLeg, ...]
    """The legs of the fire's main routes, the most used first."""

    @classmethod
    def from_totals(cls, batch: MonteCarloBatch, totals: RunTotals) -> Risk:
        """Build the maps from the totals of a batch's runs."""
        grid = batch.island.grid
        readers: dict[str, Callable[[Array], Array]] = {
            "chance": lambda sums: _where_burnt(sums, sums["count"] / totals.runs),
            "soonest": lambda sums: _where_burnt(sums, sums["soonest_s"]),
            "typical": lambda sums: _where_burnt(sums, sums["total_ms"] / (1000.0 * sums["count"].clip(1))),
            "run": lambda sums: sums["run"].copy(),
        }
        layers = {
            name: Layer(_RUN_NUMBER if name == "run" else ARRIVAL, grid).with_regions(
                (key, read(sums)) for key, sums in totals.regions.items()
            )
            for name, read in readers.items()
        }
        part_values = {name: read(totals.objects) for name, read in readers.items()}
        routes = _main_routes(totals, grid.origin)
        return cls(batch.scenario, batch.island, batch.parts, totals.runs, layers, part_values, routes)

    @property
    def chance(self) -> Array:
        """The share of the runs that burn each cell, from 0 to 1, as float32 on the island's grid."""
        return np.nan_to_num(self.layers["chance"].read(), copy=False, posinf=0)

    @property
    def soonest(self) -> Array:
        """The earliest time at which any run burns each cell, or infinity."""
        return self.layers["soonest"].read()

    @property
    def typical(self) -> Array:
        """The mean time at which each cell burns, over the runs that burn it, or infinity."""
        return self.layers["typical"].read()

    @cached_property
    def objects(self) -> dict[str, BurnOdds]:
        """The odds of every object, by its id."""
        return {self.parts.id(index): self.odds_for(index) for index in range(len(self.parts))}

    @cached_property
    def expected_area_m2(self) -> float:
        """The mean area that a run burns."""
        chances = (region.read() for _, region in sorted(self.layers["chance"].regions.items()))
        cells = sum(float(np.sum(chance, where=np.isfinite(chance), dtype=float)) for chance in chances)
        return cells * self.island.grid.spacing_m**2

    @property
    def nbytes(self) -> int:
        """The memory that the maps take."""
        return sum(region.nbytes for layer in self.layers.values() for region in layer.regions.values())

    def at(self, x: float, z: float) -> BurnOdds:
        """Return the odds of the sample nearest to a world position."""
        cell = self.island.grid.cell_at(x, z)
        return self.odds_for(cell) if cell else _NEVER

    def odds_for(self, subject: int | Cell) -> BurnOdds:
        """Return the odds of an object part, given by its index, or of a cell."""
        chance, soonest_s, typical_s, run = (
            float(self.part_values[name][subject] if isinstance(subject, int) else layer.value(*subject))
            for name, layer in self.layers.items()
        )
        if chance == math.inf:
            return _NEVER
        exact_chance = round(chance * self.runs) / self.runs  # without the rounding of float32
        return BurnOdds(exact_chance, soonest_s, typical_s, seed_of_run(self.scenario, int(run)))

    def run(self, seed: int) -> Scenario:
        """Return the scenario as the run with this seed varies it."""
        return vary_scenario(self.scenario, self.island, seed)


@dataclass(frozen=True, eq=False)
class Risks:
    """The result of many runs of a scenario that lights several islands. Its figures cover them all."""

    islands: dict[str, Risk]
    """Each island's risk, by its name."""

    @property
    def runs(self) -> int:
        """How many runs were made on each island."""
        return self._first.runs

    @property
    def chance(self) -> Array:
        """Raise an error, since each island has its own map: take it from `islands`."""
        raise several_islands_error("chance", self.islands)

    @property
    def soonest(self) -> Array:
        """Raise an error, since each island has its own map: take it from `islands`."""
        raise several_islands_error("soonest", self.islands)

    @property
    def typical(self) -> Array:
        """Raise an error, since each island has its own map: take it from `islands`."""
        raise several_islands_error("typical", self.islands)

    @cached_property
    def objects(self) -> dict[str, BurnOdds]:
        """The odds of every object, by its id. An id that two islands have becomes `island: id`."""
        return merge_objects({name: risk.objects for name, risk in self.islands.items()})

    @property
    def expected_area_m2(self) -> float:
        """The mean area that a run burns, over all the islands."""
        return sum(risk.expected_area_m2 for risk in self.islands.values())

    @property
    def routes(self) -> tuple[RouteLeg, ...]:
        """The legs of all the islands' main routes, the most used first."""
        routes = (route for risk in self.islands.values() for route in risk.routes)
        return tuple(sorted(routes, key=lambda route: -route.share))

    def at(self, x: float, z: float) -> BurnOdds:
        """Return the odds of the sample nearest to a world position, on whichever island has it."""
        return max((risk.at(x, z) for risk in self.islands.values()), key=lambda odds: odds.chance)

    def run(self, seed: int) -> Scenario:
        """Return the scenario as the run with this seed varies it, which is the same on every island."""
        return self._first.run(seed)

    @property
    def _first(self) -> Risk:
        return next(iter(self.islands.values()))


_NEVER = BurnOdds(0.0, math.inf, math.inf, None)


def _where_burnt(sums: Array, values: Array) -> Array:
    return np.where(sums["count"] > 0, values, np.inf).astype(np.float32)


def _main_routes(totals: RunTotals, origin: tuple[float, float]) -> tuple[RouteLeg, ...]:
    """Return the legs that enough runs share, the most used first.

    Legs with a node in common meet there, at the mean of the positions where fire first reached that node.
    """
    counts = totals.leg_sums[:, 0]
    nodes = np.column_stack([totals.legs >> 32, totals.legs & 0xFFFFFFFF])
    _, node_indices = np.unique(nodes.ravel(), return_inverse=True)
    visits = np.bincount(node_indices, counts.repeat(2))
    ends_dm = totals.leg_sums[:, 1:].reshape(-1, 2)
    positions = np.column_stack([np.bincount(node_indices, axis) / (10 * visits) for axis in ends_dm.T]) + origin
    kept_count = min(np.count_nonzero(counts >= _MIN_ROUTE_SHARE * totals.runs), _MAX_ROUTES)
    kept = np.argsort(-counts, kind="stable")[:kept_count]
    ends = positions[node_indices.reshape(-1, 2)[kept]].round(1).tolist()
    return tuple(
        RouteLeg(tuple(start), tuple(end), count / totals.runs)
        for (start, end), count in zip(ends, counts[kept].tolist(), strict=True)
    )
