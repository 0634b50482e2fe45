"""The state of one editor: it ties the document to the island, scenario, camera and fire that are on show."""

from __future__ import annotations

import math

from psygnal import Signal

from pyrelago.editor.session.camera import Camera
from pyrelago.editor.session.fire_preview import FirePreview
from pyrelago.editor.session.playhead import Playhead
from pyrelago.editor.session.scene import Overlay, Scene
from pyrelago.fire.conditions import Conditions, why_nothing_burns
from pyrelago.streaming.residency import Residency
from pyrelago.streaming.workers import Workers
from pyrelago.world.document import Document
from pyrelago.world.errors import InputError
from pyrelago.world.island import Island
from pyrelago.world.model import World
from pyrelago.world.record import unused_name
from pyrelago.world.scenario import Scenario

_FIRST_SCENARIO = Scenario(name="fire")
"""Stands in where a world has no scenario, and joins the world when it is first edited."""


def opening_camera(island: Island, scenario: Scenario) -> Camera:
    on_island = scenario.view and island.grid.cell_at(scenario.view.target[0], scenario.view.target[2])
    return (Camera.from_view(scenario.view) if scenario.view and on_island else Camera.framing(island)).above(island)


def opening_scenario(world: World) -> Scenario:
    return world.scenarios[0] if world.scenarios else _FIRST_SCENARIO


def opening_island(world: World, scenario: Scenario) -> Island:
    """The first island that the scenario lights, or else the world's first."""
    lit = (island for island in world.islands if any(island.grid.cell_at(i.x, i.z) for i in scenario.ignitions))
    return next(lit, world.islands[0])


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
        self.selected_ignition: int | None = None
        self.residency.changed.connect(self._on_region)
        self.playhead.changed.connect(self.view_changed.emit)
        self.preview.changed.connect(self._on_fire)
        self.open(document)

    def open(self, document: Document) -> None:
        self.document = document
        document.changed.connect(self._refresh)
        self._scenario_index = self._material_index = 0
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
        scenarios = self.world.scenarios or (_FIRST_SCENARIO,)
        return scenarios[min(self._scenario_index, len(scenarios) - 1)]

    @property
    def material_index(self) -> int:
        """The material that is chosen for painting and editing."""
        return min(self._material_index, len(self.world.palette) - 1)

    @property
    def ready(self) -> bool:
        """Whether the island is in memory, so that the main thread can read it without waiting for a file."""
        return self.residency.complete and self.camera is not None

    def visit(self, island: Island) -> None:
        self._island_id = island.id
        self.camera: Camera | None = None
        self.selected_ignition = None
        self.preview.clear()
        self._refresh()

    def choose_scenario(self, index: int) -> None:
        self._scenario_index, self.selected_ignition = index, None
        if self.scenario.view:
            self.camera = None
        self._refresh()

    def finish_edit(self) -> None:
        """A drag or an entry is over: the next edit, even of the same value, is a new undo step."""
        self.document.history.close_group()

    def edit_scenario(self, label: str, group: object = None, **changes: object) -> None:
        self.document.edit(label, self.world.with_scenario(self.scenario.replace(**changes), self.scenario.name), group)

    def add_scenario(self) -> None:
        """A copy of the current one, which is the usual start for a variant."""
        world = self.world.with_scenario(self.scenario)
        copy = self.scenario.replace(name=unused_name(self.scenario.name, (s.name for s in world.scenarios)))
        self._scenario_index = len(world.scenarios)
        self.document.edit("Add scenario", world.with_scenario(copy))

    def remove_scenario(self) -> None:
        self.document.edit("Remove scenario", self.world.without_scenario(self.scenario.name))

    def choose_material(self, index: int) -> None:
        self._material_index = index
        self._refresh()

    def edit_material(self, label: str, group: object = None, **changes: object) -> None:
        material = self.world.palette[self.material_index]
        self.document.edit(label, self.world.with_material(material.replace(**changes), material.name), group)

    def add_material(self) -> None:
        palette = self.world.palette
        material = palette[self.material_index]
        world = self.world.with_material(material.replace(name=unused_name(material.name, (m.name for m in palette))))
        self._material_index = len(palette)
        self.document.edit("Add material", world)

    def save_view(self) -> None:
        if self.camera:
            self.edit_scenario("Save view", view=self.camera.to_view())

    def select_ignition(self, index: int | None) -> None:
        self.selected_ignition = index
        self._refresh()

    def edit_ignition(self, label: str, group: object = None, **changes: float) -> None:
        ignitions = [
            ignition.replace(**changes) if index == self.selected_ignition else ignition
            for index, ignition in enumerate(self.scenario.ignitions)
        ]
        self.edit_scenario(label, group, ignitions=ignitions)

    def remove_ignition(self) -> None:
        kept = [ignition for index, ignition in enumerate(self.scenario.ignitions) if index != self.selected_ignition]
        self.selected_ignition = None
        self.edit_scenario("Remove ignition", ignitions=kept)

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
            selected_ignition=self.selected_ignition,
        )

    def _refresh(self) -> None:
        island, scenario = self.island, self.scenario
        if self.selected_ignition is not None and self.selected_ignition >= len(scenario.ignitions):
            self.selected_ignition = None
        self.residency.want(region for layer in island.layers.values() for region in layer.regions.values())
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
