"""The demo world: an archipelago, with a grass fire, a forest fire and a burning town ready to play."""

import numpy as np

from pyrelago.world.arrays import blurred
from pyrelago.world.errors import InputError
from pyrelago.world.generate.archipelago import archipelago
from pyrelago.world.generate.forest import with_forest_fire
from pyrelago.world.generate.homestead import with_homestead
from pyrelago.world.generate.town import with_town
from pyrelago.world.grid import DEFAULT_SPACING_M, check_spacing
from pyrelago.world.model import World
from pyrelago.world.palette import material_index
from pyrelago.world.progress import Progress, silent
from pyrelago.world.scenario import Ignition, Scenario, View, Wind

DEFAULT_SEED = 7
EDITION = 5
"""Raise it with any change to the generator, so that the editor does not go on showing the demo in its cache."""
_WIND = Wind(speed_m_s=3.5, bearing_deg=290)


def demo_world(*, spacing_m: float = DEFAULT_SPACING_M, seed: int = DEFAULT_SEED, progress: Progress = silent) -> World:
    """Nine islands in 12 km of sea, with the scenarios `grassfire`, `forest` and `town`. A seed gives one world."""
    check_spacing(spacing_m)
    if not 0 <= seed < 2**31:
        raise InputError(f"The seed is {seed}. Give a whole number from 0 to {2**31 - 1}.")
    world = archipelago(spacing_m, seed, progress)
    return with_town(with_forest_fire(with_homestead(world, grassfire(world))))


def grassfire(world: World) -> Scenario:
    """Lit on the upwind side of the home island's widest grassland, and watched from the sea."""
    grid, grass = world.island().grid, world.island().material.read() == material_index(world.palette, "dry-grass")
    openness = blurred(grass, round(140 / grid.spacing_m), passes=2)
    middle = np.array(grid.position(*map(int, np.unravel_index(openness.argmax(), grid.shape))))
    upwind = middle - 220 * np.array(_WIND.vector) / _WIND.speed_m_s
    cells = np.argwhere(blurred(grass, round(24 / grid.spacing_m)) > 0.999)
    x, z = grid.position(*cells[np.hypot(*(cells - grid.row_column(*upwind)).T).argmin()].tolist())
    view = View(target=(float(middle[0]), 20, float(middle[1]) - 80), distance_m=900, bearing_deg=345, pitch_deg=15)
    return Scenario(name="grassfire", ignitions=(Ignition(x=x, z=z),), wind=_WIND, view=view)
