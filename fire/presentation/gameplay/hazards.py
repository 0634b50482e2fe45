"""The scripting API for what a fire's smoke and heat do to players and guards."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pyrelago.fire.presentation.gameplay.hazard_sampler import HazardSampler
from pyrelago.fire.presentation.gameplay.patrols import guard_patrol
from pyrelago.fire.presentation.sources.air import AirField
from pyrelago.fire.presentation.sources.fire_sources import FireSources
from pyrelago.fire.presentation.sources.records import EYE_HEIGHT_M
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.islands import island_progress, islands_to_burn
from pyrelago.fire.solver.kernels.ground_front import MAX_TIME_S
from pyrelago.fire.solver.solver import Solver
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.model.island import Island
from pyrelago.world.model.overview import layer_overview
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Guard, Scenario
from pyrelago.world.terrain.surface import height_at

Point = Sequence[float]
"""x and z in the world, and optionally a height above the ground, which defaults to that of a player's eyes."""
_MAX_MAGNITUDE = 1e7
"""The largest coordinate that a query may have."""
_MAX_OFFSHORE_M = 500.0


def solve_fire_sources(
    world: World, scenario: Scenario, island: Island | None = None, progress: Progress = no_progress
) -> FireSources:
    """Solve a scenario's fire to its end on one island, by default the home island, and return its sources."""
    island = island or world.island()
    solver = Solver(FireConditions.from_world(world, scenario, island), progress, revisable=False)
    solver.advance(progress=progress)
    burn = solver.result()
    conditions = solver.conditions
    air = AirField.from_conditions(
        conditions, solver.flow, layer_overview(conditions.island.wind), layer_overview(conditions.island.height)
    )
    return FireSources.build(burn.layer, burn.events, conditions, world, air)


class Hazards:
    """Answers questions about a fire's smoke and heat, at any point and time.

    The fire is solved once, on every island that the scenario lights.
    """

    def __init__(
        self,
        world: World,
        scenario: Scenario,
        *,
        island: str | None = None,
        viewpoint: Point | None = None,
        progress: Progress = no_progress,
    ) -> None:
        """With a `viewpoint`, only the fires that are near enough to it for particles have smoke, as in the game."""
        self._world = world
        self._islands = [lit.evaluated(progress) for lit in islands_to_burn(world, scenario, island)]
        eye = None if viewpoint is None else self._position(viewpoint)
        self._samplers: list[HazardSampler] = []
        for number, lit in enumerate(self._islands):
            sources = solve_fire_sources(world, scenario, lit, island_progress(progress, number, len(self._islands)))
            local_eye = None if eye is None else tuple(_to_island(eye, lit)[0].tolist())
            self._samplers.append(HazardSampler(sources, local_eye))

    def smoke(self, point: Point, time_s: float) -> float:
        """Return the smoke's density at a point, from 0 to 1."""
        return float(self._smoke(point, point, time_s)[0])

    def visibility(self, start: Point, end: Point, time_s: float) -> float:
        """Return the visibility along a line, which is 1 in clear air. Only smoke counts, not hills or walls."""
        return float(self._samplers[0].visibility_in_smoke(self._smoke(start, end, time_s))[0])

    def detection(self, point: Point, time_s: float) -> float:
        """Return the share of its detection radius that a guard would have at a point."""
        return float(self._samplers[0].detection_in_smoke(self._smoke(point, point, time_s))[0])

    def heat(self, point: Point, time_s: float) -> float:
        """Return the heat at a point, from 0 to 1. It is 1 in a blast, or in flames at full intensity."""
        position = self._position(point)
        return max(
            float(sampler.heat(_checked_time(time_s), _to_island(position, island))[0])
            for sampler, island in zip(self._samplers, self._islands, strict=True)
        )

    def guard_at(self, guard: Guard, time_s: float) -> tuple[float, float, float]:
        """Return a guard's x and z at a time, and its detection radius in the smoke there."""
        x, z, _ = guard_patrol(guard, (0.0, 0.0)).pose(_checked_time(time_s))
        return x, z, guard.detection_m * self.detection((x, z), time_s)

    def _smoke(self, start: Point, end: Point, time_s: float) -> Array:
        ends = self._position(start), self._position(end)
        smoke = np.zeros(1)
        for sampler, island in zip(self._samplers, self._islands, strict=True):
            local_ends = (_to_island(position, island) for position in ends)
            smoke += (1 - smoke) * sampler.smoke(_checked_time(time_s), *local_ends)
        return smoke

    def _position(self, point: Point) -> Array:
        """Check a caller's point, and return its x, y and z in the world."""
        try:
            numbers = np.array(point, float)
        except (TypeError, ValueError):
            numbers = np.zeros(0)
        if numbers.shape not in ((2,), (3,)) or not (abs(numbers) <= _MAX_MAGNITUDE).all():
            raise InputError(
                f"{point!r} is not a point. Give x and z, and perhaps a height above the ground, in metres."
            )
        x, z, *above_m = numbers.tolist()
        if min(island.grid.distance_m(x, z) for island in self._islands) > _MAX_OFFSHORE_M:
            raise InputError(f"({x:g}, {z:g}) is far off the burning island. Give a place on it.")
        ground_m = max(height_at(island, x, z) for island in self._world.islands)
        return np.array([x, ground_m + (above_m[0] if above_m else EYE_HEIGHT_M), z])


def _to_island(position: Array, island: Island) -> Array:
    """Convert a world position to an array of one row, measured from an island's origin."""
    west, north = island.grid.origin
    return np.asarray(position[None] - (west, 0, north))


def _checked_time(time_s: float) -> float:
    if not 0 <= time_s <= MAX_TIME_S:
        raise InputError(f"There is no fire at {time_s:g} s. Give a time from 0 to {MAX_TIME_S:,.0f}.")
    return float(time_s)
