"""The demo world: one generated island, with a grass fire ready to play."""

import numpy as np

from pyrelago.world.arrays import Array, blurred, smoothstep
from pyrelago.world.dressing import slope_of
from pyrelago.world.errors import InputError
from pyrelago.world.generate.landform import WIDTH_M, Landform, landform, plan
from pyrelago.world.grid import DEFAULT_SPACING_M, Grid, check_spacing
from pyrelago.world.island import Island
from pyrelago.world.model import World
from pyrelago.world.noise import fractal
from pyrelago.world.palette import default_palette, material_index
from pyrelago.world.progress import Progress, silent
from pyrelago.world.scenario import Ignition, Scenario, View, Wind

DEFAULT_SEED = 7
_WIND = Wind(speed_m_s=3.5, bearing_deg=290)


def demo_world(*, spacing_m: float = DEFAULT_SPACING_M, seed: int = DEFAULT_SEED, progress: Progress = silent) -> World:
    """An eroded island with the scenario `grassfire`. One seed always gives the same world."""
    check_spacing(spacing_m)
    if not 0 <= seed < 2**31:
        raise InputError(f"The seed is {seed}. Give a whole number from 0 to {2**31 - 1}.")
    side = round(WIDTH_M / spacing_m)
    grid = Grid(side, side, spacing_m)
    land = landform(side, seed, progress)
    progress("Choosing materials", 0.0)
    material = _materials(land, spacing_m, seed)
    island = Island.blank(grid, "Cinder Cay", "cinder-cay").with_values(
        height=land.height, material=material, flammability=_flammability(land, seed)
    )
    return World((island,), scenarios=(_grassfire(island, material == _index("dry-grass")),))


def _index(name: str) -> int:
    return material_index(default_palette(), name)


def _materials(land: Landform, spacing_m: float, seed: int) -> Array:
    height, (x, z) = land.height, plan(len(land.height))
    slope = slope_of(height, spacing_m)
    broad, fine = fractal(5 * x, 5 * z, seed + 10, 5), fractal(26 * x, 26 * z, seed + 11, 4)
    altitude = height / height.max()
    moisture = 0.62 * land.wetness + 0.85 * smoothstep(0.07, 0.36, altitude) + 0.3 * broad + 0.12 * fine
    moisture = moisture + 0.35 * smoothstep(0.0, -0.6, z)  # the north takes the rain
    material = np.full(height.shape, _index("dry-grass"), np.uint8)
    for name, where in (  # a later rule paints over an earlier one
        ("green-grass", moisture > 0.36),
        ("scrub", (moisture > 0.52) | ((fine > 0.55) & (broad > 0.1))),
        ("forest", moisture > 0.64),
        ("pine-forest", (moisture > 0.64) & (altitude + 0.15 * fine > 0.42)),
        ("reeds", (land.wetness > 0.55) & (height < 5)),
        ("dirt", (fine < -0.6) & (moisture < -0.08)),
        ("rock", slope + 0.25 * fine + 0.9 * smoothstep(0.45, 0.95, altitude) - 0.5 * land.wetness > 1.45),
        ("sand", height < 1.3 + 0.7 * broad),
    ):
        material[where] = _index(name)
    return material


def _flammability(land: Landform, seed: int) -> Array:
    """Uneven fuel, which is what makes a front ragged."""
    x, z = plan(len(land.height))
    unevenness = np.round((0.85 + 0.55 * fractal(30 * x, 30 * z, seed + 12, 3)).clip(0.35, 1) * 64) / 64
    return np.where(land.height > 0, unevenness, 1)


def _grassfire(island: Island, grass: Array) -> Scenario:
    """Lit on the upwind side of the widest grassland, and watched from the sea."""
    grid = island.grid
    openness = blurred(grass, round(140 / grid.spacing_m), passes=2)
    middle = np.array(grid.position(*map(int, np.unravel_index(openness.argmax(), grid.shape))))
    upwind = middle - 220 * np.array(_WIND.vector) / _WIND.speed_m_s
    cells = np.argwhere(blurred(grass, round(24 / grid.spacing_m)) > 0.999)
    x, z = grid.position(*cells[np.hypot(*(cells - grid.row_column(*upwind)).T).argmin()].tolist())
    view = View(target=(float(middle[0]), 20, float(middle[1]) - 80), distance_m=900, bearing_deg=345, pitch_deg=15)
    return Scenario(name="grassfire", ignitions=(Ignition(x=x, z=z),), wind=_WIND, view=view)
