"""The scene that the viewport would show for a scenario at one moment, worked out in one go."""

import math
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from pyrelago.editor.session.fire.playhead import opening_span
from pyrelago.editor.session.fire.risk_map import RiskView
from pyrelago.editor.session.fire.stage import Stage
from pyrelago.editor.session.scene import Fire, Overlay, Scene
from pyrelago.editor.session.scenery.scenery import Scenery, Surroundings
from pyrelago.editor.session.view.camera import Camera
from pyrelago.editor.session.view.opening import opening_camera, opening_hour, opening_island
from pyrelago.fire.area import AreaCounter
from pyrelago.fire.conditions import Conditions
from pyrelago.fire.risk.assessing import risk_on
from pyrelago.fire.show.throng import Throng
from pyrelago.fire.solver import Solver
from pyrelago.streaming.workers import Workers
from pyrelago.world.errors import InputError
from pyrelago.world.island import Island
from pyrelago.world.model import World
from pyrelago.world.progress import Progress, silent
from pyrelago.world.scenario import Scenario


def still_scene(
    world: World,
    scenario: Scenario,
    time_s: float,
    overlays: Collection[Overlay] = (),
    island_name: str | None = None,
    progress: Progress = silent,
    hour: float | None = None,
) -> Scene:
    if not 0 <= time_s < math.inf:
        raise InputError(f"There is no picture at {time_s:g} s. Give a time of 0 or more.")
    hour = opening_hour(scenario) if hour is None else hour
    if not 0 <= hour <= 24:
        raise InputError(f"There is no hour {hour:g}. Give one from 0 to 24.")
    island = opening_island(world, scenario) if island_name is None else world.island(island_name)
    solver = Solver(Conditions.of(world, scenario, island), progress)
    solver.advance(progress=progress)
    result = solver.result()
    fire = Fire(result, AreaCounter().count(result, solver.conditions), solver.flow, solver.conditions)
    del solver
    progress("Loading", 0)
    surroundings, camera = _streamed(world, island, scenario, hour)
    span_s = opening_span(fire.area.end_s, time_s)
    return Scene(
        surroundings,
        world.palette,
        world.kit,
        world.fire,
        camera,
        scenario,
        fire,
        time_s,
        span_s,
        frozenset(overlays),
        hour,
        presentation=world.presentation,
        risk=RiskView(risk_on(world, scenario, island, progress=progress)) if Overlay.RISK in overlays else None,
        throng=Throng.of(scenario.crowds, island.grid).under(result, fire.conditions) if scenario.crowds else None,
    )


def staged(world: World, scenes: Iterable[Scene]) -> Iterator[Scene]:
    """Each with its flames and smoke, as the frames of one run."""
    with closing(Workers()) as workers:
        stage = Stage(workers)
        for scene in scenes:
            stage.follow(scene, world)
            workers.finish()
            yield replace(scene, show=stage.frame(scene))


def _streamed(world: World, island: Island, scenario: Scenario, hour: float) -> tuple[Surroundings, Camera]:
    """Nobody is there to see a notice, so a damaged file is an error."""

    def settled() -> Surroundings:
        workers.finish()
        if faults := scenery.faults:
            raise InputError(faults[0])
        surroundings = scenery.surroundings()
        assert surroundings is not None
        return surroundings

    with closing(Workers()) as workers:
        scenery = Scenery(workers, world, island)
        scenery.set_hour(hour)
        camera = opening_camera(settled().resident.ground, scenario)
        scenery.stream.watch(camera.eye[0], camera.eye[2])
        return settled(), camera
