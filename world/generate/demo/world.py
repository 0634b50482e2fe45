"""The demo world: an archipelago, with a grass fire, a forest fire and a burning town ready to play."""

import numpy as np

from pyrelago.world.core.arrays import box_blur
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import DEFAULT_SPACING_M, check_spacing
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.generate.archipelago import generate_archipelago
from pyrelago.world.generate.demo.forest_fire import with_forest_fire
from pyrelago.world.generate.demo.homestead import with_homestead
from pyrelago.world.generate.demo.town import with_town
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Ignition, Scenario, ScenarioView, Wind
from pyrelago.world.terrain.palette import material_index

DEFAULT_SEED = 7
DEMO_VERSION = 5
"""Raise it with any change to the generator, so that the editor does not go on showing the demo in its cache."""
_WIND = Wind(speed_m_s=3.5, bearing_deg=290)


def demo_world(
    *, spacing_m: float = DEFAULT_SPACING_M, seed: int = DEFAULT_SEED, progress: Progress = no_progress
) -> World:
    """Nine islands in 12 km of sea, with the scenarios `grassfire`, `forest` and `town`. A seed gives one world."""
    check_spacing(spacing_m)
    if not 0 <= seed < 2**31:
        raise InputError(f"The seed is {seed}. Give a whole number from 0 to {2**31 - 1}.")
    world = generate_archipelago(spacing_m, seed, progress)
    return with_town(with_forest_fire(with_homestead(world, grassfire_scenario(world))))


def grassfire_scenario(world: World) -> Scenario:
    """Lit on the upwind side of the home island's widest grassland, and watched from the sea."""
    grid = world.island().grid
    grass = world.island().material.read() == material_index(world.palette, "dry-grass")
    openness = box_blur(grass, round(140 / grid.spacing_m), passes=2)
    middle = np.array(grid.position(*map(int, np.unravel_index(openness.argmax(), grid.shape))))
    upwind = middle - 220 * np.array(_WIND.vector) / _WIND.speed_m_s
    cells = np.argwhere(box_blur(grass, round(24 / grid.spacing_m)) > 0.999)
    x, z = grid.position(*cells[np.hypot(*(cells - grid.row_column(*upwind)).T).argmin()].tolist())
    view = ScenarioView(
        target=(float(middle[0]), 20, float(middle[1]) - 80), distance_m=900, bearing_deg=345, pitch_deg=15
    )
    return Scenario(name="grassfire", ignitions=(Ignition(x=x, z=z),), wind=_WIND, view=view)
