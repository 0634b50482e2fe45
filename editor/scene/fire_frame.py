"""One frame of the fire as a game would present it, as a value."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pyrelago.fire.presentation.budget.director import FrameCost
from pyrelago.fire.presentation.sources.fire_sources import FireSources
from pyrelago.fire.presentation.sources.front_scan import FrontScan
from pyrelago.world.core.arrays import Array

HAZARD_MAP_SIDE = 97
"""How many samples the map of smoke and heat has along each side."""


class GroundSquare(NamedTuple):
    """A square of ground, in metres from the island's origin."""

    west: float
    north: float
    side_m: float

    @classmethod
    def around(cls, x: float, z: float, side_m: float, step_m: float) -> GroundSquare:
        """Return a square about a position, with its corner snapped to multiples of the step."""
        west, north = (round((centre_m - side_m / 2) / step_m) * step_m for centre_m in (x, z))
        return cls(west, north, side_m)


class GroundPatch(NamedTuple):
    """A grid of values over a square of ground, north row first."""

    square: GroundSquare
    values: Array

    def at(self, x: float, z: float) -> float:
        """Return the value at a position, or 0 outside the square."""
        west, north, side_m = self.square
        side = len(self.values)
        row = int((z - north) / side_m * side // 1)
        column = int((x - west) / side_m * side // 1)
        return float(self.values[row, column]) if 0 <= row < side and 0 <= column < side else 0.0


@dataclass(frozen=True, eq=False)
class HazardReadings:
    """What the smoke and the heat do to the guards, the crowds and the walker in one frame."""

    detections: dict[int, float]
    """The share of its detection radius that each guard keeps, by its index in the scenario."""
    routes: dict[int, Array]
    """The smoke's density at the sample points of each route that is drawn."""
    heat: float = 0.0
    visibility: float = 1.0
    """The heat and the visibility are the walker's."""
    hazard_map: GroundPatch | None = None
    """Smoke and heat at eye level, for their overlay."""
    hidden: Array | None = None
    """For each member of the crowds, whether smoke hides it."""


@dataclass(frozen=True, eq=False)
class FireFrame:
    """The fires, pool slots, smoke and effects that are presented in one frame."""

    sources: FireSources
    fires: Array
    slots: Array
    frame: int
    """The director's frame number, to compare with a slot's `stolen_in`."""
    far_fires: Array
    """Fires that the design view adds."""
    smoke: Array
    effects: Array
    scan: FrontScan
    hazards: HazardReadings | None

    @cached_property
    def cost(self) -> FrameCost:
        """What this frame would cost a game."""
        return FrameCost.from_fires(self.fires, len(self.effects), self.sources.presentation)
