"""What all tools have in common."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple, Protocol

import numpy as np

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.brush_settings import BrushSettings
from pyrelago.editor.scene.camera import HALF_HEIGHT, Camera
from pyrelago.editor.scene.picking import ObjectHit, pick_object
from pyrelago.editor.scene.scene import BrushRing, PlacementPreview, ShaderOverlay
from pyrelago.streaming.terrain import ResidentTerrain
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.record import Record
from pyrelago.world.terrain.surface import cast_ray


@dataclass(frozen=True)
class Pointer:
    """The mouse over the picture. The modifiers mean the same in every tool: Ctrl inverts and Shift smooths."""

    pixel: tuple[float, float]
    size: tuple[int, int]
    camera: Camera
    ground: ResidentTerrain
    ctrl: bool = False
    shift: bool = False
    pressure: float = 1.0
    """Of a pen, from 0 to 1."""

    @cached_property
    def point(self) -> Array | None:
        """The ground or sea under it; None over the sky."""
        return cast_ray(self.ground, np.array(self.camera.eye), self.camera.ray(self.pixel, self.size))

    @property
    def island_position(self) -> tuple[float, float] | None:
        """That point, east and south of the island's origin."""
        origin = self.ground.grid.origin
        return None if self.point is None else (self.point[0] - origin[0], self.point[2] - origin[1])

    @property
    def world_position(self) -> tuple[float, float] | None:
        """That point's x and z, unless it is off the island on show."""
        place = None if self.point is None else (float(self.point[0]), float(self.point[2]))
        return place if place and self.ground.grid.cell_at(*place) else None

    @property
    def cell(self) -> tuple[int, int] | None:
        place = self.world_position
        return place and self.ground.grid.cell_at(*place)

    @property
    def pixel_m(self) -> float:
        """About how wide a pixel is there."""
        distance_m = self.camera.distance_m if self.point is None else math.dist(self.point, self.camera.eye)
        return 2 * HALF_HEIGHT * distance_m / self.size[1]


class ToolMode(NamedTuple):
    id: str
    label: str
    icon: str
    tip: str


class Drag(Protocol):
    """Lives from a press to its release, so that tools hold no state about dragging."""

    def update(self, pointer: Pointer) -> None: ...

    def end(self) -> None: ...

    def cancel(self) -> None: ...


class Tool(ABC):
    label: ClassVar[str]
    icon: ClassVar[str]
    key: ClassVar[str]
    hint: ClassVar[str]
    overlay: ClassVar[ShaderOverlay | None] = None
    """Shown while the tool is in hand, if what it paints is otherwise hard to see."""
    routes: ClassVar[bool] = False
    """Whether the routes of guards and crowds are."""
    paths: ClassVar[bool] = False
    """Whether the paths' lines are."""
    zones: ClassVar[bool] = False
    """Whether the zones are."""
    uses_mask: ClassVar[bool] = False
    """Whether it keeps to the brushes' limits."""
    assets: ClassVar[str] = ""
    """The kind of asset that it lays down, if any: plants or props."""
    commands: ClassVar[tuple[str, ...]] = ()
    """The ids of those that its panel has buttons for."""
    panel: ClassVar[str] = "Scenario"
    """The tab that comes forward with it, if any."""
    options: Record
    """The window builds the tool's panel from this record's fields."""
    mode = ""
    """The id of one of its `choices`."""

    def __init__(self, session: Session, settings: BrushSettings) -> None:
        self.session = session
        self.settings = settings

    @property
    def modes(self) -> tuple[ToolMode, ...]:
        return ()

    @property
    def unused_options(self) -> set[str]:
        """Those that the choice in hand has no use for."""
        return set()

    @property
    def result_text(self) -> str:
        """What it has to report."""
        return ""

    @abstractmethod
    def press(self, pointer: Pointer) -> Drag | None: ...

    def ring(self, pointer: Pointer) -> BrushRing | None:
        return None

    def placement_preview(self, pointer: Pointer) -> PlacementPreview | None:
        return None

    def object_under(self, pointer: Pointer) -> ObjectHit | None:
        scene = self.session.scene()
        return pick_object(scene, pointer.camera.ray(pointer.pixel, pointer.size), pointer.point) if scene else None

    def select_object(self, pointer: Pointer) -> str | None:
        """Pick the object under the mouse, if there is one, and return its id."""
        scene = self.session.scene()
        hit = self.object_under(pointer)
        if not (scene and hit):
            return None
        self.session.edits.objects.select(scene.parts.placement(hit.object).name, scene.parts.part(hit.object).id)
        return scene.parts.id(hit.object)
