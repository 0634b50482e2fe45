"""Compiling the presentation's kernels, so that the main thread never has to."""

from functools import cache

import numpy as np

from pyrelago.fire.conditions import Conditions
from pyrelago.fire.flow import Flow
from pyrelago.fire.show.air import Air
from pyrelago.fire.show.director import Director, unmanaged
from pyrelago.fire.show.records import EFFECT, SOURCE, settings_of
from pyrelago.fire.show.rooms import ROOM_SMOKE
from pyrelago.fire.show.smoke import Focus, volumes_of
from pyrelago.fire.show.sprites import Outlook, Sprites
from pyrelago.world.creating import flat_world
from pyrelago.world.scenario import Scenario


@cache
def warm_up() -> None:
    world, nothing, origin = flat_world(8), np.zeros(0, SOURCE), (0.0, 0.0, 0.0)
    island, settings = world.island(), settings_of(world.presentation)
    air = Air.of(
        Conditions.of(world, Scenario(name="warm-up"), island), Flow(), island.wind.read(), island.height.read()
    )
    air.winds(np.zeros((1, 2)), 0)
    fires, smoke = (
        Director(world.presentation).step(nothing, nothing, origin, 0),
        volumes_of(settings, (nothing, nothing), np.zeros(0, ROOM_SMOKE), air, 0, Focus()),
    )
    view = Outlook(origin, np.zeros((4, 3)), 0.0, True, origin, 1.0)
    Sprites(1).laid(settings, air, view, fires, unmanaged(nothing, 0), smoke, np.zeros(0, EFFECT))
