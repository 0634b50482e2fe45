"""Everything that one picture shows, as a value. The window and `pyrelago render` both draw one of these."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pyrelago.editor.session.fire.inquiry import Answer
from pyrelago.editor.session.fire.risk_map import RiskView
from pyrelago.editor.session.fire.show import Sensed, Show
from pyrelago.editor.session.fire.spreading import Spreading
from pyrelago.editor.session.game.troop import CAUGHT, HIDDEN, WELL, Sighting
from pyrelago.editor.session.scenery.daylight import DEFAULT_HOUR
from pyrelago.editor.session.scenery.scenery import Surroundings
from pyrelago.editor.session.selection import Picked
from pyrelago.editor.session.view.camera import Camera
from pyrelago.editor.session.view.walker import Walker
from pyrelago.fire.area import AreaCurve
from pyrelago.fire.conditions import Conditions
from pyrelago.fire.difference import Difference
from pyrelago.fire.flow import Flow, blended
from pyrelago.fire.result import Burn
from pyrelago.fire.show.patrols import Patrol, patrol_of
from pyrelago.fire.show.records import EYE_M, Place
from pyrelago.fire.show.throng import Throng
from pyrelago.fire.weather import wind_at
from pyrelago.streaming.glimpse import Glimpse
from pyrelago.world.arrays import Array
from pyrelago.world.island import Island
from pyrelago.world.layer import Layer
from pyrelago.world.objects import Placement
from pyrelago.world.palette import Palette
from pyrelago.world.parts import Parts, parts_of
from pyrelago.world.pathway import Pathway
from pyrelago.world.prefab import Kit
from pyrelago.world.presentation import Presentation
from pyrelago.world.scenario import Scenario
from pyrelago.world.settings import FireSettings
from pyrelago.world.surface import height_at
from pyrelago.world.zones import Zone


class Overlay(StrEnum):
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


_OF_THE_STREAMING = frozenset({Overlay.REGIONS, Overlay.CHUNKS, Overlay.RING})
OF_THE_SHOW = frozenset({Overlay.TIERS, Overlay.SMOKE, Overlay.SCAN, Overlay.FLUID})
_READ_OFF_THE_GROUND = frozenset(Overlay) - _OF_THE_STREAMING - OF_THE_SHOW


_USUAL = Presentation()
Tape = tuple[tuple[float, float], tuple[float, float]]
"""x and z of the two ends of a measurement."""


class Fire(NamedTuple):
    burn: Burn
    area: AreaCurve
    flow: Flow
    conditions: Conditions
    nbytes: int = 0
    """What the solver holds, to go on from."""


class Ring(NamedTuple):
    """A brush's outline on the ground."""

    x: float
    z: float
    radius_m: float
    core_m: float
    parts_plants: bool = True
    """Whether the plants in it shrink, so that the ground can be seen."""


class Tint(NamedTuple):
    ground: Layer
    objects: Array
    parts: Parts


class Ghost(NamedTuple):
    """What a click would place."""

    placement: Placement
    kit: Kit


