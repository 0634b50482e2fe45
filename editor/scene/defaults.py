"""The scenario, island, camera and hour that a world opens with."""

from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.scenery.daylight import DEFAULT_HOUR
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.terrain.surface import Terrain

DEFAULT_SCENARIO = Scenario(name="fire")
"""Stands in where a world has no scenario, and joins the world when it is first edited."""


def initial_camera(ground: Terrain, scenario: Scenario) -> Camera:
    """Return the scenario's saved view if that is on this island, or else a view of the whole island."""
    view = scenario.view
    if view and ground.grid.cell_at(view.target[0], view.target[2]):
        return Camera.from_view(view).above(ground)
    return Camera.framing(ground).above(ground)


def initial_hour(scenario: Scenario, otherwise: float = DEFAULT_HOUR) -> float:
    """Return the hour of the scenario's saved view, or `otherwise` if it has none."""
    return scenario.view.hour if scenario.view and scenario.view.hour is not None else otherwise


def initial_scenario(world: World) -> Scenario:
    """Return the world's first scenario, or the default if it has none."""
    return world.scenarios[0] if world.scenarios else DEFAULT_SCENARIO


def initial_island(world: World, scenario: Scenario) -> Island:
    """Return the first island that the scenario lights, or else the one that it looks at, or the home island."""
    positions = [(ignition.x, ignition.z) for ignition in scenario.ignitions]
    if not positions and scenario.view:
        positions = [scenario.view.target[::2]]
    found = (island for island in world.islands if any(island.grid.cell_at(x, z) for x, z in positions))
    return next(found, world.home_island)
