"""One frame of the fire as a game would have it, as a value."""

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
    """Of ground, in metres from the island's origin."""

    west: float
    north: float
    side_m: float

    @classmethod
    def around(cls, x: float, z: float, side_m: float, step_m: float) -> GroundSquare:
        """Its corner keeps to multiples of the step."""
        west, north = (round((at - side_m / 2) / step_m) * step_m for at in (x, z))
        return cls(west, north, side_m)


class GroundPatch(NamedTuple):
    """Values over a square, north row first."""

    square: GroundSquare
    values: Array

    def at(self, x: float, z: float) -> float:
        """0 outside it."""
        west, north, side_m = self.square
        row, column = (int(share * len(self.values) // 1) for share in ((z - north) / side_m, (x - west) / side_m))
        return float(self.values[row, column]) if 0 <= min(row, column) <= max(row, column) < len(self.values) else 0.0


@dataclass(frozen=True, eq=False)
class HazardReadings:
    """What the smoke and the heat do to those who are there."""

    detections: dict[int, float]
    """The share of its radius that each guard has, by its place in the scenario's list."""
    routes: dict[int, Array]
    """The smoke's density at the stops of each route that is on show."""
    heat: float = 0.0
    visibility: float = 1.0
    """Both the walker's."""
    hazard_map: GroundPatch | None = None
    """Smoke and heat at eye level, for their overlay."""
    hidden: Array | None = None
    """For each member of the crowds, whether smoke hides it."""


@dataclass(frozen=True, eq=False)
class FireFrame:
    sources: FireSources
    fires: Array
    slots: Array
    frame: int
    """The director's count, by which a slot tells when it was stolen."""
    far_fires: Array
    """Fires that the design view adds."""
    smoke: Array
    effects: Array
    scan: FrontScan
    hazards: HazardReadings | None

    @cached_property
    def cost(self) -> FrameCost:
        return FrameCost.from_fires(self.fires, len(self.effects), self.sources.presentation)
