"""A scenario's crowds and herds on one island: where each member is at a moment, and when fire catches it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from pyrelago.fire.solver.core.geometry import bounds, gap_to_point
from pyrelago.fire.solver.core.records import Struct
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.result import Burn
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid, Rect
from pyrelago.world.core.jit import kernel, routine
from pyrelago.world.scenario.scenario import MAX_CROWD_COUNTS, Crowd

CROWD_MEMBER = np.dtype(
    [
        *((name, "i8") for name in ("crowd", "first", "last")),  # its route's corners
        *((name, "f8") for name in ("lap_m", "start_m", "speed_m_s", "east_m", "south_m", "tone")),
        ("caught_s", "f8"),
    ]
)
_PACE_SPREAD = 0.2
_STEP_S = 0.5
_MAX_STEPS = 20_000
_HEAD_HEIGHT_M = 2.0
"""A burning part that is higher than this above its ground catches nobody."""


@dataclass(frozen=True, eq=False)
class CrowdSimulation:
    """Places are from the island's origin."""

    members: Array
    corners: Array
    """x, z, and how far along its route. A route that is no round is listed there and back."""
    slices_by_kind: dict[str, slice]
    """The members of each kind."""

    @classmethod
    def from_crowds(cls, crowds: Iterable[Crowd], grid: Grid) -> CrowdSimulation:
        """A crowd belongs to the island that it starts on."""
        here = [(number, crowd) for number, crowd in enumerate(crowds) if grid.cell_at(*crowd.route[0])]
        members = np.zeros(0, CROWD_MEMBER)
        corners = np.zeros((0, 3))
        spans = {}
        for kind in MAX_CROWD_COUNTS:
            start = len(members)
            for number, crowd in (pair for pair in here if pair[1].kind == kind):
                route = np.subtract(crowd.route, grid.origin, dtype=float)
                route = (
                    route if len(route) > 1 and crowd.route[0] == crowd.route[-1] else np.vstack([route, route[::-1]])
                )
                reached_m = np.cumsum([0, *np.hypot(*np.diff(route, axis=0).T)])
                members = np.append(members, _create_members(number, crowd, len(corners), reached_m))
                corners = np.vstack([corners, np.column_stack([route, reached_m])])
            spans[kind] = slice(start, len(members))
        throng = cls(members, corners, spans)
        throng.poses(0)  # so that the main thread never has to compile it
        return throng

    def with_fire(self, burn: Burn, conditions: FireConditions) -> CrowdSimulation:
        """One is caught on ground that is alight, or within touch of a part that burns strongly."""
        members = self.members.copy()
        grid = burn.layer.grid
        rules = conditions.settings
        for crowd in np.unique(members["crowd"]).tolist():
            own = members[members["crowd"] == crowd]
            route = self.corners[own["first"][0] : own["last"][0] + 1]
            stray_m = np.hypot(own["east_m"], own["south_m"]).max()
            (left, top) = (route[:, :2].min(0) - stray_m) // grid.spacing_m
            (right, bottom) = (route[:, :2].max(0) + stray_m) // grid.spacing_m
            rect = Rect(int(top), int(left), int(bottom) + 2, int(right) + 2).clipped(grid.rect)
            hot_s = np.empty((*rect.shape, 2, 2), np.float32)
            hot_s[..., 0, 0] = burn.layer.read(rect)
            hot_s[..., 1, :] = (np.inf, -np.inf)
            hot_s[..., 0, 1] = hot_s[..., 0, 0] + conditions.fuels["burn_s"][conditions.island.material.read(rect)]
            window = (rect.top, rect.left, float(grid.spacing_m))
            strong_s = burn.events.caught_s + rules.strong * rules.grow_s
            _mark_parts(burn.events.parts.objects, burn.events.burn_states, strong_s, rules.touch_m, window, hot_s)
            if (spells := hot_s[np.isfinite(hot_s[..., 0])]).size:
                last_s = min(float(spells[:, 1].max()), burn.solved_to_s, 1e7)
                _find_catch_times(own, self.corners, window, hot_s, float(spells[:, 0].min()), last_s)
                members["caught_s"][members["crowd"] == crowd] = own["caught_s"]
        return replace(self, members=members)

    def poses(self, time_s: float) -> Array:
        """x and z, and the velocity east and south. One that is caught stays where it was."""
        poses = np.empty((len(self.members), 4))
        _pose_all(self.members, self.corners, float(time_s), poses)
        return poses


