"""Everything that one picture shows, as a value. The window and `pyrelago render` both draw one of these."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from pyrelago.editor.session.camera import Camera
from pyrelago.fire.area import AreaCurve
from pyrelago.fire.result import Burn
from pyrelago.world.island import Island
from pyrelago.world.palette import Palette
from pyrelago.world.scenario import Scenario


class Overlay(StrEnum):
    MATERIAL = "material"
    FLAMMABILITY = "flammability"
    WIND = "wind"
    ARRIVAL = "arrival"


class Fire(NamedTuple):
    burn: Burn
    area: AreaCurve


class Ring(NamedTuple):
    """A brush's outline on the ground."""

    x: float
    z: float
    radius_m: float
    core_m: float


@dataclass(frozen=True)
class Scene:
    island: Island
    palette: Palette
    camera: Camera
    scenario: Scenario
    fire: Fire | None = None
    time_s: float = 0.0
    span_s: float = 600.0
    """The stretch of time that the arrival overlay's colours cover."""
    overlays: frozenset[Overlay] = frozenset()
    ring: Ring | None = None
    selected_ignition: int | None = None

    def only_looks_further_than(self, other: Scene) -> bool:
        """Whether all that differs is the fire, in a future that the picture does not show."""
        shown_already = other.fire is not None and other.fire.burn.solved_to_s > self.time_s
        return shown_already and Overlay.ARRIVAL not in self.overlays and replace(self, fire=other.fire) == other
