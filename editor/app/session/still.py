"""The scene that the viewport would show for a scenario at one moment, worked out in one go."""

import math
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from pyrelago.editor.app.session.fire.playhead import initial_span
from pyrelago.editor.app.session.fire.presenter import FirePresenter
from pyrelago.editor.app.session.overlays import registered_overlays
from pyrelago.editor.registry.registry import plugin_registry
from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.defaults import initial_camera, initial_hour, initial_island
from pyrelago.editor.scene.scene import Scene, SolvedFire
from pyrelago.editor.scene.scenery.scenery import Scenery, Surroundings
from pyrelago.fire.analysis.area import AreaCounter
from pyrelago.fire.presentation.gameplay.crowds import CrowdSimulation
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.solver import Solver
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario


def still_scene(
    world: World,
    scenario: Scenario,
    time_s: float,
    overlays: Collection[str] = (),
    island_name: str | None = None,
    progress: Progress = no_progress,
    hour: float | None = None,
) -> Scene:
    """Solve a scenario's fire, load its island, and return the scene at one time."""
    if not 0 <= time_s < math.inf:
        raise InputError(f"There is no picture at {time_s:g} s. Give a time of 0 or more.")
    hour = initial_hour(scenario) if hour is None else hour
    if not 0 <= hour <= 24:
        raise InputError(f"There is no hour {hour:g}. Give one from 0 to 24.")
    island = initial_island(world, scenario) if island_name is None else world.island(island_name)
    solver = Solver(FireConditions.from_world(world, scenario, island), progress)
    solver.advance(progress=progress)
    result = solver.result()
    fire = SolvedFire(result, AreaCounter().count(result, solver.conditions), solver.flow, solver.conditions)
    del solver
    progress("Loading", 0)
    surroundings, camera = _load_surroundings(world, island, scenario, hour)
    span_s = initial_span(fire.area.end_s, time_s)
    crowds = None
    if scenario.crowds:
        crowds = CrowdSimulation.from_crowds(scenario.crowds, island.grid).with_fire(result, fire.conditions)
    scene = Scene(
        surroundings,
        world.palette,
        world.prefabs,
        world.fire,
        camera,
        scenario,
        world.presentation,
        fire=fire,
        time_s=time_s,
        span_s=span_s,
        hour=hour,
        crowds=crowds,
        registered_overlays=registered_overlays(),
        overlays=frozenset(overlays),
    )
    for overlay in scene.active_overlays:
        if overlay.prepare_still:
            with plugin_registry().blaming_owner(overlay.prepare_still):
                scene = overlay.prepare_still(scene, world, progress)
    return scene


def with_fire_frames(world: World, scenes: Iterable[Scene]) -> Iterator[Scene]:
    """Yield each scene with its flames and smoke, as the frames of one run."""
    with closing(WorkerPool()) as workers:
        presenter = FirePresenter(workers)
        for scene in scenes:
            presenter.update(scene, world)
            workers.finish()
            yield replace(scene, fire_frame=presenter.frame(scene))


def _load_surroundings(world: World, island: Island, scenario: Scenario, hour: float) -> tuple[Surroundings, Camera]:
    """Load all that the scenario's camera sees. Nobody sees a notice here, so a damaged file is an error."""

    def settled() -> Surroundings:
        workers.finish()
        if errors := scenery.errors:
            raise InputError(errors[0])
        surroundings = scenery.surroundings()
        assert surroundings is not None
        return surroundings

    with closing(WorkerPool()) as workers:
        scenery = Scenery(workers, world, island)
        scenery.set_hour(hour)
        camera = initial_camera(settled().resident.terrain.surface, scenario)
        scenery.stream.move_camera(camera.eye[0], camera.eye[2])
        return settled(), camera
