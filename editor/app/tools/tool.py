"""What all tools have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple, Protocol, runtime_checkable

from pyrelago.editor.app.session.paint_targets import PaintTargets
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.brush_settings import BrushSettings
from pyrelago.editor.scene.camera import HALF_HEIGHT, Camera
from pyrelago.editor.scene.drawables import BrushRing, PlacementPreview
from pyrelago.editor.scene.picking import ObjectHit, pick_object
from pyrelago.editor.scene.selected import Selected, SelectedObject
from pyrelago.streaming.terrain import ResidentTerrain
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.layer import LayerKind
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
    """A pen's pressure, from 0 to 1."""
    double_click: bool = False

    @cached_property
    def ray(self) -> tuple[Array, Array]:
        """The start and the unit direction of the line of sight through the mouse, in the world."""
        return self.camera.ray_origin(self.pixel, self.size), self.camera.ray(self.pixel, self.size)

    @cached_property
    def point(self) -> Array | None:
        """The point of the ground or water under the mouse, or None over the sky. A hole counts as ground."""
        return cast_ray(self.ground.surface, *self.ray)

    @property
    def island_position(self) -> tuple[float, float] | None:
        """The point under the mouse, in metres east and south of the island's origin."""
        origin = self.ground.grid.origin
        return None if self.point is None else (self.point[0] - origin[0], self.point[2] - origin[1])

    @property
    def world_position(self) -> tuple[float, float] | None:
        """The world's x and z under the mouse, or None if that is off the current island."""
        place = None if self.point is None else (float(self.point[0]), float(self.point[2]))
        return place if place and self.ground.grid.cell_at(*place) else None

    @property
    def cell(self) -> tuple[int, int] | None:
        """The row and column under the mouse, or None if that is off the current island."""
        place = self.world_position
        return place and self.ground.grid.cell_at(*place)

    @property
    def pixel_m(self) -> float:
        """The rough width of a pixel at the point under the mouse."""
        distance_m = self.camera.distance_m if self.point is None else self.camera.distance_to(self.point)
        return 2 * HALF_HEIGHT * distance_m / self.size[1]


class ToolMode(NamedTuple):
    """One of the ways in which a tool can work, with its button's text, icon and tooltip."""

    id: str
    label: str
    icon: str
    tip: str


class Drag(Protocol):
    """A mouse drag. It lives from a press to its release, so that tools hold no state about dragging."""

    def update(self, pointer: Pointer) -> None:
        """Follow the mouse to a new position."""

    def end(self) -> None:
        """Finish the drag, and keep what it did."""

    def cancel(self) -> None:
        """Abandon the drag, and undo what it did."""


@runtime_checkable
class DescribedDrag(Drag, Protocol):
    """A drag that has the status bar to itself, in place of what is under the mouse."""

    status: str
    """What the status bar says meanwhile."""


@runtime_checkable
class TypedDrag(DescribedDrag, Protocol):
    """A drag whose amount can be typed while the button is held."""

    def type_text(self, text: str) -> None:
        """Take a digit, a sign, a decimal point, a comma, or "\\b" for Backspace."""


@runtime_checkable
class CarryDrag(DescribedDrag, Protocol):
    """A drag that begins in a panel, and carries something into the viewport."""

    ring: BrushRing | None
    preview: PlacementPreview | None

    def leave(self) -> None:
        """Note that the mouse is outside the viewport, where a release does nothing."""


