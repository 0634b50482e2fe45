"""The maps from which a game can spread the ground's fire on the GPU."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pyrelago.fire.solver.core.rasteriser import mark_solids
from pyrelago.fire.solver.core.records import WALL_MARGIN_M
from pyrelago.fire.solver.inputs.buildings import wall_parts
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.inputs.ignitions import pack_water, spot_shape
from pyrelago.fire.solver.result import Burn
from pyrelago.fire.solver.wind.flow_map import FlowMap
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.layer import Layer
from pyrelago.world.objects.parts import NO_INDEX, OBJECT_SHAPE
from pyrelago.world.terrain.surface import SEA_LEVEL_M

MAX_SIDE = 513
"""The most samples that the maps have a side."""
NEVER_S = 1e9
"""Stands for infinity, which a shader cannot do sums with."""


@dataclass(frozen=True, eq=False)
class SpreadMaps:
    conditions: FireConditions
    rect: Rect
    combustion: Array
    """The calm rate, the wind response, and the wind that the slope acts as, east and south."""
    flow: Array
    """The matrix that the scenario's wind goes through, less the share of painted wind."""
    extras: Array
    """Painted wind, east and south; when a seed lights the sample; and from when it is wet."""
    solved_s: Array
    """The solver's times, which the spread does not read."""
    solved_outside: Layer
    """The solver's times outside the maps."""

    @classmethod
    def build(cls, burn: Burn, conditions: FireConditions, flow: FlowMap) -> SpreadMaps:
        """Ignitions, embers, crowns and objects are not the ground's rule, so their seeds are the solver's.

        So are the times beside a wall and beyond an ignition's reach, which the maps have no room for.
        """
        island = conditions.island
        rules = conditions.params[0]
        rect = _window(burn)
        margin = rect.grown(1).clipped(island.grid.rect)
        height = island.height.read(margin)
        rises = np.dstack([np.gradient(height, island.grid.spacing_m, axis=axis) for axis in (1, 0)])[
            rect.slices_in(margin)
        ]
        fuels = conditions.fuels[island.material.read(rect)]
        calm_m_s = fuels["spread_m_s"] * rules["dryness"] * island.flammability.read(rect)
        calm_m_s *= (calm_m_s >= rules["min_spread_m_s"]) & (height[rect.slices_in(margin)] > SEA_LEVEL_M)
        wind = island.wind.read(rect)
        solved_s = burn.layer.read(rect)
        sown_s = burn.events.seeds["time_s"].astype(np.float32)[burn.events.seed_indices.read(rect)]
        solvers = _beside_walls(conditions, rect) | _out_of_reach(conditions, rect)
        seeded_s = np.where((solved_s == sown_s) | (solvers & np.isfinite(solved_s)), solved_s, NEVER_S)
        calm_m_s[solvers] = 0
        maps = (
            np.dstack([calm_m_s, fuels["wind_response"], rises * rules["slope_wind_m_s"]]),
            _flow_on_arrival(flow, rect, burn, solved_s) * (1 - wind[..., 2:]),
            np.dstack([wind[..., :2] * wind[..., 2:], seeded_s, _wet_from_s(conditions, rect)]),
        )
        beyond = burn.layer.write(np.full(rect.shape, np.inf, np.float32), rect.top, rect.left)
        combustion, matrices, extras = (one.astype(np.float32) for one in maps)
        return cls(conditions, rect, combustion, matrices, extras, solved_s, beyond)

    def step_times_s(self) -> tuple[float, float]:
        """About the least time in which the fire crosses a sample, which is as far as one pass can take it; and how
        much later than a sample a neighbour may burn and still improve it, which is about its drift.
        """
        rules = self.conditions.params[0]
        (calm_m_s, response, *slope) = np.moveaxis(self.combustion, -1, 0)
        wind_m_s = self.conditions.wind_keys["speed_m_s"].max() * np.linalg.norm(self.flow, axis=2) / np.sqrt(2)
        push = rules["midflame_share"] * (wind_m_s + np.linalg.norm(self.extras[..., :2], axis=2)) + np.hypot(*slope)
        if not (burns := (calm_m_s > 0) & np.isfinite(self.solved_s)).any():
            return 60.0, 0.0
        heads_s = rules["spacing_m"] / (calm_m_s * (1 + response * push))[burns]
        most = float(rules["max_length_to_breadth"])
        ratio = (0.936 * np.exp(0.2566 * push[burns].clip(0, 40)) - 0.397).clip(1, most)
        return float(0.9 * heads_s.min()), float(np.quantile(heads_s * 2 * (ratio**2 - 1), 0.1))


