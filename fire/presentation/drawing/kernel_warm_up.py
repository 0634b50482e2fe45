"""Compiling the presentation's kernels ahead of time, so that the main thread never has to."""

from functools import cache

import numpy as np

from pyrelago.fire.presentation.budget.director import FireDirector, unmanaged_fires
from pyrelago.fire.presentation.drawing.sprites import SpriteBatch, SpriteView
from pyrelago.fire.presentation.sources.air import AirField
from pyrelago.fire.presentation.sources.records import EFFECT, SOURCE, settings_record
from pyrelago.fire.presentation.sources.room_smoke import ROOM_SMOKE
from pyrelago.fire.presentation.sources.smoke import SmokeFilter, smoke_volumes
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.wind.flow_map import FlowMap
from pyrelago.world.exchange.new_worlds import flat_world
from pyrelago.world.scenario.scenario import Scenario


@cache
def warm_up() -> None:
    """Compile or load the kernels that run every frame, by calling each on an empty fire. Call this on a worker."""
    world = flat_world(8)
    no_sources = np.zeros(0, SOURCE)
    origin = (0.0, 0.0, 0.0)
    island = world.island()
    settings = settings_record(world.presentation)
    conditions = FireConditions.from_world(world, Scenario(name="warm-up"), island)
    air = AirField.from_conditions(conditions, FlowMap(), island.wind.read(), island.height.read())
    air.winds_at(np.zeros((1, 2)), 0)
    fires = FireDirector(world.presentation).step(no_sources, no_sources, origin, 0)
    smoke = smoke_volumes(settings, (no_sources, no_sources), np.zeros(0, ROOM_SMOKE), air, 0, SmokeFilter())
    view = SpriteView(origin, np.zeros((4, 4)), 0.0, True, origin, 1.0, 0.0)
    SpriteBatch(1).build(settings, air, view, fires, unmanaged_fires(no_sources, 0), smoke, np.zeros(0, EFFECT))