class Tool(ABC):
    """What the left mouse button does in the viewport. A subclass declares its button, and implements `press`."""

    label: ClassVar[str]
    hint: ClassVar[str] = ""
    """The sentence under its name that says how to use it."""
    icon: ClassVar[str] = "mdi6.puzzle-outline"
    key: ClassVar[str] = ""
    order: ClassVar[int] = 1000
    """Its place on the toolbar. Tools in the same ten are grouped."""
    group: ClassVar[str] = ""
    """Tools that name the same group share one button on the toolbar, and show each other's icons in their panel."""
    panel: ClassVar[str] = ""
    """The id of the panel that comes forward with it."""
    overlay: ClassVar[str] = ""
    """The id of an overlay that is shown with it, where what it paints is otherwise hard to see."""
    handles: ClassVar[str] = ""
    """The kind of line whose corners it drags, such as "zones". All such lines are then drawn."""
    keeps_selection: ClassVar[bool] = False
    """Whether the selection is kept when it is chosen, though other handles come with it."""
    picks_locked: ClassVar[bool] = True
    """Whether the mouse stops at a locked object, or finds what is behind it."""
    selects: ClassVar[type | None] = None
    """The kind of selection that it drags. Choosing such a thing in a list chooses this tool too."""
    uses_mask: ClassVar[bool] = False
    """Whether it keeps to the brushes' limits of slope, height and material."""
    assets: ClassVar[str] = ""
    """The kind of asset that it places, if any: "plants" or "props"."""
    places_assemblies: ClassVar[bool] = False
    """Whether it places assemblies as well as props."""
    commands: ClassVar[tuple[str, ...]] = ()
    """The ids of the commands that its panel has buttons for."""
    switches: ClassVar[tuple[str, ...]] = ()
    """The ids of the commands that its panel has icons for, beside its name."""
    options: Record = Record()
    """Its settings. The window builds a slider for each of this record's quantities."""
    mode = ""
    """The id of the one of its `modes` that is chosen."""

    def __init__(self, session: Session, settings: BrushSettings) -> None:
        self.session = session
        self.settings = settings

    @property
    def modes(self) -> tuple[ToolMode, ...]:
        """The modes that its panel has buttons for."""
        return ()

    @property
    def unused_options(self) -> set[str]:
        """The names of the options that do not apply at present, whose sliders are hidden."""
        return set()

    @property
    def result_text(self) -> str:
        """The text that its panel shows under the options, such as a measurement."""
        return ""

    @property
    def painted_kind(self) -> LayerKind | None:
        """The kind of layer that it paints, if any. Its panel offers the named layers that take that paint."""
        return None

    @property
    def status_note(self) -> str:
        """What the status bar says ahead of what is under the mouse."""
        return self.session.extension(PaintTargets).hidden_note(self.painted_kind) if self.painted_kind else ""

    @abstractmethod
    def press(self, pointer: Pointer) -> Drag | None:
        """Handle a press of the left button, and return the drag that it starts, if any."""

    def edits(self, selected: Selected) -> bool:
        """Return whether this is the tool that drags a thing."""
        return self.selects is type(selected)

    def hover(self, pointer: Pointer | None) -> None:
        """Note where the mouse is while no button is down, or with None that it has left the viewport."""
        return

    def select_handle(self, pointer: Pointer) -> bool:
        """Select the tool's own handle that is under a right click, for the context menu. Return whether one is."""
        return False

    def ring(self, pointer: Pointer) -> BrushRing | None:
        """Return the brush ring to draw under the mouse, if any."""
        return None

    def placement_preview(self, pointer: Pointer) -> PlacementPreview | None:
        """Return the preview of what a click would place, if anything."""
        return None

    def object_under(self, pointer: Pointer) -> ObjectHit | None:
        """Return the object under the mouse, if there is one."""
        scene = self.session.scene()
        ignored = () if self.picks_locked else self.session.selected_items.locked.placements
        return pick_object(scene, pointer.ray, pointer.point, ignored=ignored) if scene else None

    def select_object(self, pointer: Pointer) -> str | None:
        """Select the object under the mouse, if there is one, and return its id."""
        scene = self.session.scene()
        hit = self.object_under(pointer)
        if not (scene and hit):
            return None
        self.session.selection.select(
            SelectedObject(scene.parts.placement(hit.object).name, scene.parts.part(hit.object).id)
        )
        return scene.parts.id(hit.object)
