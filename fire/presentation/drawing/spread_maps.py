"""The texture maps from which a shader can spread the ground fire on the GPU."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pyrelago.fire.fuel.materials import calm_rates_m_s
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
"""The most samples along one side of the maps."""
NEVER_S = 1e9
"""The time that represents infinity, which a shader cannot compute with."""
_WINDOW_MARGIN = 16
"""The samples that the maps reach past the burnt ground, on each side."""
_ROTHERMEL_CHANNELS = ("midflame_share", "wind_coefficient", "wind_exponent", "wind_limit_m_s")


@dataclass(frozen=True, eq=False)
class SpreadMaps:
    """The four-channel maps, over one rectangle of an island, that spread.frag reads."""

    conditions: FireConditions
    rect: Rect
    combustion: Array
    """The paced rate of spread in calm air, the wind response, and the east and south wind that the slope acts as.

    For a standard fuel the last three are its slope coefficient and the ground's gradient.
    """
    rothermel: Array
    """A standard fuel's midflame share, wind coefficient, wind exponent and wind limit; 0 for a simple material."""
    flow: Array
    """The 2 × 2 matrix that bends the scenario's wind, scaled down by the weight of painted wind."""
    extras: Array
    """The painted wind, east and south; when a seed lights the sample; and from when the sample is wet."""
    solved_s: Array
    """The solver's arrival times in the rectangle, for comparison. The GPU's spread does not read them."""
    solved_outside: Layer
    """The solver's arrival times outside the rectangle."""

    @classmethod
    def build(cls, burn: Burn, conditions: FireConditions, flow: FlowMap) -> SpreadMaps:
        """Build the maps over the ground that a solved fire burns.

        The GPU runs only the ground's rule, so fire from ignitions, embers, crowns and objects is seeded at the
        solver's times. So are samples beside a wall or beyond an ignition's reach, which the maps cannot describe.
        """
        island = conditions.island
        params = conditions.params[0]
        rect = _choose_window(burn)
        padded = rect.grown(1).clipped(island.grid.rect)
        inner = rect.slices_in(padded)
        height = island.height.read(padded)
        slopes = np.dstack([np.gradient(height, island.grid.spacing_m, axis=axis) for axis in (1, 0)])[inner]
        from_solver = _beside_walls(conditions, rect) | _out_of_reach(conditions, rect)

        fuels = conditions.fuels[island.material.read(rect)]
        calm_m_s = calm_rates_m_s(fuels, island.flammability.read(rect), params["dryness"], conditions.settings)
        calm_m_s *= params["pace"] * (height[inner] > SEA_LEVEL_M)
        calm_m_s[from_solver] = 0
        is_standard = fuels["wind_exponent"] > 0
        response = np.where(is_standard, fuels["slope_coefficient"], fuels["wind_response"])
        slope_scale = np.where(is_standard, 1.0, params["slope_wind_m_s"])
        combustion = np.dstack([calm_m_s, response, slopes * slope_scale[..., None]])
        rothermel = np.dstack([fuels[name] for name in _ROTHERMEL_CHANNELS])

        solved_s = burn.layer.read(rect)
        seed_times_s = burn.events.seeds["time_s"].astype(np.float32)[burn.events.seed_indices.read(rect)]
        seeded_s = np.where((solved_s == seed_times_s) | (from_solver & np.isfinite(solved_s)), solved_s, NEVER_S)
        painted = island.wind.read(rect)
        matrices = _flow_on_arrival(flow, rect, burn, solved_s) * (1 - painted[..., 2:])
        extras = np.dstack([painted[..., :2] * painted[..., 2:], seeded_s, _wet_from_s(conditions, rect)])
        return cls(
            conditions,
            rect,
            combustion=combustion.astype(np.float32),
            rothermel=rothermel.astype(np.float32),
            flow=matrices.astype(np.float32),
            extras=extras.astype(np.float32),
            solved_s=solved_s,
            solved_outside=burn.layer.write(np.full(rect.shape, np.inf, np.float32), rect.top, rect.left),
        )

    def step_times_s(self) -> tuple[float, float]:
        """Estimate the two times that pace the GPU's passes.

        The first is about the least time in which the fire crosses a sample, which is as far as one pass can take it.
        The second is how much later than a sample a neighbour may burn and still improve that sample's time, which is
        about the drift of the fire's ellipse.
        """
        params = self.conditions.params[0]
        burns = (self.combustion[..., 0] > 0) & np.isfinite(self.solved_s)
        if not burns.any():
            return 60.0, 0.0
        calm_m_s, response, *slope = self.combustion[burns].T
        steepness = np.hypot(*slope)
        wind_m_s = self.conditions.wind_keys["speed_m_s"].max() * np.linalg.norm(self.flow[burns], axis=1) / np.sqrt(2)
        wind_m_s += np.linalg.norm(self.extras[burns, :2], axis=1)
        effective_wind_m_s = params["midflame_share"] * wind_m_s + steepness
        factor = response * effective_wind_m_s
        standard = self.rothermel[burns, 2] > 0
        factor[standard], effective_wind_m_s[standard] = _uphill_rothermel(
            self.rothermel[burns][standard], response[standard], wind_m_s[standard], steepness[standard]
        )
        crossing_s = params["spacing_m"] / (calm_m_s * (1 + factor))
        max_ratio = float(params["max_length_to_breadth"])
        ratio = (0.936 * np.exp(0.2566 * effective_wind_m_s.clip(0, 40)) - 0.397).clip(1, max_ratio)
        return float(0.9 * crossing_s.min()), float(np.quantile(crossing_s * 2 * (ratio**2 - 1), 0.1))


