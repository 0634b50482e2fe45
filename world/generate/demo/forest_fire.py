"""The demo's forest fire: embers cross a firebreak, the wind turns, and water is dropped on the flank."""

import numpy as np

from pyrelago.world.core.arrays import Array, box_blur
from pyrelago.world.generate.demo.earthworks import Earthworks
from pyrelago.world.model.overview import layer_overview
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Ignition, Scenario, ScenarioView, Water, Wind, WindKey
from pyrelago.world.terrain.palette import material_index

_ISLAND = "Highpine"
_UPWIND_M = 130.0
_HALF_ROAD_WIDTH_M = 9.0


def with_forest_fire(world: World) -> World:
    """Return the world with the `forest` scenario, set in the heart of the widest pine forest.

    A road is cut from north to south across the wind, as a firebreak.
    """
    island = world.island(_ISLAND)
    cell_m = island.grid.overview_step * island.grid.spacing_m
    height = layer_overview(island.height)
    pines = material_index(world.palette, "pine-forest")
    wooded = box_blur((layer_overview(island.material) == pines) & (height > 3), round(170 / cell_m), passes=2)
    row, column = np.unravel_index(wooded.argmax(), wooded.shape)
    works = Earthworks(island, (float(column * cell_m), float(row * cell_m)), 480)

    def distance_to_road(east: Array, south: Array) -> Array:
        return np.asarray(np.hypot(east - 26 * np.sin(south / 110), (abs(south) - 440).clip(0)))

    def in_camp(east: Array, south: Array) -> Array:
        return np.asarray(np.hypot(east + _UPWIND_M, south) < 16)

    works.blend(
        "material",
        material_index(world.palette, "dirt"),
        lambda *offsets: distance_to_road(*offsets) < _HALF_ROAD_WIDTH_M,
    )
    works.blend("material", pines, in_camp)
    works.blend("flammability", 1, in_camp)
    works.clear_plants(lambda *offsets: distance_to_road(*offsets) < _HALF_ROAD_WIDTH_M + 1)

    x = island.grid.origin[0] + float(column * cell_m)
    z = island.grid.origin[1] + float(row * cell_m)
    scenario = Scenario(
        name="forest",
        ignitions=(Ignition(x=x - _UPWIND_M, z=z, radius_m=6),),
        wind=Wind(speed_m_s=9, bearing_deg=90),
        wind_keys=(WindKey(time_s=420, speed_m_s=9, bearing_deg=90), WindKey(time_s=540, speed_m_s=11, bearing_deg=10)),
        gusts=0.25,
        water=(Water(x=x - 150, z=z - 110, to=(x - 50, z - 120), radius_m=16, time_s=480),),
        view=ScenarioView(
            target=(x + 20, float(height[row, column]), z - 40), distance_m=560, bearing_deg=340, pitch_deg=30
        ),
    )
    return world.with_island(works.island).with_scenario(scenario)
