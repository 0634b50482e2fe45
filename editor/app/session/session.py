"""The state of one editor: it ties the document to the island, scenario, camera and fire that are shown."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar, cast

import numpy as np
from psygnal import Signal

from pyrelago.editor.app.session.autosave.autosave import Autosave
from pyrelago.editor.app.session.autosave.recovery import AutosaveSlot
from pyrelago.editor.app.session.extension import Extension, FireDriver, SelectionEditor, guard_extension, wants_ticks
from pyrelago.editor.app.session.fire.crowds import CrowdWorker
from pyrelago.editor.app.session.fire.failed_ignitions import ignition_failures, ignition_regions
from pyrelago.editor.app.session.fire.playhead import Playhead
from pyrelago.editor.app.session.fire.presenter import FirePresenter
from pyrelago.editor.app.session.fire.preview import FirePreview
from pyrelago.editor.app.session.fire.replay import RunReplay
from pyrelago.editor.app.session.overlays import registered_overlays
from pyrelago.editor.app.session.refiner import GroundRefiner
from pyrelago.editor.app.session.selected_items import SelectedItems
from pyrelago.editor.app.session.selection import Selection
from pyrelago.editor.app.session.slow_edits import SlowEditRunner
from pyrelago.editor.app.session.travel import island_entered
from pyrelago.editor.app.session.view_options import ViewOptions
from pyrelago.editor.registry.signals import GuardedSignal
from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.defaults import initial_camera, initial_hour, initial_island
from pyrelago.editor.scene.scene import Scene, SolvedFire
from pyrelago.editor.scene.scenery.scenery import Scenery
from pyrelago.editor.scene.selected import SelectedAsset, SelectedObject
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.streaming.budget import MemoryType, MemoryUse
from pyrelago.streaming.terrain import ResidentTerrain
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.core.errors import InputError
from pyrelago.world.model.document import Document, PreviewDocument
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.recent import recent_bytes
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.terrain.surface import height_at

E = TypeVar("E", bound=Extension)


class Session:
    """The open document, and the island, scenario, camera and fire that are shown. It needs neither Qt nor GL.

    Features keep their own state in it as `Extension`s.
    """

    world_changed = Signal(signal_instance_class=GuardedSignal)
    """The document, the current island, scenario or material, the selection, or what is known of them, has changed."""
    view_changed = Signal(signal_instance_class=GuardedSignal)
    """The picture has changed, for any reason."""
    opened = Signal(signal_instance_class=GuardedSignal)
    """Another world has been opened."""
    reopened = Signal(Document, signal_instance_class=GuardedSignal)
    """The same world has been loaded again from its folder. The argument is the document that it has replaced."""
    timeline_changed = Signal()
    """An extension's `timeline_status` or `timeline_warnings` have changed."""
    failed = Signal(Exception)

    def __init__(self, workers: WorkerPool, document: Document) -> None:
        self.workers = workers
        self.document = document
        self.own_document = document
        """The designer's work. It is `document`, unless a preview is shown in front of it."""
        self.selection = Selection(document)
        self.slow_edits = SlowEditRunner(self.selection)
        self.selected_items = SelectedItems(self, self.selection, self.slow_edits)
        self.refiner = GroundRefiner(self)
        self.autosave = Autosave(workers, document)
        self.view_options = ViewOptions()
        self.registered_overlays = registered_overlays()
        self.scenery = Scenery(workers, self.world, initial_island(self.world, self.scenario))
        self.camera: Camera | None = None
        self.camera_locked = False
        """Whether an extension is moving the camera, so that `set_camera` is ignored."""
        self.frozen_at: tuple[float, float] | None = None
        """Where the streaming is held, while it does not follow the camera."""
        self.playhead = Playhead()
        self.preview = FirePreview(workers, lambda: self.playhead.time_s)
        self.presenter = FirePresenter(workers)
        self.replay = RunReplay(self.selection)
        self.fire_driver: FireDriver | None = None
        self._crowds = CrowdWorker(workers)
        self._extensions: dict[type[Extension], Extension] = {}
        self._last_stream_state: object = None

        self.playhead.changed.connect(self.view_changed.emit)
        self._crowds.changed.connect(self.view_changed.emit)
        self.selection.changed.connect(self.refresh)
        self.selection.material_chosen.connect(self.refresh)
        self.scenery.changed.connect(self._on_scenery)
        self.view_options.changed.connect(self._on_view_options)
        self.view_changed.connect(self._on_view)
        self.presenter.sources_changed.connect(self._on_fire_sources)
        self.presenter.failed.connect(self._on_presenter_failure)
        self.preview.changed.connect(self._on_fire)
        self.preview.failed.connect(self._on_fire_failure)
        self.open(document)

    # Extensions

    def extension(self, kind: type[E]) -> E:
        """Return the session's one extension of a class, which is made when it is first asked for."""
        if kind not in self._extensions:
            self._extensions[kind] = guard_extension(cast(Callable[[Session], E], kind)(self))
        return cast(E, self._extensions[kind])

    @property
    def extensions(self) -> list[Extension]:
        """All the extensions that have been made."""
        return list(self._extensions.values())

    def remove_extension(self, extension: Extension) -> None:
        """Stop calling an extension, because its plug-in has been disabled."""
        del self._extensions[type(extension)]

    @property
    def selection_editor(self) -> SelectionEditor | None:
        """The editor of whatever is selected."""
        editors = (extension for extension in self.extensions if isinstance(extension, SelectionEditor))
        return next((editor for editor in editors if editor.selected is not None), None)

    @property
    def selected_part(self) -> str | None:
        """The id of the selected object's clicked part, unless that has since been taken out."""
        selected = self.selection.selected
        if isinstance(selected, SelectedObject):
            placement = self.island.objects.by_name.get(selected.name)
            if placement and selected.part not in placement.missing:
                return selected.part
        return None

    # The world

    def open(self, document: Document, recovered_from: AutosaveSlot | None = None) -> None:
        """Show another world, from its first scenario's view."""
        self._set_own_document(document, recovered_from)
        self._set_document(document)
        self.selection.reset(document)
        self.selected_items.flagged.clear()
        self.travel_to(initial_island(self.world, self.scenario))
        self.playhead.reset()
        self.view_options.set_hour(initial_hour(self.scenario))
        self.opened.emit()

    def reopen(self, document: Document) -> None:
        """Show another version of the same world, from where the camera is now."""
        replaced = self.own_document
        self._set_own_document(document, None)
        self._show_version(document)
        self.reopened.emit(replaced)

    def show_preview(self, world: World) -> None:
        """Show a world that cannot be edited. The designer's own waits behind it, with its history and its autosave."""
        if isinstance(self.document, PreviewDocument):
            self.document.show(world)
        else:
            self._show_version(PreviewDocument(world))
            self.selection.select(None)

    def end_preview(self) -> None:
        """Go back to the designer's own world, if a preview is shown."""
        if self.is_previewing:
            self._show_version(self.own_document)

    @property
    def is_previewing(self) -> bool:
        """Whether the world that is shown is a preview."""
        return self.document is not self.own_document

    @property
    def world(self) -> World:
        """The world as it is now, with any drag that is in progress."""
        return self.document.world

    @property
    def island(self) -> Island:
        """The current island. When an edit has removed that, it is the home island, to which the view then travels."""
        return self.world.find_island(self.scenery.stream.island.id) or self.world.home_island

    @property
    def ready(self) -> bool:
        """Whether enough of the island is loaded for it to be drawn and edited."""
        return self.camera is not None and self.scenery.surroundings() is not None

    @property
    def ground(self) -> ResidentTerrain:
        """The island's layers, for the main thread to read without waiting for a file. There are none until `ready`."""
        resident = self.scenery.stream.resident()
        assert resident is not None
        return resident.terrain

    def refresh(self) -> None:
        """Bring the streaming, the fire and the extensions up to date with the world, and announce the change."""
        self.refiner.ensure_ground()
        island = self.island
        stream = self.scenery.stream
        if (island.id, island.grid) != (stream.island.id, stream.island.grid):
            self.travel_to(island)
            return
        self.scenery.update(self.world, island)
        stream.regions.pin(self, ignition_regions(self.scenario, island.grid))
        if self.scenery.surroundings():
            self.camera = (self.camera or initial_camera(self.ground, self.scenario)).above(self.ground.surface)
            conditions = FireConditions.from_world(self.world, self.shown_scenario, stream.regions.burnable_island())
            if self.fire_driver:
                self.fire_driver.set_conditions(conditions)
            else:
                self.preview.request(conditions)
            self._crowds.update(self.shown_scenario.crowds, island.grid, self.preview.fire)
        for extension in self.extensions:
            extension.on_world_changed()
        self._last_stream_state = self._stream_state()
        self.update_streaming()
        self.world_changed.emit()
        self.view_changed.emit()
        self.refiner.update()

    # The scenario and its fire

    @property
    def scenario(self) -> Scenario:
        """The scenario that is being edited."""
        return self.selection.scenario

    @property
    def shown_scenario(self) -> Scenario:
        """The scenario whose fire is shown: the edited one, one of its runs, or the driver's version of it."""
        if self.fire_driver:
            return self.fire_driver.with_game_weather(self.scenario)
        return self.replay.run or self.scenario

    @property
    def solved_fire(self) -> SolvedFire | None:
        """The fire that is shown, unless it comes from a driver and so has no record of its causes."""
        return None if self.fire_driver else self.preview.fire

    def choose_scenario(self, index: int) -> None:
        """Edit another scenario, and go to its island and its saved view."""
        self.selection.choose_scenario(index)
        home = initial_island(self.world, self.scenario)
        self.view_options.set_hour(initial_hour(self.scenario, self.view_options.hour))
        if (self.scenario.ignitions or self.scenario.view) and home.id != self.island.id:
            self.travel_to(home)
            self.playhead.reset()
        elif self.scenario.view and self.ready:
            self.set_camera(initial_camera(self.ground, self.scenario))

    def show_run(self, seed: int | None, time_s: float) -> None:
        """Show the scenario's run with this seed, paused at a time."""
        self.replay.show(seed)
        self.playhead.pause()
        self.playhead.seek(time_s)

    def update_playhead_end(self) -> None:
        """Tell the playhead when the fire is out, if the solver has got that far."""
        fire = self.preview.fire
        self.playhead.set_end(fire.area.end_s if fire and fire.burn.solved_to_s == math.inf else math.inf)

    def ignition_problems(self) -> list[str | None]:
        """Return, for each of the scenario's ignitions, why it lights nothing, or None."""
        return ignition_failures(self.world, self.scenario, self.scenery.stream)

    def set_fire_driver(self, driver: FireDriver | None) -> None:
        """Hand the fire and its clock to a driver, or with None take them back."""
        if driver is not self.fire_driver:
            self.fire_driver = driver
            for extension in self.extensions:
                extension.on_driver_change()
            self.preview.clear()
            self.playhead.set_driven(driver is not None)
        self.refresh()

    # The camera

    def travel_to(self, island: Island, camera: Camera | None = None) -> None:
        """Load an island. With no camera given, arrive at the scenario's view of it, or at a view of the whole."""
        for extension in self.extensions:
            extension.on_travel()
        if island.id != self.scenery.stream.island.id:  # another island may have things of the same names
            self.selection.items = tuple(item for item in self.selection.items if isinstance(item, SelectedAsset))
        self.camera = camera
        self.frozen_at = None
        self.scenery.travel(self.world, island)
        self.view_options.set_marker(None)
        self._crowds.set(None, None)
        self.presenter.clear()
        self.preview.clear()
        self.refresh()

    def go_to(self, island_id: str, camera: Camera | None = None) -> None:
        """Move the camera, and travel first if the island is not the current one."""
        if island_id != self.island.id:
            self.travel_to(self.world.island_with_id(island_id), camera)
        elif camera:
            self.set_camera(camera)

    def set_camera(self, camera: Camera) -> None:
        """Move the camera, keeping it above the ground."""
        if self.ready and not self.camera_locked:
            self.camera = camera.above(self.ground.surface)
            self.view_changed.emit()

    def fly(self, camera: Camera) -> None:
        """Move the camera, and travel to any other island that it has come to."""
        if self.ready and not self.frozen_at and (island := island_entered(self.world, self.island, camera)):
            self.travel_to(island, camera)
        else:
            self.set_camera(camera)

    def look_at(self, x: float, z: float, distance_m: float | None = None) -> None:
        """Slide the view over to a position on the ground."""
        if self.ready and self.camera:
            self.set_camera(self.camera.focused(np.array([x, height_at(self.ground, x, z), z]), distance_m))

    def update_streaming(self) -> None:
        """Load what is round the camera. The viewport calls this every `CAMERA_CHECK_INTERVAL_S`."""
        if self.camera and not self.frozen_at:
            self.scenery.stream.move_camera(self.camera.eye[0], self.camera.eye[2])

    def toggle_frozen(self) -> None:
        """Hold the streaming where the camera is now, or let it follow again."""
        self.update_streaming()
        if self.frozen_at or not self.camera:
            self.frozen_at = None
        else:
            self.frozen_at = self.camera.eye[0], self.camera.eye[2]
        self.world_changed.emit()
        self.view_changed.emit()

    # The picture

    def scene(self) -> Scene | None:
        """Return all that the viewport is to show, or None while the island is loading."""
        surroundings = self.scenery.surroundings()
        if surroundings is None or self.camera is None:
            return None
        world = self.world
        options = self.view_options
        scene = Scene(
            surroundings,
            world.palette,
            world.prefabs,
            world.fire,
            self.camera,
            self.shown_scenario,
            world.presentation,
            fire=self.preview.fire,
            time_s=self.playhead.time_s,
            span_s=self.playhead.span_s,
            playback_speed=self.playhead.speed if self.playhead.playing else 0,
            hour=options.hour,
            clock_s=options.clock_s,
            marker=options.marker,
            crowds=self._crowds.value,
            game_view=options.game_view,
            plants=options.plants,
            smoke=options.smoke,
            frozen_at=self.frozen_at,
            selected=self.selection.selected,
            selection=self.selected_items.expanded,
            hidden=self.selected_items.hidden,
            handles=options.handles,
            registered_overlays=self.registered_overlays,
            overlays=options.overlays,
        )
        for extension in self.extensions:
            scene = extension.amend_scene(scene) or scene  # a disabled plug-in's gives nothing
        return scene

    @property
    def is_animating(self) -> bool:
        """Whether the picture moves by itself, so that `tick` must be called."""
        if self.playhead.playing or self.view_options.always_animate:
            return True
        return any(map(wants_ticks, self.extensions))

    def tick(self, elapsed_s: float) -> None:
        """Advance the playhead, the sea, the plants and the extensions by a frame of real time."""
        with self.batch_view_changes():
            from_s = self.playhead.time_s
            self.playhead.tick(elapsed_s)
            if self.playhead.playing or self.view_options.always_animate:
                self.view_options.tick(elapsed_s)
            for extension in self.extensions:
                extension.tick(elapsed_s, from_s)

    @contextmanager
    def batch_view_changes(self) -> Iterator[None]:
        """Announce all the changes to the view that are made in the block as one."""
        with self.view_changed.blocked():
            yield
        self.view_changed.emit()

    def memory_uses(self) -> Iterator[MemoryUse]:
        """Yield the memory that the streaming, the fire, unsaved edits, the undo history and modifiers hold."""
        yield from self.scenery.memory_uses()
        fire_bytes = self.presenter.nbytes + sum(extension.memory_bytes() for extension in self.extensions)
        if self.preview.fire:
            fire_bytes += self.preview.fire.nbytes
        yield MemoryUse(MemoryType.RAM, self.island.id, "fire", fire_bytes)
        for island in self.world.islands:
            yield MemoryUse(MemoryType.RAM, island.id, "unsaved", island.unsaved_bytes)
        yield MemoryUse(MemoryType.RAM, None, "undo history", self.document.history.nbytes)
        yield MemoryUse(MemoryType.RAM, None, "modifiers", recent_bytes())

    def _show_version(self, document: Document) -> None:
        island = self.island
        self._set_document(document)
        self.selection.document = document
        same = self.world.find_island(island.id) or self.world.home_island
        self.travel_to(same, self.camera if same.grid == island.grid else None)

    def _set_document(self, document: Document) -> None:
        self.document.changed.disconnect(self.refresh)
        self.document = document
        document.changed.connect(self.refresh)

    def _set_own_document(self, document: Document, recovered_from: AutosaveSlot | None) -> None:
        self.own_document = document
        self.autosave.watch(document, recovered_from)

    def _stream_state(self) -> object:
        """Return the part of the streaming's state that panels show. A change to the rest only changes the picture."""
        regions = self.scenery.stream.regions
        error_counts = len(self.scenery.errors), len(regions.cache.errors)
        return self.scenery.surroundings() is not None, error_counts, regions.pins_loaded(self)

    def _on_scenery(self) -> None:
        if self._stream_state() != self._last_stream_state:
            self.refresh()
        else:
            self.view_changed.emit()

    def _on_view_options(self) -> None:
        self.scenery.set_hour(self.view_options.hour)
        self.view_changed.emit()

    def _on_view(self) -> None:
        if scene := self.scene():
            self.presenter.update(scene, self.world)
            for extension in self.extensions:
                extension.on_scene_changed(scene)

    def _on_fire_sources(self) -> None:
        if scene := self.scene():
            for extension in self.extensions:
                extension.on_scene_changed(scene)

    def _on_fire(self) -> None:
        fire = self.preview.fire
        self._crowds.update(self.shown_scenario.crowds, self.island.grid, fire)
        for extension in self.extensions:
            extension.on_fire_changed()
        self.update_playhead_end()

    def _on_fire_failure(self, error: Exception) -> None:
        """The solver has met a damaged file. Once those are all known, the fire is solved again, round them."""
        if isinstance(error, InputError):
            self.scenery.stream.regions.check_files()
        self.failed.emit(error)

    def _on_presenter_failure(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        self._on_fire_failure(error)
