"""The state of one editor: it ties the document to the island, scenario, camera and fire that are on show."""

from __future__ import annotations

import math

from psygnal import Signal

from pyrelago.editor.session.camera import Camera
from pyrelago.editor.session.fire_preview import FirePreview
from pyrelago.editor.session.opening import opening_camera, opening_island
from pyrelago.editor.session.playhead import Playhead
from pyrelago.editor.session.scene import Overlay, Scene
from pyrelago.editor.session.selection import Selection
from pyrelago.fire.conditions import Conditions, why_nothing_burns
from pyrelago.streaming.residency import Residency
from pyrelago.streaming.workers import Workers
from pyrelago.world.document import Document
from pyrelago.world.errors import InputError
from pyrelago.world.island import Island
from pyrelago.world.model import World
from pyrelago.world.scenario import Scenario


class Session:
    world_changed = Signal()
    """The document, or the choice of island, scenario, material or ignition, is different."""
    view_changed = Signal()
    """The picture is different, for any reason."""

    def __init__(self, workers: Workers, document: Document) -> None:
        self.workers = workers
        self.residency = Residency(workers)
        self.playhead = Playhead()
        self.preview = FirePreview(workers, lambda: self.playhead.time_s)
        self.overlays: frozenset[Overlay] = frozenset()
        self.selection = Selection(document)
        self.document = document
        self.selection.changed.connect(self._refresh)
        self.residency.changed.connect(self._on_region)
        self.playhead.changed.connect(self.view_changed.emit)
        self.preview.changed.connect(self._on_fire)
        self.open(document)

    def open(self, document: Document) -> None:
        self.document.changed.disconnect(self._refresh)
        self.document = document
        document.changed.connect(self._refresh)
        self.selection.reset(document)
        self.playhead.reset()
        self.visit(opening_island(self.world, self.scenario))

    @property
    def world(self) -> World:
        return self.document.world

    @property
    def island(self) -> Island:
        return next((island for island in self.world.islands if island.id == self._island_id), self.world.islands[0])

    @property
    def scenario(self) -> Scenario:
        return self.selection.scenario

    @property
    def ready(self) -> bool:
        """Whether the island is in memory, so that the main thread can read it without waiting for a file."""
        return self.residency.complete and self.camera is not None

    def visit(self, island: Island) -> None:
        self._island_id = island.id
        self.camera: Camera | None = None
        self.preview.clear()
        self._refresh()

    def choose_scenario(self, index: int) -> None:
        self.selection.choose_scenario(index)
        home = opening_island(self.world, self.scenario)
        if self.scenario.ignitions and home.id != self.island.id:
            self.visit(home)
        elif self.scenario.view:
            self.look(opening_camera(self.island, self.scenario))

    def save_view(self) -> None:
        if self.camera:
            self.selection.edit_scenario("Save view", view=self.camera.to_view())

    def ignition_problems(self) -> list[str | None]:
        """For each ignition of the scenario, why it lights nothing; None if it does, or lies on another island."""
        problems: list[str | None] = []
        for ignition in self.scenario.ignitions:
            try:
                here = self.world.island_under(ignition).id == self.island.id and self.ready
                problems.append(why_nothing_burns(self.world, self.scenario, ignition) if here else None)
            except InputError as error:
                problems.append(str(error))
        return problems

    def look(self, camera: Camera) -> None:
        if self.ready:
            self.camera = camera.above(self.island)
            self.view_changed.emit()

    def show_overlay(self, overlay: Overlay, shown: bool) -> None:
        self.overlays = self.overlays | {overlay} if shown else self.overlays - {overlay}
        self.view_changed.emit()

    def shows(self, overlay: Overlay) -> bool:
        return overlay in self.overlays

    def toggle_overlay(self, overlay: Overlay) -> None:
        self.show_overlay(overlay, not self.shows(overlay))

    def scene(self) -> Scene | None:
        if not self.ready or self.camera is None:
            return None
        return Scene(
            self.island,
            self.world.palette,
            self.camera,
            self.scenario,
            self.preview.fire,
            self.playhead.time_s,
            self.playhead.span_s,
            self.overlays,
            selected_ignition=self.selection.ignition_index,
        )

    def _refresh(self) -> None:
        island, scenario = self.island, self.scenario
        self.residency.want(island.regions())
        if self.residency.complete:
            self.camera = self.camera or opening_camera(island, scenario)
            self.preview.show(Conditions.of(self.world, scenario, island))
        self.world_changed.emit()
        self.view_changed.emit()

    def _on_region(self) -> None:
        if self.residency.complete:
            self._refresh()

    def _on_fire(self) -> None:
        fire = self.preview.fire
        if fire and fire.burn.solved_to_s == math.inf:
            self.playhead.set_end(fire.area.end_s)
        else:
            self.playhead.set_end(math.inf)
