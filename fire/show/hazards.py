"""Asking what a fire's smoke and heat do to players and guards, with no window."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pyrelago.fire.conditions import Conditions
from pyrelago.fire.islands import islands_meant, share_of
from pyrelago.fire.show.air import Air
from pyrelago.fire.show.blaze import Blaze
from pyrelago.fire.show.patrols import patrol_of
from pyrelago.fire.show.records import EYE_M
from pyrelago.fire.show.senses import Senses
from pyrelago.fire.solver import Solver
from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError
from pyrelago.world.island import Island
from pyrelago.world.model import World
from pyrelago.world.overview import layer_overview
from pyrelago.world.progress import Progress, silent
from pyrelago.world.scenario import Guard, Scenario
from pyrelago.world.surface import height_at

Point = Sequence[float]
"""x and z, and perhaps a height above the ground; with none, a player's eyes'."""
_FARTHEST, _OFFSHORE_M = 1e7, 500.0


def blaze_of(world: World, scenario: Scenario, island: Island | None = None, progress: Progress = silent) -> Blaze:
    """A scenario's fire on one island, by default the home island, solved to its end."""
    island = island or world.island()
    solver = Solver(Conditions.of(world, scenario, island), progress, revisable=False)
    solver.advance(progress=progress)
    burn, conditions = solver.result(), solver.conditions
    air = Air.of(
        conditions, solver.flow, layer_overview(conditions.island.wind), layer_overview(conditions.island.height)
    )
    return Blaze.of(burn.layer, burn.story, conditions, world, air)


class Hazards:
    """A fire's smoke and heat, on every island that it lights. It is solved once, and asked about at any times."""

    def __init__(
        self,
        world: World,
        scenario: Scenario,
        *,
        island: str | None = None,
        viewpoint: Point | None = None,
        progress: Progress = silent,
    ) -> None:
        """With a `viewpoint`, only the fires that are near enough to it for particles have smoke, as in the game."""
        self._world = world
        self._islands = islands_meant(world, scenario, island)
        eye = None if viewpoint is None else self._place(viewpoint)
        self._senses = [
            Senses(
                blaze_of(world, scenario, one, share_of(progress, number, len(self._islands))),
                None if eye is None else tuple(_local(eye, one)[0].tolist()),
            )
            for number, one in enumerate(self._islands)
        ]

    def smoke(self, point: Point, time_s: float) -> float:
        """The smoke's density, from 0 to 1."""
        return float(self._smoke(point, point, time_s)[0])

    def visibility(self, start: Point, end: Point, time_s: float) -> float:
        """Along a straight line; 1 in clear air. Only smoke counts, and not hills or walls."""
        return float(self._senses[0].visibility_in(self._smoke(start, end, time_s))[0])

    def detection(self, point: Point, time_s: float) -> float:
        """The share of its detection radius that a guard would have there."""
        return float(self._senses[0].detection_in(self._smoke(point, point, time_s))[0])

    def heat(self, point: Point, time_s: float) -> float:
        """From 0 to 1, which is in a blast, or in the flames of a fire at full intensity."""
        place = self._place(point)
        each = zip(self._senses, self._islands, strict=True)
        return max(float(senses.heat(_checked(time_s), _local(place, island))[0]) for senses, island in each)

    def guard_at(self, guard: Guard, time_s: float) -> tuple[float, float, float]:
        """x, z, and its detection radius."""
        x, z, _ = patrol_of(guard, (0.0, 0.0)).pose(_checked(time_s))
        return x, z, guard.detection_m * self.detection((x, z), time_s)

    def _smoke(self, start: Point, end: Point, time_s: float) -> Array:
        ends = self._place(start), self._place(end)
        smoke = np.zeros(1)
        for senses, island in zip(self._senses, self._islands, strict=True):
            smoke += (1 - smoke) * senses.smoke(_checked(time_s), *(_local(place, island) for place in ends))
        return smoke

    def _place(self, point: Point) -> Array:
        """x, y and z in the world."""
        try:
            numbers = np.array(point, float)
        except (TypeError, ValueError):
            numbers = np.zeros(0)
        if numbers.shape not in ((2,), (3,)) or not (abs(numbers) <= _FARTHEST).all():
            raise InputError(
                f"{point!r} is not a point. Give x and z, and perhaps a height above the ground, in metres."
            )
        x, z, *above_m = numbers.tolist()
        if min(island.grid.distance_m(x, z) for island in self._islands) > _OFFSHORE_M:
            raise InputError(f"({x:g}, {z:g}) is far off the burning island. Give a place on it.")
        ground_m = max(height_at(island, x, z) for island in self._world.islands)
        return np.array([x, ground_m + (above_m[0] if above_m else EYE_M), z])


def _local(place: Array, island: Island) -> Array:
    """One row of x, y and z from an island's origin."""
    west, north = island.grid.origin
    return np.asarray(place[None] - (west, 0, north))


def _checked(time_s: float) -> float:
    if not 0 <= time_s <= _FARTHEST:
        raise InputError(f"There is no fire at {time_s:g} s. Give a time from 0 to {_FARTHEST:,.0f}.")
    return float(time_s)
