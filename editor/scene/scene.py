"""Everything that one picture shows, as a value. The window and `pyrelago render` both draw one of these."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.drawables import BrushRing, Label, Legend, PlacementPreview, Tint
from pyrelago.editor.scene.entities import CAUGHT, HIDDEN, UNHARMED, EntitySnapshot
from pyrelago.editor.scene.fire_frame import FireFrame, HazardReadings
from pyrelago.editor.scene.gpu_burn_map import GpuBurnMap
from pyrelago.editor.scene.scenery.daylight import DEFAULT_HOUR
from pyrelago.editor.scene.scenery.scenery import Surroundings
from pyrelago.editor.scene.selected import NO_ITEMS, ExpandedItems, Selected
from pyrelago.editor.scene.walker import Walker
from pyrelago.fire.analysis.area import AreaCurve
from pyrelago.fire.presentation.gameplay.crowds import CrowdSimulation
from pyrelago.fire.presentation.gameplay.patrols import Patrol, guard_patrol
from pyrelago.fire.presentation.sources.records import EYE_HEIGHT_M, Position
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.result import Burn
from pyrelago.fire.solver.wind.flow_map import FlowMap, blend_painted_wind
from pyrelago.fire.solver.wind.weather import scenario_wind_at
from pyrelago.streaming.terrain import ResidentTerrain
from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.progress import Progress
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.parts import PartTable, part_table
from pyrelago.world.scenario.presentation import PresentationSettings
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.scenario.settings import FireSettings
from pyrelago.world.terrain.palette import Palette
from pyrelago.world.terrain.surface import height_at

T = TypeVar("T")


class ShaderOverlay(StrEnum):
    """The ids of the overlays that the renderer's own shaders draw. A feature registers an `Overlay` for each."""

    MATERIAL = "material"
    FLAMMABILITY = "flammability"
    WIND = "wind"
    ARRIVAL = "arrival"
    REGIONS = "regions"
    LOD = "lod"
    CHUNKS = "chunks"
    RING = "ring"
    TIERS = "tiers"
    SMOKE = "smoke"
    SCAN = "scan"
    FLUID = "fluid"
    GRID = "grid"


_STREAMING_OVERLAYS = frozenset({ShaderOverlay.REGIONS, ShaderOverlay.CHUNKS, ShaderOverlay.RING})
_DEFAULT_PRESENTATION = PresentationSettings()
_VIEWPOINT_STEP_M = 3.0


def _nothing(scene: Scene) -> tuple[()]:
    return ()


@dataclass(frozen=True, eq=False)
class Overlay:
    """Something that a feature draws over the world: lines, labels, legends or a tint, each a function of the scene.

    It keeps no state. What it needs beyond the world comes in `Scene.data`.
    """

    id: str
    title: str = ""
    """Its name in the View menu. An overlay with no title has no switch, and is always drawn."""
    key: str = ""
    icon: str = ""
    order: int = 1000
    """Its place in the menu, among the legends, and in the order of drawing."""
    button_group: int | None = None
    """The group of the viewport's bar that has a button for it."""
    hides_plants: bool = False
    """Whether plants, flames and smoke are left out, so that the ground can be read."""
    lines: Callable[[Scene], Iterable[Array]] = _nothing
    """Returns rows from `polyline` and `ground_dots`, in metres from the island's origin."""
    floating_lines: Callable[[Scene], Iterable[Array]] = _nothing
    """Returns rows from `segments` and `dots` whose heights are above the sea, and not the ground."""
    flags: Callable[[Scene], Iterable[Array]] = _nothing
    """Returns rows from `flags`, whose heights are above the sea."""
    labels: Callable[[Scene], Iterable[Label]] = _nothing
    legends: Callable[[Scene], Iterable[Legend]] = _nothing
    tint: Callable[[Scene], Tint | None] | None = None
    readout: Callable[[Scene, int | tuple[int, int]], str] | None = None
    """Returns the status bar's text about an object's index or a cell, in place of the fire's times."""
    prepare_still: Callable[[Scene, World, Progress], Scene] | None = None
    """For `pyrelago render`, where there is no session: returns the scene with the data that the overlay needs."""
    needs_window: bool = False
    """Whether `pyrelago render` cannot draw it."""


class SolvedFire(NamedTuple):
    """A fire as far as it has been solved, with what it was solved from."""

    burn: Burn
    area: AreaCurve
    flow: FlowMap
    conditions: FireConditions
    nbytes: int = 0
    """The memory that the solver holds in order to resume."""


