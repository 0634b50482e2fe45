"""A scenario's crowds and herds on one island: where each member is at a moment, and when fire catches it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from pyrelago.fire.presentation.gameplay.patrols import distances_along
from pyrelago.fire.solver.core.geometry import bounds, gap_to_point
from pyrelago.fire.solver.core.records import Struct
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.kernels.ground_front import MAX_TIME_S
from pyrelago.fire.solver.result import Burn
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid, Rect
from pyrelago.world.core.jit import kernel, routine
from pyrelago.world.scenario.scenario import MAX_CROWD_COUNTS, Crowd

CROWD_MEMBER = np.dtype(
    [
        *((name, "i8") for name in ("crowd", "first", "last")),  # its crowd, and its route's rows of corners
        *((name, "f8") for name in ("lap_m", "start_m", "speed_m_s", "east_m", "south_m", "tone")),
        ("caught_s", "f8"),
    ]
)
"""One person or animal, who walks laps of a route at a fixed offset east and south of it."""
_SPEED_VARIATION = 0.2
_STEP_S = 0.5
_MAX_STEPS = 20_000
_HEAD_HEIGHT_M = 2.0
"""A burning part that is higher than this above its ground catches nobody."""
_Window = tuple[int, int, float]
"""The top row and left column of a rectangle of samples, and their spacing."""


@dataclass(frozen=True, eq=False)
class CrowdSimulation:
    """The members of one island's crowds and herds, whose positions follow from the time alone.

    Positions are measured from the island's origin.
    """

    members: Array
    """`CROWD_MEMBER` records, grouped by kind."""
    corners: Array
    """All the routes' corners: x, z and distance along the route. A route that is no loop is listed there and back."""
    slices_by_kind: dict[str, slice]
    """The rows of `members` that each kind of crowd has."""

    @classmethod
    def from_crowds(cls, crowds: Iterable[Crowd], grid: Grid) -> CrowdSimulation:
        """Create the members of the crowds whose routes start on an island."""
        on_island = [(number, crowd) for number, crowd in enumerate(crowds) if grid.cell_at(*crowd.route[0])]
        members = np.zeros(0, CROWD_MEMBER)
        corners = np.zeros((0, 3))
        slices = {}
        for kind in MAX_CROWD_COUNTS:
            start = len(members)
            for number, crowd in on_island:
                if crowd.kind != kind:
                    continue
                route = np.subtract(crowd.route, grid.origin, dtype=float)
                is_loop = len(route) > 1 and crowd.route[0] == crowd.route[-1]
                if not is_loop:
                    route = np.vstack([route, route[::-1]])
                distances_m = distances_along(route)
                members = np.append(members, _create_members(number, crowd, len(corners), distances_m))
                corners = np.vstack([corners, np.column_stack([route, distances_m])])
            slices[kind] = slice(start, len(members))
        simulation = cls(members, corners, slices)
        simulation.poses(0)  # compiles the kernel here, so that the main thread never has to
        return simulation

    def with_fire(self, burn: Burn, conditions: FireConditions) -> CrowdSimulation:
        """Return the crowds with the time at which a fire catches each member.

        A member is caught on burning ground, or within touch of a part that burns strongly.
        """
        members = self.members.copy()
        grid = burn.layer.grid
        for number in np.unique(members["crowd"]).tolist():
            in_crowd = members["crowd"] == number
            crowd = members[in_crowd]
            rect = self._covered_rect(crowd, grid)
            window = rect.top, rect.left, float(grid.spacing_m)
            hot_s = _hot_spans(burn, conditions, rect, window)
            spans_s = hot_s[np.isfinite(hot_s[..., 0])]
            if spans_s.size:
                last_s = min(float(spans_s[:, 1].max()), burn.solved_to_s, MAX_TIME_S)
                _find_catch_times(crowd, self.corners, window, hot_s, float(spans_s[:, 0].min()), last_s)
                members["caught_s"][in_crowd] = crowd["caught_s"]
        return replace(self, members=members)

    def poses(self, time_s: float) -> Array:
        """Return each member's x, z, and east and south velocity. A caught member stays where it was."""
        poses = np.empty((len(self.members), 4))
        _pose_all(self.members, self.corners, float(time_s), poses)
        return poses

    def _covered_rect(self, crowd: Array, grid: Grid) -> Rect:
        """Return the rectangle of samples that one crowd's members can stand on."""
        route = self.corners[crowd["first"][0] : crowd["last"][0] + 1, :2]
        spread_m = np.hypot(crowd["east_m"], crowd["south_m"]).max()
        left, top = (route.min(0) - spread_m) // grid.spacing_m
        right, bottom = (route.max(0) + spread_m) // grid.spacing_m
        return Rect(int(top), int(left), int(bottom) + 2, int(right) + 2).clipped(grid.rect)


def _hot_spans(burn: Burn, conditions: FireConditions, rect: Rect, window: _Window) -> Array:
    """Return two spans of time for each sample: when its ground burns, and when the parts beside it do.

    The last two axes are ground or parts, and start or end.
    """
    settings = conditions.settings
    hot_s = np.empty((*rect.shape, 2, 2), np.float32)
    hot_s[..., 0, 0] = burn.layer.read(rect)
    hot_s[..., 0, 1] = hot_s[..., 0, 0] + conditions.fuels["burn_s"][conditions.island.material.read(rect)]
    hot_s[..., 1, :] = (np.inf, -np.inf)
    strong_s = burn.events.caught_s + settings.strong * settings.grow_s
    _mark_parts(burn.events.parts.objects, burn.events.burn_states, strong_s, settings.touch_m, window, hot_s)
    return hot_s


