"""The demo world: an archipelago, with a grass fire, a forest fire and a burning town ready to play."""

import numpy as np

from pyrelago.world.core.arrays import box_blur
from pyrelago.world.core.grid import DEFAULT_SPACING_M, check_spacing
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.generate.archipelago import check_seed, generate_archipelago
from pyrelago.world.generate.demo.forest_fire import with_forest_fire
from pyrelago.world.generate.demo.homestead import with_homestead
from pyrelago.world.generate.demo.town import with_town
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Ignition, Scenario, ScenarioView, Wind
from pyrelago.world.terrain.palette import material_index

DEFAULT_SEED = 7
DEMO_VERSION = 6
"""Raise this with any change to the generator's output, so that the editor does not go on showing its cached demo."""
_WIND = Wind(speed_m_s=3.5, bearing_deg=290)


def demo_world(
    *, spacing_m: float = DEFAULT_SPACING_M, seed: int = DEFAULT_SEED, progress: Progress = no_progress
) -> World:
    """Generate the demo: nine islands in 12 km of sea, with the scenarios `grassfire`, `forest` and `town`.

    The same seed gives the same world.
    """
    check_spacing(spacing_m)
    check_seed(seed)
    world = generate_archipelago(spacing_m, seed, progress)
    world = with_homestead(world, grassfire_scenario(world))
    return with_town(with_forest_fire(world))


def grassfire_scenario(world: World) -> Scenario:
    """Return a fire that is lit on the upwind side of the home island's widest grassland, and watched from the sea."""
    grid = world.island().grid
    grass = world.island().material.read() == material_index(world.palette, "dry-grass")
    openness = box_blur(grass, round(140 / grid.spacing_m), passes=2)
    centre = np.array(grid.position(*map(int, np.unravel_index(openness.argmax(), grid.shape))))
    upwind = centre - 220 * np.array(_WIND.vector) / _WIND.speed_m_s
    cells = np.argwhere(box_blur(grass, round(24 / grid.spacing_m)) > 0.999)
    distances = np.hypot(*(cells - grid.row_column(*upwind)).T)
    x, z = grid.position(*cells[distances.argmin()].tolist())
    view = ScenarioView(
        target=(float(centre[0]), 20, float(centre[1]) - 80), distance_m=900, bearing_deg=345, pitch_deg=15
    )
    return Scenario(name="grassfire", ignitions=(Ignition(x=x, z=z),), wind=_WIND, view=view)