@dataclass(frozen=True)
class Scene:
    surroundings: Surroundings
    palette: Palette
    kit: Kit
    rules: FireSettings
    camera: Camera
    scenario: Scenario
    fire: Fire | None = None
    time_s: float = 0.0
    span_s: float = 600.0
    """The stretch of time that the arrival overlay's colours cover."""
    overlays: frozenset[Overlay] = frozenset()
    hour: float = DEFAULT_HOUR
    clock_s: float = 0.0
    """What moves the waves, the plants and the flames."""
    frozen_at: tuple[float, float] | None = None
    plants: bool = True
    ring: Ring | None = None
    ghost: Ghost | None = None
    picked: Picked = None
    answer: Answer | None = None
    difference: Difference | None = None
    streak_s: float = 0.0
    """What moves the wind's streaks, and nothing else."""
    presentation: Presentation = _USUAL
    game: bool = False
    """Whether only what the game's rules allow is drawn."""
    smoke: bool = True
    marker: tuple[float, float] | None = None
    """Where the viewpoint has been dropped, as x and z."""
    walker: Walker | None = None
    spreading: Spreading | None = None
    """Where the ground's fire is being spread on the GPU, and not taken from the solver."""
    ahead_s: float = 0.0
    """How far the playhead will go in the next second."""
    routes: bool = False
    """Whether every guard's route is drawn."""
    show: Show | None = None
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
    throng: Throng | None = None
    sighting: Sighting | None = None
    """Of a linked game."""

    @property
    def tint(self) -> Tint | None:
        """The overlay whose values take the place of the fire's times."""
        if self.risk:
            risk, reading, _ = self.risk
            return Tint(risk.layers[reading], risk.of_parts[reading], risk.parts)
        change = self.difference
        return Tint(change.ground, change.objects, change.of.story.parts) if change else None

    @property
    def island(self) -> Island:
        return self.surroundings.resident.island

    @property
    def ground(self) -> Glimpse:
        return self.surroundings.resident.ground

    @property
    def parts(self) -> Parts:
        return parts_of(self.island.objects, self.kit)

    @property
    def fates(self) -> Array | None:
        """Those of the `parts`. While an edit is being solved, the old ones stand if the objects are the same."""
        old, new = self.fire.burn.story.parts.objects if self.fire else None, self.parts.objects
        same = old is new or (old is not None and np.array_equal(old["key"], new["key"]))
        return self.fire.burn.story.fates if self.fire and same else None

    @property
    def arrival(self) -> Layer | None:
        """The burn map's times."""
        return self.spreading.arrival if self.spreading else self.fire.burn.layer if self.fire else None

    @cached_property
    def eye(self) -> Place:
        """The camera's, from the island's origin."""
        (x, y, z), origin = self.camera.eye, self.island.grid.origin
        return float(x - origin[0]), float(y), float(z - origin[1])

    @cached_property
    def viewpoint(self) -> Place:
        """The player's eyes, from the island's origin: the walker's, or above the marker, or else the camera's."""
        standing, origin = self.walker.place if self.walker else self.marker, self.island.grid.origin
        if standing is None:
            return self.eye
        x, z = standing
        return float(x - origin[0]), height_at(self.ground, x, z) + EYE_M, float(z - origin[1])

    @cached_property
    def guards(self) -> list[tuple[int, Patrol]]:
        """Those that start on this island, each with its place in the scenario's list."""
        grid, guards = self.island.grid, enumerate(self.scenario.guards)
        return [(number, patrol_of(guard, grid.origin)) for number, guard in guards if grid.cell_at(*guard.route[0])]

    def crowd_states(self, sensed: Sensed | None = None) -> Array:
        """Of each member of the throng. The smoke is by default that of the scene's own show."""
        caught = self.throng.members["caught_s"] <= self.time_s if self.throng else np.zeros(0, np.bool_)
        sensed = sensed or (self.show.sensed if self.show else None)
        hidden = sensed.hidden if sensed and sensed.hidden is not None and len(sensed.hidden) == len(caught) else False
        return np.select([caught, hidden & ~caught], [CAUGHT, HIDDEN], WELL)

    @property
    def shows_flames(self) -> bool:
        """They too make way for an overlay that they would hide."""
        return not self.overlays & _READ_OFF_THE_GROUND

    @cached_property
    def wind(self) -> tuple[float, float]:
        """Over open, level ground at the playhead."""
        return wind_at(self.rules, self.scenario, self.time_s)

    def winds_at(self, rows: Array, columns: Array) -> Array:
        """East and south on the ground, at these samples."""
        matrices = np.array([1, 0, 0, 1])
        if self.fire:
            matrices = self.fire.flow.at(rows, columns, self.fire.burn.story.collapsed_s <= self.time_s)
        return blended(matrices, self.wind, self.ground.wind.at(rows, columns))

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

    def only_looks_further_than(self, other: Scene) -> bool:
        """Whether all that differs is the fire, in a future that the picture does not show."""
        shown_already = other.fire is not None and other.fire.burn.solved_to_s > self.time_s
        return shown_already and Overlay.ARRIVAL not in self.overlays and replace(self, fire=other.fire) == other