def _create_members(number: int, crowd: Crowd, first_corner: int, distances_m: Array) -> Array:
    """Create a crowd's members at random. Raising its count only adds members, and moves none."""
    members = np.zeros(crowd.count, CROWD_MEMBER)
    along, pace, angle, radius, tone = np.random.RandomState(number).rand(crowd.count, 5).T
    members["crowd"] = number
    members["first"] = first_corner
    members["last"] = first_corner + len(distances_m) - 1
    members["lap_m"] = distances_m[-1]
    members["start_m"] = along * distances_m[-1]
    members["tone"] = tone
    members["speed_m_s"] = crowd.speed_m_s * (1 + _SPEED_VARIATION * (2 * pace - 1))
    members["caught_s"] = math.inf
    offset_m = crowd.spread_m * np.sqrt(radius)  # the root spreads them evenly over a disc
    members["east_m"] = offset_m * np.cos(math.tau * angle)
    members["south_m"] = offset_m * np.sin(math.tau * angle)
    return members


@routine
def _pose(member: Struct, corners: Array, time_s: float) -> tuple[float, float, float, float]:
    """Return a member's x, z, and east and south velocity, after it has walked for a time."""
    first = member["first"]
    last = member["last"]
    if not member["lap_m"]:
        return corners[first, 0] + member["east_m"], corners[first, 1] + member["south_m"], 0.0, 0.0
    along_m = (member["start_m"] + member["speed_m_s"] * time_s) % member["lap_m"]
    while last - first > 1:
        middle = (first + last) // 2
        if corners[middle, 2] <= along_m:
            first = middle
        else:
            last = middle
    leg_m = corners[last, 2] - corners[first, 2]
    into_leg_m = along_m - corners[first, 2]
    east = (corners[last, 0] - corners[first, 0]) / leg_m
    south = (corners[last, 1] - corners[first, 1]) / leg_m
    x = corners[first, 0] + into_leg_m * east + member["east_m"]
    z = corners[first, 1] + into_leg_m * south + member["south_m"]
    return x, z, east * member["speed_m_s"], south * member["speed_m_s"]


@kernel
def _pose_all(members: Array, corners: Array, time_s: float, poses: Array) -> None:
    for index in range(len(members)):
        walked_s = min(time_s, members[index]["caught_s"])
        poses[index, 0], poses[index, 1], poses[index, 2], poses[index, 3] = _pose(members[index], corners, walked_s)


@kernel
def _mark_parts(
    objects: Array, burn_states: Array, strong_s: Array, touch_m: float, window: _Window, hot_s: Array
) -> None:
    """Widen each sample's second span of time to cover the burning of all the parts within touch of it."""
    top, left, spacing_m = window
    for index in range(len(objects)):
        shape = objects[index]["shape"]
        state = burn_states[index]
        from_s = strong_s[index] if shape["bottom"] <= _HEAD_HEIGHT_M else max(strong_s[index], state["fell_s"])
        if from_s < state["spent_s"]:
            west, north, east, south = bounds(shape, touch_m)
            first_row = max(math.ceil(north / spacing_m), top)
            first_column = max(math.ceil(west / spacing_m), left)
            end_row = min(int(south / spacing_m) + 1, top + hot_s.shape[0])
            end_column = min(int(east / spacing_m) + 1, left + hot_s.shape[1])
            for row in range(first_row, end_row):
                for column in range(first_column, end_column):
                    if gap_to_point(shape, column * spacing_m, row * spacing_m) <= touch_m:
                        span_s = hot_s[row - top, column - left, 1]
                        span_s[0] = min(span_s[0], from_s)
                        span_s[1] = max(span_s[1], state["spent_s"])


@kernel
def _find_catch_times(
    members: Array, corners: Array, window: _Window, hot_s: Array, first_s: float, last_s: float
) -> None:
    """Walk each member through time, and set its `caught_s` when it first stands on a hot sample."""
    top, left, spacing_m = window
    step_s = max(_STEP_S, (last_s - first_s) / _MAX_STEPS)
    skipped_s = step_s - _STEP_S  # in a fire of days, a sample can catch and burn out between two steps
    for member in members:
        for step in range(int(first_s / step_s), int((last_s + skipped_s) / step_s) + 1):
            time_s = step * step_s
            x, z, _, _ = _pose(member, corners, time_s)
            row = math.floor(z / spacing_m + 0.5) - top
            column = math.floor(x / spacing_m + 0.5) - left
            if 0 <= row < hot_s.shape[0] and 0 <= column < hot_s.shape[1]:
                spans_s = hot_s[row, column]
                on_ground = spans_s[0, 0] <= time_s < spans_s[0, 1] + skipped_s
                if on_ground or spans_s[1, 0] <= time_s < spans_s[1, 1] + skipped_s:
                    member["caught_s"] = time_s
                    break
