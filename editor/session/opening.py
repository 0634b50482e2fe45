"""What is on show when a world is first opened."""

from pyrelago.editor.session.camera import Camera
from pyrelago.world.island import Island
from pyrelago.world.model import World
from pyrelago.world.scenario import Scenario

FIRST_SCENARIO = Scenario(name="fire")
"""Stands in where a world has no scenario, and joins the world when it is first edited."""


def opening_camera(island: Island, scenario: Scenario) -> Camera:
    on_island = scenario.view and island.grid.cell_at(scenario.view.target[0], scenario.view.target[2])
    return (Camera.from_view(scenario.view) if scenario.view and on_island else Camera.framing(island)).above(island)


def opening_scenario(world: World) -> Scenario:
    return world.scenarios[0] if world.scenarios else FIRST_SCENARIO


def opening_island(world: World, scenario: Scenario) -> Island:
    """The first island that the scenario lights, or else the world's first."""
    lit = (island for island in world.islands if any(island.grid.cell_at(i.x, i.z) for i in scenario.ignitions))
    return next(lit, world.islands[0])
