"""What is on show when a world is first opened."""

from pyrelago.editor.session.scenery.daylight import DEFAULT_HOUR
from pyrelago.editor.session.view.camera import Camera
from pyrelago.world.island import Island
from pyrelago.world.model import World
from pyrelago.world.scenario import Scenario
from pyrelago.world.surface import Ground

FIRST_SCENARIO = Scenario(name="fire")
"""Stands in where a world has no scenario, and joins the world when it is first edited."""


def opening_camera(ground: Ground, scenario: Scenario) -> Camera:
    on_island = scenario.view and ground.grid.cell_at(scenario.view.target[0], scenario.view.target[2])
    return (Camera.from_view(scenario.view) if scenario.view and on_island else Camera.framing(ground)).above(ground)


def opening_hour(scenario: Scenario, otherwise: float = DEFAULT_HOUR) -> float:
    return scenario.view.hour if scenario.view and scenario.view.hour is not None else otherwise


def opening_scenario(world: World) -> Scenario:
    return world.scenarios[0] if world.scenarios else FIRST_SCENARIO


def opening_island(world: World, scenario: Scenario) -> Island:
    """The first island that the scenario lights; or else the one that it looks at, the home island, or the first."""
    places = [(at.x, at.z) for at in scenario.ignitions] or ([scenario.view.target[::2]] if scenario.view else [])
    found = (island for island in world.islands if any(island.grid.cell_at(x, z) for x, z in places))
    return next(found, world.home_island)
