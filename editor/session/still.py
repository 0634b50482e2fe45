"""The scene that the viewport would show for a scenario at one moment, worked out in one go."""

import math
from collections.abc import Iterable

from pyrelago.editor.session.opening import opening_camera, opening_island
from pyrelago.editor.session.playhead import opening_span
from pyrelago.editor.session.scene import Fire, Overlay, Scene
from pyrelago.fire.area import AreaCounter
from pyrelago.fire.burning import burn
from pyrelago.fire.conditions import Conditions
from pyrelago.world.errors import InputError
from pyrelago.world.model import World
from pyrelago.world.progress import Progress, silent
from pyrelago.world.scenario import Scenario


def still_scene(
    world: World,
    scenario: Scenario,
    time_s: float,
    overlays: Iterable[Overlay] = (),
    island_name: str | None = None,
    progress: Progress = silent,
) -> Scene:
    if not 0 <= time_s < math.inf:
        raise InputError(f"There is no picture at {time_s:g} s. Give a time of 0 or more.")
    island = opening_island(world, scenario) if island_name is None else world.island(island_name)
    result = burn(world, scenario, island=island.name, progress=progress)
    area = AreaCounter().count(result, Conditions.of(world, scenario, island))
    camera = opening_camera(island, scenario)
    return Scene(
        island,
        world.palette,
        camera,
        scenario,
        Fire(result, area),
        time_s,
        opening_span(area.end_s, time_s),
        frozenset(overlays),
    )