@dataclass(frozen=True)
class Scene:
    """Everything that one picture shows. Two equal scenes give the same picture."""

    surroundings: Surroundings
    palette: Palette
    prefabs: PrefabLibrary
    fire_settings: FireSettings
    camera: Camera
    scenario: Scenario
    presentation: PresentationSettings = _DEFAULT_PRESENTATION

    # The fire
    fire: SolvedFire | None = None
    fire_frame: FireFrame | None = None
    gpu_burn_map: GpuBurnMap | None = None
    """The arrival times to draw in place of the solver's."""

    # Time
    time_s: float = 0.0
    span_s: float = 600.0
    """The stretch of time that the arrival overlay's colours cover."""
    playback_speed: float = 0.0
    """How far the playhead will go in the next second."""
    hour: float = DEFAULT_HOUR
    clock_s: float = 0.0
    """The clock that moves the waves, the plants and the flames."""
    streak_s: float = 0.0
    """The clock that moves the wind's streaks, and nothing else."""

    # Who is there
    marker: tuple[float, float] | None = None
    """The x and z at which the player's viewpoint stands, if it is not the camera's."""
    walker: Walker | None = None
    crowds: CrowdSimulation | None = None
    entities: EntitySnapshot | None = None

    # How it is looked at
    game_view: bool = False
    """Whether only what the game's rules allow is drawn."""
    plants: bool = True
    smoke: bool = True
    frozen_at: tuple[float, float] | None = None
    """The x and z at which the streaming is held, while it does not follow the camera."""

    # Editing
    selected: Selected = None
    """The selected thing, if there is only one."""
    selection: ExpandedItems = NO_ITEMS
    """All the selected things that are on the island."""
    hidden: ExpandedItems = NO_ITEMS
    """What is neither drawn nor picked, though it still burns."""
    handles: str = ""
    """The kind of line whose corners the current tool drags."""
    ring: BrushRing | None = None
    placement_preview: PlacementPreview | None = None

    # What features add
    registered_overlays: tuple[Overlay, ...] = ()
    overlays: frozenset[str] = frozenset()
    """The ids of the overlays that are switched on."""
    data: tuple[object, ...] = ()
    """Immutable values for overlays to draw, which are found by their types."""

    def with_data(self, *values: object) -> Scene:
        """Return this scene with more values for overlays to draw."""
        return replace(self, data=(*self.data, *values))

    def find(self, kind: type[T]) -> T | None:
        """Return the first value of a type in the scene's `data`."""
        return next((value for value in self.data if isinstance(value, kind)), None)

    @cached_property
    def active_overlays(self) -> tuple[Overlay, ...]:
        """The overlays that are drawn, in their order."""
        return tuple(
            overlay for overlay in self.registered_overlays if not overlay.title or overlay.id in self.overlays
        )

    @cached_property
    def tint(self) -> Tint | None:
        """The values that colour the world in place of the fire's times. The last overlay that has any gives them."""
        tints = (overlay.tint(self) for overlay in reversed(self.active_overlays) if overlay.tint)
        return next(filter(None, tints), None)

    @property
    def island(self) -> Island:
        """The island that is shown."""
        return self.surroundings.resident.island

    @property
    def ground(self) -> ResidentTerrain:
        """The island's layers, as far as they can be read without waiting for a file."""
        return self.surroundings.resident.terrain

    @property
    def parts(self) -> PartTable:
        """The parts of the island's objects, as arrays."""
        return part_table(self.island.objects, self.prefabs)

    @property
    def part_layout(self) -> PartTable:
        """A table with the same rows as `parts`, whose objects may stand elsewhere. A drag does not build it again."""
        return part_table(self.island.objects.base, self.prefabs)

    @property
    def outcomes(self) -> Array | None:
        """When each of the `parts` catches and falls, or None if the fire was solved for other objects."""
        if self.fire is None:
            return None
        events = self.fire.burn.events
        is_same = events.parts.has_layout_of(self.island.objects, self.prefabs)
        if is_same or np.array_equal(events.parts.objects["key"], self.part_layout.objects["key"]):
            return events.burn_states
        return None

    @property
    def arrival(self) -> Layer | None:
        """The time at which the fire reaches each sample of the ground."""
        if self.gpu_burn_map:
            return self.gpu_burn_map.arrival
        return self.fire.burn.layer if self.fire else None

    @cached_property
    def eye(self) -> Position:
        """The camera's position, from the island's origin."""
        x, y, z = self.camera.eye
        origin = self.island.grid.origin
        return float(x - origin[0]), float(y), float(z - origin[1])

    @cached_property
    def viewpoint(self) -> Position:
        """The player's eyes, from the island's origin: the walker's, or above the marker, or else the camera's."""
        standing = self.walker.position if self.walker else self.marker
        if standing is None:
            return self.eye
        x, z = standing
        origin = self.island.grid.origin
        return float(x - origin[0]), height_at(self.ground, x, z) + EYE_HEIGHT_M, float(z - origin[1])

    @property
    def coarse_viewpoint(self) -> Position:
        """The viewpoint, snapped to a grid while it moves, so that a forecast from it is not redone every frame."""
        if self.marker and not self.walker:
            return self.viewpoint
        x, y, z = (coordinate // _VIEWPOINT_STEP_M * _VIEWPOINT_STEP_M for coordinate in self.viewpoint)
        return x, y, z

    @cached_property
    def guard_patrols(self) -> list[tuple[int, Patrol]]:
        """The patrols of the guards that start on this island, each with its index in the scenario."""
        grid = self.island.grid
        guards = enumerate(self.scenario.guards)
        return [(index, guard_patrol(guard, grid.origin)) for index, guard in guards if grid.cell_at(*guard.route[0])]

    @property
    def hazards(self) -> HazardReadings | None:
        """What the smoke and the heat do to the guards, the crowds and the walker in this picture."""
        return self.fire_frame.hazards if self.fire_frame else None

    def detection_radius_m(self, index: int) -> float:
        """Return how far one of the scenario's guards can see through the smoke that is round it."""
        share = self.hazards.detections.get(index, 1.0) if self.hazards else 1.0
        return self.scenario.guards[index].detection_m * share

    def crowd_states(self, hazards: HazardReadings | None = None) -> Array:
        """Return whether each member of the crowds is unharmed, hidden by smoke or caught by the fire."""
        caught = self.crowds.members["caught_s"] <= self.time_s if self.crowds else np.zeros(0, np.bool_)
        hazards = hazards or self.hazards
        hidden = hazards.hidden if hazards else None
        if hidden is None or len(hidden) != len(caught):
            hidden = np.zeros_like(caught)
        return np.select([caught, hidden], [CAUGHT, HIDDEN], UNHARMED)

    @cached_property
    def wind(self) -> tuple[float, float]:
        """The wind's east and south speeds over open, level ground at the playhead."""
        return scenario_wind_at(self.fire_settings, self.scenario, self.time_s)

    def winds_at(self, rows: Array, columns: Array) -> Array:
        """Return the wind's east and south speeds at these samples, bent by hills, buildings and paint."""
        matrices = np.array([1, 0, 0, 1])
        if self.fire:
            matrices = self.fire.flow.at(rows, columns, self.fire.burn.events.collapsed_s <= self.time_s)
        return blend_painted_wind(matrices, self.wind, self.ground.wind.at(rows, columns))

    @property
    def streaming_from(self) -> tuple[float, float]:
        """The x and z round which regions and plants are loaded."""
        return self.frozen_at or (self.camera.eye[0], self.camera.eye[2])

    @property
    def shows_flames(self) -> bool:
        """Whether flames and smoke are drawn. They are left out when they would hide an overlay."""
        return not any(overlay.hides_plants for overlay in self.active_overlays)

    @property
    def shows_plants(self) -> bool:
        """Whether plants are drawn. They are left out when they would hide an overlay."""
        return self.plants and self.shows_flames

    @property
    def shows_streaming(self) -> bool:
        """Whether a streaming overlay is on. Then only resident plants are drawn, and small, to bare the ground."""
        return bool(self.overlays & _STREAMING_OVERLAYS)

    @property
    def shows_shadows(self) -> bool:
        """Whether plants and objects cast shadows, which would darken an overlay's colours."""
        return self.shows_flames and not self.shows_streaming

    def differs_only_in_future_fire(self, other: Scene) -> bool:
        """Return whether all that differs is the fire, in a future that the picture does not show."""
        shown_already = other.fire is not None and other.fire.burn.solved_to_s > self.time_s
        return shown_already and ShaderOverlay.ARRIVAL not in self.overlays and replace(self, fire=other.fire) == other
