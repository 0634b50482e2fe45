"""The state of one editor: it ties the document to the island, scenario, camera and fire that are on show."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from psygnal import Signal

from pyrelago.editor.app.session.autosave.autosave import Autosave
from pyrelago.editor.app.session.autosave.recovery import AutosaveSlot
from pyrelago.editor.app.session.extension import Editors
from pyrelago.editor.app.session.fire.crowds import CrowdWorker
from pyrelago.editor.app.session.fire.failed_ignitions import ignition_failures, ignition_regions
from pyrelago.editor.app.session.fire.playhead import Playhead
from pyrelago.editor.app.session.fire.presenter import FirePresenter
from pyrelago.editor.app.session.fire.preview import FirePreview
from pyrelago.editor.app.session.fire.replay import RunReplay
from pyrelago.editor.app.session.selection import Selection
from pyrelago.editor.app.session.travel import island_entered
from pyrelago.editor.app.session.view_options import ViewOptions
from pyrelago.editor.features.bookmarks.bookmarks import Bookmarks
from pyrelago.editor.features.cost.forecast import CostForecast
from pyrelago.editor.features.game.link.linked_game import LinkedGame
from pyrelago.editor.features.gpu_spread.gpu_spread import GpuSpread
from pyrelago.editor.features.problems.checker import ProblemChecker
from pyrelago.editor.features.risk.risk_map import RiskMap
from pyrelago.editor.features.timeline.comparison import FireComparison
from pyrelago.editor.features.timeline.other_islands import OtherIslandFires
from pyrelago.editor.features.walk.simulation import WalkSimulation, camera_behind
from pyrelago.editor.features.why.cause_query import CauseQuery, first_to_catch
from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.defaults import initial_camera, initial_hour, initial_island
from pyrelago.editor.scene.scene import Scene, ShaderOverlay
from pyrelago.editor.scene.scenery.scenery import Scenery
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.streaming.budget import MemoryType, MemoryUse
from pyrelago.streaming.terrain import ResidentTerrain
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.core.errors import InputError
from pyrelago.world.model.document import Document
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.paths import Pathway
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.scenario.zones import Zone
from pyrelago.world.terrain.surface import height_at


class Session:
    world_changed = Signal()
    """The document, the choice of island, scenario, material or object, or what is known of them, is different."""
    view_changed = Signal()
    """The picture is different, for any reason."""
    opened = Signal()
    """It is another world."""
    failed = Signal(Exception)

    def __init__(self, workers: WorkerPool, document: Document) -> None:
        self.workers = workers
        self.document = document
        self.playhead = Playhead()
        self.view_options = ViewOptions()
        self.selection = Selection(document)
        self.preview = FirePreview(workers, lambda: self.playhead.time_s)
        self.edits = Editors(self.selection, lambda: self.island)
        self.bookmarks = Bookmarks()
        self.autosave = Autosave(workers, document)
        self.inquiry = CauseQuery(workers)
        self.comparison = FireComparison(workers)
        self.replay = RunReplay(self.selection)
        self.presenter = FirePresenter(workers)
        self.forecast = CostForecast(workers)
        self.risk = RiskMap(workers)
        self.problems = ProblemChecker(workers)
        self.game = LinkedGame(workers)
        self._throng = CrowdWorker(workers)
        self.other_islands = OtherIslandFires(workers)
        self.walk = WalkSimulation()
        self.gpu_spread = GpuSpread(workers)
        self.scenery = Scenery(workers, self.world, initial_island(self.world, self.scenario))
        self.camera: Camera | None = None
        self.frozen_at: tuple[float, float] | None = None
        """Where the streaming is held, while it does not follow the camera."""
        self._known: object = None
        self._shows_risk = False
        for part in (self.playhead, self.inquiry, self.comparison, self.gpu_spread, self.risk, self._throng):
            part.changed.connect(self.view_changed.emit)
        self.problems.verdicts_changed.connect(self.view_changed.emit)
        self.game.changed.connect(self._on_game)
        self.game.fire.changed.connect(self._on_game_fire)
        self.selection.changed.connect(self._refresh)
        self.scenery.changed.connect(self._on_scenery)
        self.view_options.changed.connect(self._on_viewing)
        self.walk.changed.connect(self._on_walk)
        self.view_changed.connect(self._stage)
        self.presenter.sources_changed.connect(self._forecast)
        self.preview.changed.connect(self._on_fire)
        self.preview.failed.connect(self._on_fire_failure)
        self.presenter.failed.connect(self._on_stage_failure)
        self.open(document)

    def open(self, document: Document, recovered_from: AutosaveSlot | None = None) -> None:
        self._take_up(document, recovered_from)
        self.selection.reset(document)
        self.travel_to(initial_island(self.world, self.scenario))
        self.playhead.reset()
        self.view_options.set_hour(initial_hour(self.scenario))
        self.opened.emit()

    def reopen(self, document: Document) -> None:
        """Another version of the same world, seen from where this one is."""
        island = self.island
        self._take_up(document, None)
        self.selection.document = document
        same = self.world.find_island(island.id) or self.world.home_island
        self.travel_to(same, self.camera if same.grid == island.grid else None)

    @property
    def world(self) -> World:
        return self.document.world

    @property
    def island(self) -> Island:
        """The island on show. When an edit has removed that, it is the home island, to which the view then travels."""
        return self.world.find_island(self.scenery.stream.island.id) or self.world.home_island

    @property
    def scenario(self) -> Scenario:
        return self.selection.scenario

    @property
    def shown_scenario(self) -> Scenario:
        """The scenario as it is on show: one of its runs, perhaps, or under a linked game's weather."""
        return self.game.scenario_for(self.scenario) if self.game.linked else self.replay.run or self.scenario

    @property
    def ready(self) -> bool:
        return self.camera is not None and self.scenery.surroundings() is not None

    @property
    def is_animating(self) -> bool:
        return (
            self.playhead.playing
            or self.view_options.always_animate
            or self.walk.walker is not None
            or self.game.linked
        )

    @property
    def ground(self) -> ResidentTerrain:
        """The island, for the main thread to read without waiting for a file. There is none until `ready`."""
        resident = self.scenery.stream.resident()
        assert resident is not None
        return resident.terrain

    def travel_to(self, island: Island, camera: Camera | None = None) -> None:
        """Travel to an island. With no camera given, arrive at the scenario's view of it, or one of the whole."""
        self.walk.stop()
        self.camera = camera
        self.frozen_at = None
        self.scenery.travel(self.world, island)
        self.view_options.set_marker(None)
        self.view_options.set_tape(None)
        self.view_options.set_target(None)
        self._throng.set(None, None)
        self.presenter.clear()
        self.preview.clear()
        self.inquiry.ask(None)
        self.unpin()
        self._refresh()

    def go_to(self, island_id: str, camera: Camera | None = None) -> None:
        """Travel only if it is another island."""
        if island_id != self.island.id:
            self.travel_to(self.world.island_with_id(island_id), camera)
        elif camera:
            self.set_camera(camera)

    def recall(self, number: int) -> None:
        mark = self.bookmarks.marks[number]
        island = self.world.find_island(mark.island_id)
        if island is None:
            raise InputError(f"Bookmark {number} is on an island that has been removed.")
        self.go_to(island.id, mark.camera_on(island))

    def choose_scenario(self, index: int) -> None:
        self.selection.choose_scenario(index)
        home = initial_island(self.world, self.scenario)
        self.view_options.set_hour(initial_hour(self.scenario, self.view_options.hour))
        if (self.scenario.ignitions or self.scenario.view) and home.id != self.island.id:
            self.travel_to(home)
            self.playhead.reset()
        elif self.scenario.view and self.ready:
            self.set_camera(initial_camera(self.ground, self.scenario))

    def save_view(self) -> None:
        if self.camera:
            self.selection.edit_scenario("Save view", view=self.camera.to_view().replace(hour=self.view_options.hour))

    def ask_of_picked(self) -> None:
        objects = self.edits.objects
        if (scene := self.scene()) and objects.selected:
            self.inquiry.ask(first_to_catch(scene.parts, scene.outcomes, objects.selected.name, objects.part))

    def pin(self) -> None:
        """Keep this fire, to compare the next ones with."""
        self.comparison.pin(self.preview.fire)
        self._compare()

    def unpin(self) -> None:
        self.comparison.pin(None)
        self.view_options.show_overlay(ShaderOverlay.DIFFERENCE, False)
        self._on_fire()

    def assess_risk(self, *, again: bool = False) -> None:
        """If its overlay is on, and the map is not up to date."""
        self._shows_risk = self.view_options.shows(ShaderOverlay.RISK)
        self.risk.update(self.world, self.scenario, self.island, wanted=self._shows_risk, again=again)

    def watch_costs(self, watched: bool) -> None:
        self.forecast.watched = watched
        self._forecast()

    def tick(self, elapsed_s: float) -> None:
        """Move on all that moves by itself."""
        with self.batch_view_changes():
            from_s = self.playhead.time_s
            self.playhead.tick(elapsed_s)
            if self.playhead.playing or self.view_options.always_animate or self.walk.walker:
                self.view_options.tick(elapsed_s)
            self.game.tick()
            if self.walk.walker and (scene := self.scene()):
                self.walk.tick(
                    scene,
                    self.presenter.last_frame.hazards if self.presenter.last_frame else None,
                    self.presenter.sources,
                    from_s,
                    elapsed_s,
                )

    @contextmanager
    def batch_view_changes(self) -> Iterator[None]:
        """Several changes to the view are announced as one."""
        with self.view_changed.blocked():
            yield
        self.view_changed.emit()

    def ignition_problems(self) -> list[str | None]:
        return ignition_failures(self.world, self.scenario, self.scenery.stream)

    def set_camera(self, camera: Camera) -> None:
        """While walking, the camera stays behind the walker."""
        if self.ready and not self.walk.walker:
            self.camera = camera.above(self.ground)
            self.view_changed.emit()

    def fly(self, camera: Camera) -> None:
        """As `look`, but coming to another island travels there."""
        if self.ready and not self.frozen_at and (island := island_entered(self.world, self.island, camera)):
            self.travel_to(island, camera)
        else:
            self.set_camera(camera)

    def look_at(self, x: float, z: float, distance_m: float | None = None) -> None:
        """Slide the view over to a place."""
        if self.ready and self.camera:
            self.set_camera(self.camera.focused(np.array([x, height_at(self.ground, x, z), z]), distance_m))

    def update_streaming(self) -> None:
        """Have the streaming follow the camera. Whoever keeps the time calls this every `CHECK_INTERVAL_S`."""
        if self.camera and not self.frozen_at:
            self.scenery.stream.move_camera(self.camera.eye[0], self.camera.eye[2])

    def toggle_frozen(self) -> None:
        """Hold the streaming where the camera is now, or let it follow again."""
        self.update_streaming()
        self.frozen_at = None if self.frozen_at or not self.camera else (self.camera.eye[0], self.camera.eye[2])
        self.world_changed.emit()
        self.view_changed.emit()

    def scene(self) -> Scene | None:
        surroundings = self.scenery.surroundings()
        viewing = self.view_options
        if surroundings is None or self.camera is None:
            return None
        risk = self.risk.view if viewing.shows(ShaderOverlay.RISK) else None
        return Scene(
            surroundings,
            self.world.palette,
            self.world.prefabs,
            self.world.fire,
            self.camera,
            self.shown_scenario,
            self.preview.fire,
            self.playhead.time_s,
            min(self.playhead.span_s, risk.span_s) if risk else self.playhead.span_s,
            viewing.overlays,
            viewing.hour,
            viewing.clock_s,
            self.frozen_at,
            viewing.plants,
            selected=self.selection.selected,
            answer=self.inquiry.report,
            difference=self.comparison.difference if viewing.shows(ShaderOverlay.DIFFERENCE) else None,
            presentation=self.world.presentation,
            game_view=viewing.game_view or self.walk.walker is not None,
            smoke=viewing.smoke,
            marker=player if (player := self.game.viewpoint) and self.island.grid.cell_at(*player) else viewing.marker,
            walker=self.walk.walker,
            gpu_burn_map=self.gpu_spread.burn_map,
            playback_speed=self.playhead.speed * self.playhead.playing,
            routes=viewing.routes,
            handles=viewing.routes or viewing.paths or viewing.zones,
            paths=self._drawn_paths(),
            tape=viewing.tape,
            risk=risk,
            zones=self._drawn_zones(),
            failing=self.problems.failing_places(self.scenario),
            target=viewing.target,
            crowds=self._throng.value,
            entities=self.game.snapshot(),
        )

    def memory_uses(self) -> Iterator[MemoryUse]:
        yield from self.scenery.memory_uses()
        yield MemoryUse(MemoryType.RAM, self.island.id, "fire", self.preview.fire.nbytes if self.preview.fire else 0)
        yield MemoryUse(MemoryType.RAM, self.island.id, "fire", self.comparison.nbytes + self.presenter.nbytes)
        yield MemoryUse(MemoryType.RAM, self.island.id, "fire", self.risk.risk.nbytes if self.risk.risk else 0)
        yield from (MemoryUse(MemoryType.RAM, one.id, "unsaved", one.unsaved_bytes) for one in self.world.islands)
        yield MemoryUse(MemoryType.RAM, None, "undo history", self.document.history.nbytes)

    def _take_up(self, document: Document, recovered_from: AutosaveSlot | None) -> None:
        self.document.changed.disconnect(self._refresh)
        self.document = document
        document.changed.connect(self._refresh)
        self.autosave.watch(document, recovered_from)
        self.problems.clear()

    def _drawn_paths(self) -> tuple[Pathway, ...]:
        sketch = self.view_options.sketch
        picked = self.edits.paths.selected
        ways = self.island.paths.pathways if self.view_options.paths else (picked,) if picked else ()
        return (*(way for way in ways if way.name != sketch.name), sketch) if sketch else ways

    def _drawn_zones(self) -> tuple[Zone, ...]:
        if self.view_options.zones or self.view_options.shows(ShaderOverlay.RISK) or self.problems.watched:
            return self.island.zones
        return tuple(filter(None, [self.edits.zones.selected]))

    def _refresh(self) -> None:
        island = self.island
        stream = self.scenery.stream
        if (island.id, island.grid) != (stream.island.id, stream.island.grid):
            self.travel_to(island)
            return
        self.scenery.update(self.world, island)
        stream.regions.pin(self, ignition_regions(self.scenario, island.grid))
        if self.scenery.surroundings():
            self.camera = (self.camera or initial_camera(self.ground, self.scenario)).above(self.ground)
            conditions = FireConditions.from_world(self.world, self.shown_scenario, stream.regions.burnable_island())
            self.game.fire.update(conditions if self.game.linked else None)
            if not self.game.linked:
                self.preview.request(conditions)
                self.other_islands.update(self.world, self.shown_scenario, island)
            self._throng.update(self.shown_scenario.crowds, island.grid, self.preview.fire)
        self.assess_risk()
        self._known = self._knowledge()
        self.update_streaming()
        self.world_changed.emit()
        self.view_changed.emit()

    def _knowledge(self) -> object:
        """What the panels' words depend on, of all that the streaming brings."""
        regions = self.scenery.stream.regions
        faults = len(self.scenery.errors), len(regions.cache.errors)
        return self.scenery.surroundings() is not None, faults, regions.pins_loaded(self)

    def _on_scenery(self) -> None:
        if self._knowledge() != self._known:
            self._refresh()
        else:
            self.view_changed.emit()

    def _on_walk(self) -> None:
        if self.walk.walker and (scene := self.scene()):
            self.camera = camera_behind(self.walk.walker, scene).above(self.ground)
        elif not self.walk.walker and self.walk.saved_view:
            self.camera, speed, was_playing = self.walk.saved_view
            self.playhead.playing &= was_playing
            self.playhead.set_speed(speed)
        self.view_changed.emit()

    def _on_game(self) -> None:
        if self.game.linked != self.playhead.is_driven:
            self.walk.stop()
            self.preview.clear()
            self.playhead.set_driven(self.game.linked)
        self._refresh()

    def _on_game_fire(self) -> None:
        fire = self.game.fire.fire
        if (
            self.game.linked
            and fire
            and (fire.conditions.island.id, fire.burn.layer.grid) == (self.island.id, self.island.grid)
        ):
            self.preview.show_external(fire)

    def _stage(self) -> None:
        if scene := self.scene():
            self.presenter.update(scene, self.world)
            self._forecast(scene)

    def _forecast(self, scene: Scene | None = None) -> None:
        if scene := scene or self.scene():
            self.forecast.follow(scene, None if self.game.linked else self.presenter.solved_sources)

    def _on_viewing(self) -> None:
        self.scenery.set_hour(self.view_options.hour)
        self._compare()
        if self.view_options.shows(ShaderOverlay.RISK) != self._shows_risk:
            self.assess_risk()
        self.view_changed.emit()

    def _on_fire(self) -> None:
        fire = self.preview.fire
        solved = None if self.game.linked else self.preview.fire
        self.gpu_spread.follow((solved.burn, solved.conditions, solved.flow) if solved else None)
        self.inquiry.follow((solved.burn, solved.conditions) if solved else None)
        self._throng.update(self.shown_scenario.crowds, self.island.grid, fire)
        self._compare()
        if fire and fire.burn.solved_to_s == math.inf:
            self.playhead.set_end(max(fire.area.end_s, (self.comparison.pinned or fire).area.end_s))
        else:
            self.playhead.set_end(math.inf)

    def _compare(self) -> None:
        if self.preview.fire and self.view_options.shows(ShaderOverlay.DIFFERENCE):
            self.comparison.follow(self.preview.fire)

    def _on_fire_failure(self, error: Exception) -> None:
        """The fire has met a damaged file. Once those are all known, it is solved again, round them."""
        if isinstance(error, InputError):
            self.scenery.stream.regions.check_files()
        self.failed.emit(error)

    def _on_stage_failure(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        self._on_fire_failure(error)
