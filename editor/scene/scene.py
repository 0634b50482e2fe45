"""Everything that one picture shows, as a value. The window and `pyrelago render` both draw one of these."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pyrelago.editor.app.session.selection import Selected
from pyrelago.editor.features.gpu_spread.gpu_spread import GpuBurnMap
from pyrelago.editor.features.risk.risk_map import RiskView
from pyrelago.editor.features.why.cause_query import CauseReport
from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.entities import CAUGHT, HIDDEN, UNHARMED, EntitySnapshot
from pyrelago.editor.scene.fire_frame import FireFrame, HazardReadings
from pyrelago.editor.scene.scenery.daylight import DEFAULT_HOUR
from pyrelago.editor.scene.scenery.scenery import Surroundings
from pyrelago.editor.scene.walker import Walker
from pyrelago.fire.analysis.area import AreaCurve
from pyrelago.fire.analysis.difference import BurnDifference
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
from pyrelago.world.model.island import Island
from pyrelago.world.objects.parts import PartTable, part_table
from pyrelago.world.objects.paths import Pathway
from pyrelago.world.objects.placements import Placement
from pyrelago.world.scenario.presentation import PresentationSettings
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.scenario.settings import FireSettings
from pyrelago.world.scenario.zones import Zone
from pyrelago.world.terrain.palette import Palette
from pyrelago.world.terrain.surface import height_at


class ShaderOverlay(StrEnum):
    MATERIAL = "material"
    FLAMMABILITY = "flammability"
    WIND = "wind"
    ARRIVAL = "arrival"
    REGIONS = "regions"
    LOD = "lod"
    CHUNKS = "chunks"
    RING = "ring"
    DIFFERENCE = "difference"
    RISK = "risk"
    TIERS = "tiers"
    SMOKE = "smoke"
    SCAN = "scan"
    FLUID = "fluid"


_OF_THE_STREAMING = frozenset({ShaderOverlay.REGIONS, ShaderOverlay.CHUNKS, ShaderOverlay.RING})
OF_THE_SHOW = frozenset({ShaderOverlay.TIERS, ShaderOverlay.SMOKE, ShaderOverlay.SCAN, ShaderOverlay.FLUID})
_READ_OFF_THE_GROUND = frozenset(ShaderOverlay) - _OF_THE_STREAMING - OF_THE_SHOW


_USUAL = PresentationSettings()
Tape = tuple[tuple[float, float], tuple[float, float]]
"""x and z of the two ends of a measurement."""


class SolvedFire(NamedTuple):
    burn: Burn
    area: AreaCurve
    flow: FlowMap
    conditions: FireConditions
    nbytes: int = 0
    """What the solver holds, to go on from."""


class BrushRing(NamedTuple):
    """A brush's outline on the ground."""

    x: float
    z: float
    radius_m: float
    core_m: float
    shrinks_plants: bool = True
    """Whether the plants in it shrink, so that the ground can be seen."""


class Tint(NamedTuple):
    ground: Layer
    objects: Array
    parts: PartTable


class PlacementPreview(NamedTuple):
    """What a click would place."""

    placement: Placement
    prefabs: PrefabLibrary


