"""What is on show when a world is first opened."""

from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.scenery.daylight import DEFAULT_HOUR
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.terrain.surface import Terrain

DEFAULT_SCENARIO = Scenario(name="fire")
"""Stands in where a world has no scenario, and joins the world when it is first edited."""


def initial_camera(ground: Terrain, scenario: Scenario) -> Camera:
    on_island = scenario.view and ground.grid.cell_at(scenario.view.target[0], scenario.view.target[2])
    return (Camera.from_view(scenario.view) if scenario.view and on_island else Camera.framing(ground)).above(ground)


def initial_hour(scenario: Scenario, otherwise: float = DEFAULT_HOUR) -> float:
    return scenario.view.hour if scenario.view and scenario.view.hour is not None else otherwise


def initial_scenario(world: World) -> Scenario:
    return world.scenarios[0] if world.scenarios else DEFAULT_SCENARIO


def initial_island(world: World, scenario: Scenario) -> Island:
    """The first island that the scenario lights; or else the one that it looks at, the home island, or the first."""
    places = [(at.x, at.z) for at in scenario.ignitions] or ([scenario.view.target[::2]] if scenario.view else [])
    found = (island for island in world.islands if any(island.grid.cell_at(x, z) for x, z in places))
    return next(found, world.home_island)
