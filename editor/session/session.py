"""The state of one editor: it ties the document to the island, scenario, camera and fire that are on show."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from psygnal import Signal

from pyrelago.editor.session.edits.editors import Editors
from pyrelago.editor.session.fire.comparison import Comparison
from pyrelago.editor.session.fire.duds import duds, regions_lit
from pyrelago.editor.session.fire.forecast import Forecast
from pyrelago.editor.session.fire.inquiry import Inquiry, first_to_catch
from pyrelago.editor.session.fire.muster import Muster
from pyrelago.editor.session.fire.other_islands import OtherIslands
from pyrelago.editor.session.fire.playhead import Playhead
from pyrelago.editor.session.fire.preview import FirePreview
from pyrelago.editor.session.fire.replay import Replay
from pyrelago.editor.session.fire.risk_map import RiskMap
from pyrelago.editor.session.fire.spreading import GpuSpread
from pyrelago.editor.session.fire.stage import Stage
from pyrelago.editor.session.game.game import Game
from pyrelago.editor.session.keeping.autosave import Autosave
from pyrelago.editor.session.keeping.recovery import Slot
from pyrelago.editor.session.problems import Problems
from pyrelago.editor.session.scene import Overlay, Scene
from pyrelago.editor.session.scenery.scenery import Scenery
from pyrelago.editor.session.selection import Selection
from pyrelago.editor.session.view.bookmarks import Bookmarks
from pyrelago.editor.session.view.camera import Camera
from pyrelago.editor.session.view.opening import opening_camera, opening_hour, opening_island
from pyrelago.editor.session.view.travel import flown_to
from pyrelago.editor.session.view.viewing import Viewing
from pyrelago.editor.session.view.walk import Walk, camera_behind
from pyrelago.fire.conditions import Conditions
from pyrelago.streaming.budget import Memory, Use
from pyrelago.streaming.glimpse import Glimpse
from pyrelago.streaming.workers import Workers
from pyrelago.world.document import Document
from pyrelago.world.errors import InputError
from pyrelago.world.island import Island
from pyrelago.world.model import World
from pyrelago.world.pathway import Pathway
from pyrelago.world.scenario import Scenario
from pyrelago.world.surface import height_at
from pyrelago.world.zones import Zone


class Session:
    world_changed = Signal()
    """The document, the choice of island, scenario, material or object, or what is known of them, is different."""
    view_changed = Signal()
    """The picture is different, for any reason."""
    opened = Signal()
    """It is another world."""
    failed = Signal(Exception)

    def __init__(self, workers: Workers, document: Document) -> None:
        self.workers, self.document = workers, document
        self.playhead, self.viewing, self.selection = Playhead(), Viewing(), Selection(document)
        self.preview = FirePreview(workers, lambda: self.playhead.time_s)
        self.edits, self.bookmarks = Editors(self.selection, lambda: self.island), Bookmarks()
        self.autosave = Autosave(workers, document)
        self.inquiry, self.comparison = Inquiry(workers), Comparison(workers)
        self.replay = Replay(self.selection)
        self.stage, self.forecast = Stage(workers), Forecast(workers)
        self.risk, self.problems, self.game = RiskMap(workers), Problems(workers), Game(workers)
        self._throng = Muster(workers)
        self.other_islands = OtherIslands(workers)
        self.walk, self.gpu_spread = Walk(), GpuSpread(workers)
        self.scenery = Scenery(workers, self.world, opening_island(self.world, self.scenario))
        self.camera: Camera | None = None
        self.frozen_at: tuple[float, float] | None = None
        """Where the streaming is held, while it does not follow the camera."""
        self._known: object = None
        self._shows_risk = False
        for part in (self.playhead, self.inquiry, self.comparison, self.gpu_spread, self.risk, self._throng):
            part.changed.connect(self.view_changed.emit)
        self.problems.judged.connect(self.view_changed.emit)
        self.game.changed.connect(self._on_game)
        self.game.fire.changed.connect(self._on_game_fire)
        self.selection.changed.connect(self._refresh)
        self.scenery.changed.connect(self._on_scenery)
        self.viewing.changed.connect(self._on_viewing)
        self.walk.changed.connect(self._on_walk)
        self.view_changed.connect(self._stage)
        self.stage.restaged.connect(self._forecast)
        self.preview.changed.connect(self._on_fire)
        self.preview.failed.connect(self._on_fire_failure)
        self.stage.failed.connect(self._on_stage_failure)
        self.open(document)

    def open(self, document: Document, recovered_from: Slot | None = None) -> None:
        self._take_up(document, recovered_from)
        self.selection.reset(document)
        self.visit(opening_island(self.world, self.scenario))
        self.playhead.reset()
        self.viewing.set_hour(opening_hour(self.scenario))
        self.opened.emit()

    def reopen(self, document: Document) -> None:
        """Another version of the same world, seen from where this one is."""
        island = self.island
        self._take_up(document, None)
        self.selection.document = document
        same = self.world.find_island(island.id) or self.world.home_island
        self.visit(same, self.camera if same.grid == island.grid else None)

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
    def burning(self) -> Scenario:
        """The scenario as it is on show: one of its runs, perhaps, or under a linked game's weather."""
        return self.game.weathered(self.scenario) if self.game.linked else self.replay.run or self.scenario

    @property
    def ready(self) -> bool:
        return self.camera is not None and self.scenery.surroundings() is not None

    @property
    def moves_by_itself(self) -> bool:
        return self.playhead.playing or self.viewing.lively or self.walk.walker is not None or self.game.linked

    @property
    def ground(self) -> Glimpse:
        """The island, for the main thread to read without waiting for a file. There is none until `ready`."""
        resident = self.scenery.stream.resident()
        assert resident is not None
        return resident.ground

    def visit(self, island: Island, camera: Camera | None = None) -> None:
        """Travel to an island. With no camera given, arrive at the scenario's view of it, or one of the whole."""
        self.walk.stop()
        self.camera, self.frozen_at = camera, None
        self.scenery.travel(self.world, island)
        self.viewing.set_marker(None)
        self.viewing.set_tape(None)
        self.viewing.set_target(None)
        self._throng.put(None, None)
        self.stage.clear()
        self.preview.clear()
        self.inquiry.ask(None)
        self.unpin()
        self._refresh()

    def go_to(self, island_id: str, camera: Camera | None = None) -> None:
        """Travel only if it is another island."""
        if island_id != self.island.id:
            self.visit(self.world.island_with_id(island_id), camera)
        elif camera:
            self.look(camera)

    def recall(self, number: int) -> None:
        mark = self.bookmarks.marks[number]
        island = self.world.find_island(mark.island_id)
        if island is None:
            raise InputError(f"Bookmark {number} is on an island that has been removed.")
        self.go_to(island.id, mark.camera_on(island))

    def choose_scenario(self, index: int) -> None:
        self.selection.choose_scenario(index)
        home = opening_island(self.world, self.scenario)
        self.viewing.set_hour(opening_hour(self.scenario, self.viewing.hour))
        if (self.scenario.ignitions or self.scenario.view) and home.id != self.island.id:
            self.visit(home)
            self.playhead.reset()
        elif self.scenario.view and self.ready:
            self.look(opening_camera(self.ground, self.scenario))

    def save_view(self) -> None:
        if self.camera:
            self.selection.edit_scenario("Save view", view=self.camera.to_view().replace(hour=self.viewing.hour))

    def ask_of_picked(self) -> None:
        objects = self.edits.objects
        if (scene := self.scene()) and objects.placement:
            self.inquiry.ask(first_to_catch(scene.parts, scene.fates, objects.placement.name, objects.part))

    def pin(self) -> None:
        """Keep this fire, to compare the next ones with."""
        self.comparison.pin(self.preview.fire)
        self._compare()

    def unpin(self) -> None:
        self.comparison.pin(None)
        self.viewing.show_overlay(Overlay.DIFFERENCE, False)
        self._on_fire()

    def assess_risk(self, *, again: bool = False) -> None:
        """If its overlay is on, and the map is not up to date."""
        self._shows_risk = self.viewing.shows(Overlay.RISK)
        self.risk.follow(self.world, self.scenario, self.island, wanted=self._shows_risk, again=again)

    def watch_costs(self, watched: bool) -> None:
        self.forecast.watched = watched
        self._forecast()

    def tick(self, elapsed_s: float) -> None:
        """Move on all that moves by itself."""
        with self.changing():
            from_s = self.playhead.time_s
            self.playhead.tick(elapsed_s)
            if self.playhead.playing or self.viewing.lively or self.walk.walker:
                self.viewing.tick(elapsed_s)
            self.game.tick()
            if self.walk.walker and (scene := self.scene()):
                self.walk.tick(
                    scene, self.stage.show.sensed if self.stage.show else None, self.stage.blaze, from_s, elapsed_s
                )

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Several changes to the view are announced as one."""
        with self.view_changed.blocked():
            yield
        self.view_changed.emit()

    def ignition_problems(self) -> list[str | None]:
        return duds(self.world, self.scenario, self.scenery.stream)

    def look(self, camera: Camera) -> None:
        """While walking, the camera stays behind the walker."""
        if self.ready and not self.walk.walker:
            self.camera = camera.above(self.ground)
            self.view_changed.emit()

    def fly(self, camera: Camera) -> None:
        """As `look`, but coming to another island travels there."""
        if self.ready and not self.frozen_at and (island := flown_to(self.world, self.island, camera)):
            self.visit(island, camera)
        else:
            self.look(camera)

    def look_at(self, x: float, z: float, distance_m: float | None = None) -> None:
        """Slide the view over to a place."""
        if self.ready and self.camera:
            self.look(self.camera.focused(np.array([x, height_at(self.ground, x, z), z]), distance_m))

    def check_camera(self) -> None:
        """Have the streaming follow the camera. Whoever keeps the time calls this every `CHECK_INTERVAL_S`."""
        if self.camera and not self.frozen_at:
            self.scenery.stream.watch(self.camera.eye[0], self.camera.eye[2])

    def toggle_frozen(self) -> None:
        """Hold the streaming where the camera is now, or let it follow again."""
        self.check_camera()
        self.frozen_at = None if self.frozen_at or not self.camera else (self.camera.eye[0], self.camera.eye[2])
        self.world_changed.emit()
        self.view_changed.emit()

    def scene(self) -> Scene | None:
        surroundings, viewing = self.scenery.surroundings(), self.viewing
        if surroundings is None or self.camera is None:
            return None
        risk = self.risk.view if viewing.shows(Overlay.RISK) else None
        return Scene(
            surroundings,
            self.world.palette,
            self.world.kit,
            self.world.fire,
            self.camera,
            self.burning,
            self.preview.fire,
            self.playhead.time_s,
            min(self.playhead.span_s, risk.span_s) if risk else self.playhead.span_s,
            viewing.overlays,
            viewing.hour,
            viewing.clock_s,
            self.frozen_at,
            viewing.plants,
            picked=self.selection.picked,
            answer=self.inquiry.answer,
            difference=self.comparison.difference if viewing.shows(Overlay.DIFFERENCE) else None,
            presentation=self.world.presentation,
            game=viewing.game or self.walk.walker is not None,
            smoke=viewing.smoke,
            marker=player if (player := self.game.viewpoint) and self.island.grid.cell_at(*player) else viewing.marker,
            walker=self.walk.walker,
            spreading=self.gpu_spread.spreading,
            ahead_s=self.playhead.speed * self.playhead.playing,
            routes=viewing.routes,
            handles=viewing.routes or viewing.paths or viewing.zones,
            paths=self._drawn_paths(),
            tape=viewing.tape,
            risk=risk,
            zones=self._drawn_zones(),
            failing=self.problems.failing_places(self.scenario),
            target=viewing.target,
            throng=self._throng.value,
            sighting=self.game.sighting(),
        )

    def uses(self) -> Iterator[Use]:
        yield from self.scenery.uses()
        yield Use(Memory.RAM, self.island.id, "fire", self.preview.fire.nbytes if self.preview.fire else 0)
        yield Use(Memory.RAM, self.island.id, "fire", self.comparison.nbytes + self.stage.nbytes)
        yield Use(Memory.RAM, self.island.id, "fire", self.risk.risk.nbytes if self.risk.risk else 0)
        yield from (Use(Memory.RAM, one.id, "unsaved", one.unsaved_bytes) for one in self.world.islands)
        yield Use(Memory.RAM, None, "undo history", self.document.history.nbytes)

    def _take_up(self, document: Document, recovered_from: Slot | None) -> None:
        self.document.changed.disconnect(self._refresh)
        self.document = document
        document.changed.connect(self._refresh)
        self.autosave.follow(document, recovered_from)
        self.problems.forget()

    def _drawn_paths(self) -> tuple[Pathway, ...]:
        sketch, picked = self.viewing.sketch, self.edits.paths.way
        ways = self.island.paths.ways if self.viewing.paths else (picked,) if picked else ()
        return (*(way for way in ways if way.name != sketch.name), sketch) if sketch else ways

    def _drawn_zones(self) -> tuple[Zone, ...]:
        if self.viewing.zones or self.viewing.shows(Overlay.RISK) or self.problems.watched:
            return self.island.zones
        return tuple(filter(None, [self.edits.zones.zone]))

    def _refresh(self) -> None:
        island, stream = self.island, self.scenery.stream
        if (island.id, island.grid) != (stream.island.id, stream.island.grid):
            self.visit(island)
            return
        self.scenery.follow(self.world, island)
        stream.regions.pin(self, regions_lit(self.scenario, island.grid))
        if self.scenery.surroundings():
            self.camera = (self.camera or opening_camera(self.ground, self.scenario)).above(self.ground)
            conditions = Conditions.of(self.world, self.burning, stream.regions.burnable())
            self.game.fire.follow(conditions if self.game.linked else None)
            if not self.game.linked:
                self.preview.show(conditions)
                self.other_islands.follow(self.world, self.burning, island)
            self._throng.follow(self.burning.crowds, island.grid, self.preview.fire)
        self.assess_risk()
        self._known = self._knowledge()
        self.check_camera()
        self.world_changed.emit()
        self.view_changed.emit()

    def _knowledge(self) -> object:
        """What the panels' words depend on, of all that the streaming brings."""
        regions = self.scenery.stream.regions
        faults = len(self.scenery.faults), len(regions.residency.faults)
        return self.scenery.surroundings() is not None, faults, regions.holds_pins(self)

    def _on_scenery(self) -> None:
        if self._knowledge() != self._known:
            self._refresh()
        else:
            self.view_changed.emit()

    def _on_walk(self) -> None:
        if self.walk.walker and (scene := self.scene()):
            self.camera = camera_behind(self.walk.walker, scene).above(self.ground)
        elif not self.walk.walker and self.walk.left:
            self.camera, speed, was_playing = self.walk.left
            self.playhead.playing &= was_playing
            self.playhead.set_speed(speed)
        self.view_changed.emit()

    def _on_game(self) -> None:
        if self.game.linked != self.playhead.is_led:
            self.walk.stop()
            self.preview.clear()
            self.playhead.set_led(self.game.linked)
        self._refresh()

    def _on_game_fire(self) -> None:
        fire = self.game.fire.fire
        if (
            self.game.linked
            and fire
            and (fire.conditions.island.id, fire.burn.layer.grid) == (self.island.id, self.island.grid)
        ):
            self.preview.dictate(fire)

    def _stage(self) -> None:
        if scene := self.scene():
            self.stage.follow(scene, self.world)
            self._forecast(scene)

    def _forecast(self, scene: Scene | None = None) -> None:
        if scene := scene or self.scene():
            self.forecast.follow(scene, None if self.game.linked else self.stage.solved)

    def _on_viewing(self) -> None:
        self.scenery.set_hour(self.viewing.hour)
        self._compare()
        if self.viewing.shows(Overlay.RISK) != self._shows_risk:
            self.assess_risk()
        self.view_changed.emit()

    def _on_fire(self) -> None:
        fire, solved = self.preview.fire, None if self.game.linked else self.preview.fire
        self.gpu_spread.follow((solved.burn, solved.conditions, solved.flow) if solved else None)
        self.inquiry.follow((solved.burn, solved.conditions) if solved else None)
        self._throng.follow(self.burning.crowds, self.island.grid, fire)
        self._compare()
        if fire and fire.burn.solved_to_s == math.inf:
            self.playhead.set_end(max(fire.area.end_s, (self.comparison.pinned or fire).area.end_s))
        else:
            self.playhead.set_end(math.inf)

    def _compare(self) -> None:
        if self.preview.fire and self.viewing.shows(Overlay.DIFFERENCE):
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