@dataclass(frozen=True)
class Scene:
    surroundings: Surroundings
    palette: Palette
    prefabs: PrefabLibrary
    fire_settings: FireSettings
    camera: Camera
    scenario: Scenario
    fire: SolvedFire | None = None
    time_s: float = 0.0
    span_s: float = 600.0
    """The stretch of time that the arrival overlay's colours cover."""
    overlays: frozenset[ShaderOverlay] = frozenset()
    hour: float = DEFAULT_HOUR
    clock_s: float = 0.0
    """What moves the waves, the plants and the flames."""
    frozen_at: tuple[float, float] | None = None
    plants: bool = True
    ring: BrushRing | None = None
    placement_preview: PlacementPreview | None = None
    selected: Selected = None
    answer: CauseReport | None = None
    difference: BurnDifference | None = None
    streak_s: float = 0.0
    """What moves the wind's streaks, and nothing else."""
    presentation: PresentationSettings = _USUAL
    game_view: bool = False
    """Whether only what the game's rules allow is drawn."""
    smoke: bool = True
    marker: tuple[float, float] | None = None
    """Where the viewpoint has been dropped, as x and z."""
    walker: Walker | None = None
    gpu_burn_map: GpuBurnMap | None = None
    """Where the ground's fire is being spread on the GPU, and not taken from the solver."""
    playback_speed: float = 0.0
    """How far the playhead will go in the next second."""
    routes: bool = False
    """Whether every guard's route is drawn."""
    fire_frame: FireFrame | None = None
    handles: bool = False
    """Whether the tool in hand drags corners."""
    paths: tuple[Pathway, ...] = ()
    """Those whose lines and points are drawn."""
    tape: Tape | None = None
    risk: RiskView | None = None
    zones: tuple[Zone, ...] = ()
    """Those that are drawn."""
    failing: frozenset[str] = frozenset()
    """The names of the places where a rule fails."""
    target: tuple[float, float] | None = None
    crowds: CrowdSimulation | None = None
    entities: EntitySnapshot | None = None
    """Of a linked game."""

    @property
    def tint(self) -> Tint | None:
        """The overlay whose values take the place of the fire's times."""
        if self.risk:
            risk, reading, _ = self.risk
            return Tint(risk.layers[reading], risk.part_values[reading], risk.parts)
        change = self.difference
        return Tint(change.ground, change.objects, change.burn.events.parts) if change else None

    @property
    def island(self) -> Island:
        return self.surroundings.resident.island

    @property
    def ground(self) -> ResidentTerrain:
        return self.surroundings.resident.terrain

    @property
    def parts(self) -> PartTable:
        return part_table(self.island.objects, self.prefabs)

    @property
    def outcomes(self) -> Array | None:
        """Those of the `parts`. While an edit is being solved, the old ones stand if the objects are the same."""
        old = self.fire.burn.events.parts.objects if self.fire else None
        new = self.parts.objects
        same = old is new or (old is not None and np.array_equal(old["key"], new["key"]))
        return self.fire.burn.events.burn_states if self.fire and same else None

    @property
    def arrival(self) -> Layer | None:
        """The burn map's times."""
        return self.gpu_burn_map.arrival if self.gpu_burn_map else self.fire.burn.layer if self.fire else None

    @cached_property
    def eye(self) -> Position:
        """The camera's, from the island's origin."""
        (x, y, z) = self.camera.eye
        origin = self.island.grid.origin
        return float(x - origin[0]), float(y), float(z - origin[1])

    @cached_property
    def viewpoint(self) -> Position:
        """The player's eyes, from the island's origin: the walker's, or above the marker, or else the camera's."""
        standing = self.walker.position if self.walker else self.marker
        origin = self.island.grid.origin
        if standing is None:
            return self.eye
        x, z = standing
        return float(x - origin[0]), height_at(self.ground, x, z) + EYE_HEIGHT_M, float(z - origin[1])

    @cached_property
    def guards(self) -> list[tuple[int, Patrol]]:
        """Those that start on this island, each with its place in the scenario's list."""
        grid = self.island.grid
        guards = enumerate(self.scenario.guards)
        return [(number, guard_patrol(guard, grid.origin)) for number, guard in guards if grid.cell_at(*guard.route[0])]

    def crowd_states(self, sensed: HazardReadings | None = None) -> Array:
        """Of each member of the throng. The smoke is by default that of the scene's own show."""
        caught = self.crowds.members["caught_s"] <= self.time_s if self.crowds else np.zeros(0, np.bool_)
        sensed = sensed or (self.fire_frame.hazards if self.fire_frame else None)
        hidden = sensed.hidden if sensed and sensed.hidden is not None and len(sensed.hidden) == len(caught) else False
        return np.select([caught, hidden & ~caught], [CAUGHT, HIDDEN], UNHARMED)

    @property
    def shows_flames(self) -> bool:
        """They too make way for an overlay that they would hide."""
        return not self.overlays & _READ_OFF_THE_GROUND

    @cached_property
    def wind(self) -> tuple[float, float]:
        """Over open, level ground at the playhead."""
        return scenario_wind_at(self.fire_settings, self.scenario, self.time_s)

    def winds_at(self, rows: Array, columns: Array) -> Array:
        """East and south on the ground, at these samples."""
        matrices = np.array([1, 0, 0, 1])
        if self.fire:
            matrices = self.fire.flow.at(rows, columns, self.fire.burn.events.collapsed_s <= self.time_s)
        return blend_painted_wind(matrices, self.wind, self.ground.wind.at(rows, columns))

    @property
    def streaming_from(self) -> tuple[float, float]:
        return self.frozen_at or (self.camera.eye[0], self.camera.eye[2])

    @property
    def shows_plants(self) -> bool:
        """They make way for an overlay that they would hide."""
        return self.plants and not self.overlays & _READ_OFF_THE_GROUND

    @property
    def shows_streaming(self) -> bool:
        """Then only resident plants are drawn, and small, so that the ground's colours show between them."""
        return bool(self.overlays & _OF_THE_STREAMING)

    def differs_only_in_future_fire(self, other: Scene) -> bool:
        """Whether all that differs is the fire, in a future that the picture does not show."""
        shown_already = other.fire is not None and other.fire.burn.solved_to_s > self.time_s
        return shown_already and ShaderOverlay.ARRIVAL not in self.overlays and replace(self, fire=other.fire) == other