def _uphill_rothermel(rothermel: Array, slope_coefficient: Array, wind_m_s: Array, rise: Array) -> tuple[Array, Array]:
    """Return standard fuels' wind and slope factor, and their effective wind, if the wind blew straight uphill."""
    share, coefficient, exponent, limit_m_s = rothermel.T
    factor = coefficient * (share * wind_m_s * np.hypot(1, rise)) ** exponent + slope_coefficient * rise**2
    effective_m_s = np.minimum((factor / coefficient) ** (1 / exponent), limit_m_s)
    return coefficient * effective_m_s**exponent, effective_m_s


def _beside_walls(conditions: FireConditions, rect: Rect) -> Array:
    """Mask the samples of a rectangle from which a step of the fire may meet a wall."""
    spacing_m = float(conditions.island.grid.spacing_m)
    walls = conditions.parts.objects["shape"][wall_parts(conditions.parts, conditions.island, conditions.settings)]
    walls["radius"] += 1.5 * (spacing_m + WALL_MARGIN_M)
    clear = np.ones(rect.shape, np.uint8)
    if len(walls):
        mark_solids(walls, rect.left * spacing_m, rect.top * spacing_m, spacing_m, clear)
    return np.asarray(clear == 0)


def _out_of_reach(conditions: FireConditions, rect: Rect) -> Array:
    """Mask the samples of a rectangle that lie beyond the reach of some ignition."""
    grid = conditions.island.grid
    spacing_m = float(grid.spacing_m)
    beyond = np.zeros(rect.shape, np.bool_)
    for ignition in conditions.ignitions:
        if ignition.reach_m:
            reach_m = ignition.reach_m if ignition.dynamite else ignition.reach_m + ignition.radius_m
            shape = np.array([spot_shape(ignition, grid, reach_m)], OBJECT_SHAPE)
            outside = np.ones(rect.shape, np.uint8)
            mark_solids(shape, rect.left * spacing_m, rect.top * spacing_m, spacing_m, outside)
            beyond |= outside == 1
    return beyond


def _flow_on_arrival(flow: FlowMap, rect: Rect, burn: Burn, solved_s: Array) -> Array:
    """Read the flow over a rectangle, without the effect of buildings that fall before the fire arrives."""
    buildings = flow.buildings(rect)
    if not buildings.size:
        return flow.read(rect)
    fallen = (buildings != NO_INDEX) & (burn.events.collapsed_s[buildings] < solved_s)
    return np.where(fallen[..., None], flow.read_hills(rect), flow.read(rect))


def _choose_window(burn: Burn) -> Rect:
    """Return a rectangle round all that a fire burns, or if that is too large, round what it burns first."""
    grid = burn.layer.grid
    first_seed = burn.events.seeds["shape"][0]
    row, column = (round(first_seed[axis] / grid.spacing_m) for axis in "zx")
    around = Rect(row, column, row + 1, column + 1).grown(MAX_SIDE - 1).clipped(grid.rect)
    times_s = burn.layer.read(around)
    top, bottom = _window_span(times_s.min(1), around.top, row)
    left, right = _window_span(times_s.min(0), around.left, column)
    return Rect(top, left, bottom, right).clipped(grid.rect)


def _window_span(earliest_s: Array, offset: int, seed_line: int) -> tuple[int, int]:
    """Return the window's start and stop on one axis, given when each row or column from `offset` on first burns."""
    count = min(np.isfinite(earliest_s).sum(), MAX_SIDE - 2 * _WINDOW_MARGIN)
    lines = offset + np.argsort(earliest_s, kind="stable")[:count]
    low, high = int(lines.min(initial=seed_line)), int(lines.max(initial=seed_line))
    side = min(high - low + 1 + 2 * _WINDOW_MARGIN, MAX_SIDE) | 1
    start = (low + high + 1 - side) // 2
    return start, start + side


def _wet_from_s(conditions: FireConditions, rect: Rect) -> Array:
    """Return the time from which each sample of a rectangle is wet, or `NEVER_S`."""
    grid = conditions.island.grid
    wet_s = np.full(rect.shape, NEVER_S)
    z, x = np.mgrid[rect.slices] * grid.spacing_m
    for shape, time_s in pack_water(conditions.water, grid).tolist():
        centre_x, centre_z, cos, sin, half_m, _, radius_m, *_ = shape
        along = (x - centre_x) * cos + (z - centre_z) * sin
        across = (z - centre_z) * cos - (x - centre_x) * sin
        np.minimum(wet_s, time_s, out=wet_s, where=np.hypot((abs(along) - half_m).clip(0), across) <= radius_m)
    return wet_s