def _create_members(number: int, crowd: Crowd, first: int, reached_m: Array) -> Array:
    """A larger count only adds members."""
    members = np.zeros(crowd.count, CROWD_MEMBER)
    (along, pace, angle, out, tone) = np.random.RandomState(number).rand(crowd.count, 5).T
    members["crowd"] = number
    members["first"] = first
    members["last"] = first + len(reached_m) - 1
    members["lap_m"] = reached_m[-1]
    members["start_m"] = along * reached_m[-1]
    members["tone"] = tone
    members["speed_m_s"] = crowd.speed_m_s * (1 + _PACE_SPREAD * (2 * pace - 1))
    members["caught_s"] = math.inf
    members["east_m"], members["south_m"] = (
        crowd.spread_m * np.sqrt(out) * [np.cos(math.tau * angle), np.sin(math.tau * angle)]
    )
    return members


@routine
def _pose(member: Struct, corners: Array, time_s: float) -> tuple[float, float, float, float]:
    first = member["first"]
    last = member["last"]
    if not member["lap_m"]:
        return corners[first, 0] + member["east_m"], corners[first, 1] + member["south_m"], 0.0, 0.0
    along_m = (member["start_m"] + member["speed_m_s"] * time_s) % member["lap_m"]
    while last - first > 1:
        middle = (first + last) // 2
        first, last = (middle, last) if corners[middle, 2] <= along_m else (first, middle)
    leg_m = corners[last, 2] - corners[first, 2]
    gone_m = along_m - corners[first, 2]
    east = (corners[last, 0] - corners[first, 0]) / leg_m
    south = (corners[last, 1] - corners[first, 1]) / leg_m
    x = corners[first, 0] + gone_m * east + member["east_m"]
    z = corners[first, 1] + gone_m * south + member["south_m"]
    return x, z, east * member["speed_m_s"], south * member["speed_m_s"]


@kernel
def _pose_all(members: Array, corners: Array, time_s: float, poses: Array) -> None:
    for at in range(len(members)):
        poses[at, 0], poses[at, 1], poses[at, 2], poses[at, 3] = _pose(
            members[at], corners, min(time_s, members[at]["caught_s"])
        )


@kernel
def _mark_parts(
    objects: Array, fates: Array, strong_s: Array, touch_m: float, window: tuple[int, int, float], hot_s: Array
) -> None:
    """A cell keeps one spell for its ground, and one that spans those of all the parts beside it."""
    top, left, spacing_m = window
    for index in range(len(objects)):
        shape = objects[index]["shape"]
        fate = fates[index]
        from_s = strong_s[index] if shape["bottom"] <= _HEAD_HEIGHT_M else max(strong_s[index], fate["fell_s"])
        if from_s < fate["spent_s"]:
            west, north, east, south = bounds(shape, touch_m)
            for row in range(
                max(math.ceil(north / spacing_m), top), min(int(south / spacing_m) + 1, top + hot_s.shape[0])
            ):
                for column in range(
                    max(math.ceil(west / spacing_m), left), min(int(east / spacing_m) + 1, left + hot_s.shape[1])
                ):
                    if gap_to_point(shape, column * spacing_m, row * spacing_m) <= touch_m:
                        spell = hot_s[row - top, column - left, 1]
                        spell[0] = min(spell[0], from_s)
                        spell[1] = max(spell[1], fate["spent_s"])


@kernel
def _find_catch_times(
    members: Array, corners: Array, window: tuple[int, int, float], hot_s: Array, first_s: float, last_s: float
) -> None:
    top, left, spacing_m = window
    step_s = max(_STEP_S, (last_s - first_s) / _MAX_STEPS)
    for member in members:
        for step in range(int(first_s / step_s), int(last_s / step_s) + 1):
            x, z, _, _ = _pose(member, corners, step * step_s)
            row = math.floor(z / spacing_m + 0.5) - top
            column = math.floor(x / spacing_m + 0.5) - left
            if 0 <= row < hot_s.shape[0] and 0 <= column < hot_s.shape[1]:
                spells = hot_s[row, column]
                time_s = step * step_s
                if spells[0, 0] <= time_s < spells[0, 1] or spells[1, 0] <= time_s < spells[1, 1]:
                    member["caught_s"] = time_s
                    break
