"""What a plug-in adds to the window, as plain values: commands, panels and importers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


@dataclass(frozen=True)
class Command:
    """Something that the designer can do from a menu, a key, a button or the command palette."""

    id: str
    text: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    icon: str = ""
    enabled: Callable[[], object] | None = None
    checked: Callable[[], bool] | None = None
    """Makes it a switch, and returns whether that is on."""
    detail: Callable[[], str] | None = None
    """Returns words that follow `text`, as in "Undo paint wind"."""
    while_loading: bool = False
    """Whether it can be used behind the loading screen."""
    in_help: bool = True
    """Whether the list of keys has it."""


@dataclass(frozen=True)
class MenuSection:
    """Commands that stand together in a menu."""

    menu: str
    """A menu's name, such as "Tools", or a submenu's, such as "View/Overlays". One that is not there is made."""
    commands: Sequence[Command]
    order: float = 1000
    """Its place in the menu. A line divides sections that are not in the same ten."""
    in_context_menu: bool = False
    """Whether a right click on the selection offers those of its commands that are enabled."""


class Area(StrEnum):
    """The window's docks."""

    LEFT = "left"
    """Tabs that can be closed."""
    RIGHT = "right"
    """Tabs under the tool's options."""
    BOTTOM = "bottom"
    """One panel at a time: the last whose `shown_when` holds."""
    DRAWER = "drawer"
    """Tabs that can be closed, between the viewport and the bottom."""
    PREVIEW = "preview"
    """In place of the right dock's tabs, while the session shows a preview: the last panel whose `shown_when` holds."""


@dataclass(frozen=True)
class Panel:
    """A widget that is docked in the window, or embedded in another panel."""

    id: str
    title: str
    create: Callable[[], object]
    """Returns the `QWidget`. It is called when the panel is first shown."""
    area: str = Area.RIGHT
    """An `Area`, or the name of a `PanelSlot` in another panel."""
    order: int = 1000
    shown_when: Callable[[], object] | None = None
    """For a panel that is not a tab: returns whether it is wanted now."""
    menu_text: str | None = ""
    """The text of the command that shows a tab, by default made from its title. With None it has no command."""
    key: str = ""
    icon: str = ""
    """A left tab that has one gets a button on the toolbar."""


@dataclass(frozen=True)
class Importer:
    """Opens files that are dropped on the window."""

    id: str
    title: str
    """What the files hold, as in "Import a point cloud…"."""
    suffixes: Sequence[str]
    open: Callable[[list[Path]], object]
    """Is given the dropped files that it accepts."""
    accepts: Callable[[list[Path]], list[Path]] | None = None
    """Returns the dropped files that it accepts, where their suffixes are not enough to tell."""
    order: int = 1000
    """The first importer that accepts any of the files gets them."""
    in_menu: bool = True
    """Whether the File menu gets a command that asks for a file."""

    def accepted(self, paths: list[Path]) -> list[Path]:
        """Return those of the dropped files that this importer opens."""
        if self.accepts:
            return self.accepts(paths)
        return [path for path in paths if path.name.lower().endswith(tuple(map(str.lower, self.suffixes)))]
