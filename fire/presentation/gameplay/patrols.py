"""Where a guard is on its route at a moment, and when and where smoke hides that route."""

from __future__ import annotations

import math
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from pyrelago.fire.presentation.gameplay.hazard_sampler import HazardSampler
from pyrelago.fire.presentation.sources.records import EYE_HEIGHT_M
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.scenario.scenario import Guard

HIDING_DENSITY = 0.5
"""A position counts as hidden where the smoke is at least this dense."""
_MAX_SAMPLES = 64


@dataclass(frozen=True, eq=False)
class Patrol:
    """A guard's route, measured out so that the guard can be found at any time.

    Positions are x and z from the island's origin.
    """

    guard: Guard
    corners: Array
    corner_distances_m: Array
    """How far along the route each corner is."""

    @property
    def length_m(self) -> float:
        """The length of the route, one way."""
        return float(self.corner_distances_m[-1])

    @property
    def sample_distances_m(self) -> Array:
        """The evenly spaced distances along the route at which smoke is sampled."""
        return np.linspace(0, self.length_m, min(int(self.length_m) + 2, _MAX_SAMPLES))

    @property
    def is_loop(self) -> bool:
        """Whether the route ends where it starts. If not, the guard walks it there and back."""
        return self.guard.route[0] == self.guard.route[-1]

    def distance_at(self, time_s: float) -> float:
        """Return how far from the route's start the guard is at a time, measured along the route."""
        walked_m = self.guard.speed_m_s * time_s
        length_m = self.length_m
        if not length_m:
            return 0.0
        return walked_m % length_m if self.is_loop else length_m - abs(walked_m % (2 * length_m) - length_m)

    def pose(self, time_s: float) -> tuple[float, float, float]:
        """Return the guard's x and z at a time, and the bearing that it faces, in radians.

        Every frame calls this, so it computes with plain floats.
        """
        along_m = self.distance_at(time_s)
        corners, distances_m = self._plain_lists
        leg = min(bisect_right(distances_m, along_m), len(corners) - 1)
        x, z = corners[max(leg - 1, 0)]
        next_x, next_z = corners[leg]
        share = (along_m - distances_m[leg - 1]) / (math.hypot(next_x - x, next_z - z) or math.inf)
        returning = not self.is_loop and self.guard.speed_m_s * time_s % (2 * self.length_m or 1) > self.length_m
        bearing = math.atan2(next_x - x, z - next_z) + (math.pi if returning else 0.0)
        return x + share * (next_x - x), z + share * (next_z - z), bearing

    @cached_property
    def _plain_lists(self) -> tuple[list[list[float]], list[float]]:
        return self.corners.tolist(), self.corner_distances_m.tolist()

    def positions_at(self, along_m: Array) -> Array:
        """Return the x and z at each distance along the route."""
        return np.stack([np.interp(along_m, self.corner_distances_m, axis) for axis in self.corners.T], -1)


@lru_cache(maxsize=256)
def guard_patrol(guard: Guard, origin: tuple[float, float]) -> Patrol:
    """Return a guard's patrol, measured from an island's origin."""
    corners = np.subtract(guard.route, origin, dtype=float)
    return Patrol(guard, corners, distances_along(corners))


def distances_along(corners: Array) -> Array:
    """Return how far along a route each of its corners is, given rows of x and z."""
    return np.cumsum([0, *np.hypot(*np.diff(corners, axis=0).T)])


def smoke_along_patrol(
    sampler: HazardSampler, patrol: Patrol, times_s: Array, progress: Progress = no_progress
) -> Array:
    """Return the smoke's density at eye level along a route, as a rule judges it.

    The result is an array of times × the patrol's `sample_distances_m`.
    """
    eyes = sampler.above_ground(patrol.positions_at(patrol.sample_distances_m), EYE_HEIGHT_M)
    return sampler.smoke_over_time(times_s, eyes, progress)
