"""How a feature takes part in a session: the base classes of its state, and of its editors of selected things."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import NoneType
from typing import ClassVar, NamedTuple, Protocol, get_type_hints

from pyrelago.editor.registry.discovery import Plugin
from pyrelago.editor.registry.registry import plugin_registry
from pyrelago.editor.registry.type_checks import check_type
from pyrelago.editor.scene.scene import Scene
from pyrelago.editor.scene.selected import Selected
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.world.scenario.scenario import Scenario

_RESULTS_AFTER_AN_ERROR: dict[str, object] = {
    **dict.fromkeys(["on_world_changed", "on_fire_changed", "on_scene_changed", "on_travel", "on_driver_change"]),
    "amend_scene": None,
    "tick": None,
    "memory_bytes": 0,
    "timeline_status": "",
    "timeline_warnings": (),
    "outline": (),
}


class TimeWarning(NamedTuple):
    """A stretch of the fire's time that the timeline marks in red."""

    from_s: float
    to_s: float
    text: str


class OutlineEntry(NamedTuple):
    """One line of the outliner."""

    kind: str
    name: str
    detail: str
    select: Callable[[], object]
    focus: tuple[float, float, float] | None = None
    """The x and z that a double click goes to, and a distance to see it from."""
    selected_as: Selected = None
    """The selection that highlights this line."""
    rename: Callable[[str], object] | None = None
    """Takes a new name that has been typed in the line."""
    menu: Sequence[tuple[str, Callable[[], object]]] = ()
    """The texts and the work of its context menu. A line with a `selected_as` has the selection's menu instead."""


class Extension:
    """A feature's state in a session. `Session.extension` makes one of each class, by passing it the session.

    The session calls these methods, which by default do nothing.
    """

    outside_plugin: Plugin | None = None
    """The plug-in that defines it, unless it is built in."""

    def on_world_changed(self) -> None:
        """React to an edit, or to another scenario or selection, before any panel is told of it."""

    def on_fire_changed(self) -> None:
        """React to more of the fire being solved, or to its being cleared."""

    def on_scene_changed(self, scene: Scene) -> None:
        """React to a change in the picture, or in the fire's flames and smoke."""

    def on_travel(self) -> None:
        """Let go of all that belongs to the island that is being left."""

    def on_driver_change(self) -> None:
        """Prepare for a `FireDriver` to take over the fire and its clock, or to hand them back."""

    def amend_scene(self, scene: Scene) -> Scene:
        """Return the scene with what this feature adds to the picture."""
        return scene

    @property
    def is_animating(self) -> bool:
        """Whether it needs `tick` to be called."""
        return False

    def tick(self, elapsed_s: float, from_s: float) -> None:
        """Advance by a frame of real time, in which the playhead has moved on from `from_s`."""

    def memory_bytes(self) -> int:
        """Return the memory that it holds for the fire, for the streaming's accounts."""
        return 0

    def timeline_status(self) -> str:
        """Return text for the timeline to show in place of its own."""
        return ""

    def timeline_warnings(self) -> Iterable[TimeWarning]:
        """Return the stretches of time for the timeline to mark."""
        return ()

    def outline(self) -> Iterable[OutlineEntry]:
        """Return lines for the outliner, besides those of the world's own things."""
        return ()


def guard_extension(extension: Extension) -> Extension:
    """Make an outside plug-in's extension disable that plug-in when it raises, and leave the session's work whole."""
    registry = plugin_registry()
    if owner := registry.owner_of(extension):
        extension.outside_plugin = owner
        for name, fallback in _RESULTS_AFTER_AN_ERROR.items():
            setattr(extension, name, registry.guard(_with_checked_result(extension, name), fallback, owner))
    return extension


def wants_ticks(extension: Extension) -> bool:
    """Return an extension's `is_animating`, which `guard_extension` cannot wrap, since it is a property."""
    if extension.outside_plugin is None:
        return extension.is_animating
    return plugin_registry().guard(lambda: bool(extension.is_animating), False, extension.outside_plugin)()


def _with_checked_result(extension: Extension, name: str) -> Callable[..., object]:
    """Return a method that raises if its result has the wrong type. A generator is run to its end."""
    method = getattr(extension, name)
    annotation = get_type_hints(getattr(Extension, name))["return"]

    def checked(*arguments: object, **keywords: object) -> object:
        result = method(*arguments, **keywords)
        if isinstance(result, Iterator):
            result = list(result)
        if annotation is not NoneType:
            check_type(result, annotation, f"the result of {name}")
        return result

    return checked


class SelectionEditor(Extension, ABC):
    """Edits the selected thing of one kind, such as a path. The Remove command and Esc work through it."""

    panel: ClassVar[str]
    """The id of the panel that comes forward when such a thing is selected."""
    ends_on_escape: ClassVar[bool] = False
    """Whether Esc deselects it, as it does for a line that is being clicked out."""

    @property
    @abstractmethod
    def selected(self) -> object:
        """The selected thing, or None if it is of another kind or is no longer in the world."""

    @abstractmethod
    def remove(self) -> None:
        """Remove the selected thing from the world, as an undo step."""


class FireDriver(Protocol):
    """Something that runs the fire and its clock in place of the editor's solver, such as a running game."""

    def with_game_weather(self, scenario: Scenario) -> Scenario:
        """Return the scenario as the driver plays it."""

    def set_conditions(self, conditions: FireConditions) -> None:
        """Take up the world that the fire is to be shown in."""