def _beside_walls(conditions: FireConditions, rect: Rect) -> Array:
    """The samples of a block from which a step may meet a wall."""
    spacing_m = float(conditions.island.grid.spacing_m)
    walls = conditions.parts.objects["shape"][wall_parts(conditions.parts, conditions.settings)]
    walls["radius"] += 1.5 * (spacing_m + WALL_MARGIN_M)
    clear = np.ones(rect.shape, np.uint8)
    if len(walls):
        mark_solids(walls, rect.left * spacing_m, rect.top * spacing_m, spacing_m, clear)
    return np.asarray(clear == 0)


def _out_of_reach(conditions: FireConditions, rect: Rect) -> Array:
    """The samples of a block that fire from some ignition may be barred from."""
    grid = conditions.island.grid
    spacing_m = float(grid.spacing_m)
    beyond = np.zeros(rect.shape, np.bool_)
    for one in conditions.ignitions:
        if one.reach_m:
            shape = np.array([spot_shape(one, grid, one.reach_m + one.radius_m * (not one.dynamite))], OBJECT_SHAPE)
            outside = np.ones(rect.shape, np.uint8)
            mark_solids(shape, rect.left * spacing_m, rect.top * spacing_m, spacing_m, outside)
            beyond |= outside == 1
    return beyond


def _flow_on_arrival(flow: FlowMap, rect: Rect, burn: Burn, solved_s: Array) -> Array:
    """The flow over a block, without the bend of a building that has fallen by the time that the fire comes."""
    buildings = flow.buildings(rect)
    if not buildings.size:
        return flow.read(rect)
    fallen = (buildings != NO_INDEX) & (burn.events.collapsed_s[buildings] < solved_s)
    return np.where(fallen[..., None], flow.read_hills(rect), flow.read(rect))


def _window(burn: Burn) -> Rect:
    """It holds all that the solver burns, with a margin; or failing that, the rows and columns that it burns first."""
    grid = burn.layer.grid
    first = burn.events.seeds["shape"][0]
    row, column = (round(first[axis] / grid.spacing_m) for axis in "zx")
    around = Rect(row, column, row + 1, column + 1).grown(MAX_SIDE - 1).clipped(grid.rect)
    times_s = burn.layer.read(around)
    span = []
    for axis, start, origin in ((1, row, around.top), (0, column, around.left)):
        earliest_s = times_s.min(axis)
        lines = origin + np.argsort(earliest_s, kind="stable")[: min(np.isfinite(earliest_s).sum(), MAX_SIDE - 32)]
        low, high = int(lines.min(initial=start)), int(lines.max(initial=start))
        side = min(high - low + 33, MAX_SIDE) | 1
        span.append(((low + high + 1 - side) // 2, (low + high + 1 - side) // 2 + side))
    return Rect(span[0][0], span[1][0], span[0][1], span[1][1]).clipped(grid.rect)


def _wet_from_s(conditions: FireConditions, rect: Rect) -> Array:
    grid = conditions.island.grid
    wet_s = np.full(rect.shape, NEVER_S)
    z, x = np.mgrid[rect.slices] * grid.spacing_m
    for shape, time_s in pack_water(conditions.water, grid).tolist():
        middle_x, middle_z, cos, sin, half_m, _, radius_m, *_ = shape
        along = (x - middle_x) * cos + (z - middle_z) * sin
        across = (z - middle_z) * cos - (x - middle_x) * sin
        np.minimum(wet_s, time_s, out=wet_s, where=np.hypot((abs(along) - half_m).clip(0), across) <= radius_m)
    return wet_s
