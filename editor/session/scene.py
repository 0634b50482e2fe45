"""Everything that one picture shows, as a value. The window and `pyrelago render` both draw one of these."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from pyrelago.editor.session.camera import Camera
from pyrelago.editor.session.daylight import DEFAULT_HOUR
from pyrelago.editor.session.scenery import Surroundings
from pyrelago.fire.area import AreaCurve
from pyrelago.fire.result import Burn
from pyrelago.streaming.glimpse import Glimpse
from pyrelago.world.island import Island
from pyrelago.world.palette import Palette
from pyrelago.world.scenario import Scenario


class Overlay(StrEnum):
    MATERIAL = "material"
    FLAMMABILITY = "flammability"
    WIND = "wind"
    ARRIVAL = "arrival"
    REGIONS = "regions"
    LOD = "lod"
    CHUNKS = "chunks"
    RING = "ring"


_READ_OFF_THE_GROUND = frozenset({Overlay.MATERIAL, Overlay.FLAMMABILITY, Overlay.WIND, Overlay.ARRIVAL, Overlay.LOD})


class Fire(NamedTuple):
    burn: Burn
    area: AreaCurve
    nbytes: int = 0
    """What the solver holds, to go on from."""


class Ring(NamedTuple):
    """A brush's outline on the ground."""

    x: float
    z: float
    radius_m: float
    core_m: float


@dataclass(frozen=True)
class Scene:
    surroundings: Surroundings
    palette: Palette
    camera: Camera
    scenario: Scenario
    fire: Fire | None = None
    time_s: float = 0.0
    span_s: float = 600.0
    """The stretch of time that the arrival overlay's colours cover."""
    overlays: frozenset[Overlay] = frozenset()
    hour: float = DEFAULT_HOUR
    clock_s: float = 0.0
    """What moves the waves and the plants."""
    frozen_at: tuple[float, float] | None = None
    plants: bool = True
    ring: Ring | None = None
    selected_ignition: int | None = None

    @property
    def island(self) -> Island:
        return self.surroundings.resident.island

    @property
    def ground(self) -> Glimpse:
        return self.surroundings.resident.ground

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
        return bool(self.overlays - _READ_OFF_THE_GROUND)

    def only_looks_further_than(self, other: Scene) -> bool:
        """Whether all that differs is the fire, in a future that the picture does not show."""
        shown_already = other.fire is not None and other.fire.burn.solved_to_s > self.time_s
        return shown_already and Overlay.ARRIVAL not in self.overlays and replace(self, fire=other.fire) == other
