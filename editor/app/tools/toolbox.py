"""The tools, and which one is current."""

from collections.abc import Sequence
from typing import Any, TypeVar

from psygnal import Signal

from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.brush_settings import BrushSettings
from pyrelago.editor.app.tools.tool import Pointer, Tool
from pyrelago.editor.scene.selected import Selected, SelectedAsset
from pyrelago.world.terrain.mask import Mask

_ToolType = TypeVar("_ToolType", bound=Tool)


class _NoTool(Tool):
    """Stands in while there are no tools."""

    label = "No tool"

    def press(self, pointer: Pointer) -> None:
        """Do nothing."""


class Toolbox:
    """The tools that plug-ins have added, and which of them is the current one."""

    chosen = Signal()
    """Another tool is the current one."""
    changed = Signal()
    """The current tool, or one of its options, has changed."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.settings = BrushSettings()
        self.tools: list[Tool] = []
        self._no_tool = _NoTool(session, self.settings)
        self.current: Tool = self._no_tool
        self.previous: Tool = self.current
        self._shown_overlay = ""
        """The overlay that was switched on for the current tool, and goes off again with it."""
        session.opened.connect(self._reset)

    def add(self, kind: type[Tool]) -> Tool:
        """Make a tool of this class, and put it in its place among the others."""
        tool = kind(self._session, self.settings)
        self.tools = sorted([*self.tools, tool], key=lambda other: other.order)
        return tool

    def remove(self, tool: Tool) -> None:
        """Take a tool away. If it is the current one, the first takes its place."""
        self.tools.remove(tool)
        if self.current is tool:
            self.choose_first()
        if self.previous is tool:
            self.previous = self.current

    def tool(self, kind: type[_ToolType]) -> _ToolType:
        """Return the tool of a class."""
        return next(tool for tool in self.tools if isinstance(tool, kind))

    def group_of(self, tool: Tool) -> list[Tool]:
        """Return the tools that share a button with one, itself among them."""
        return [other for other in self.tools if other.group == tool.group] if tool.group else [tool]

    def is_current(self, tool: Tool) -> bool:
        """Return whether this is the tool that the mouse uses."""
        return tool is self.current

    def choose(self, tool: Tool) -> None:
        """Make a tool the current one, with its overlay and its handles."""
        options = self._session.view_options
        if self._shown_overlay:
            options.show_overlay(self._shown_overlay, False)
        self._shown_overlay = "" if options.shows(tool.overlay) else tool.overlay
        if self._shown_overlay:
            options.show_overlay(self._shown_overlay, True)
        options.set_handles(tool.handles)
        old = self.current
        if tool.panel != old.panel or (tool.handles != old.handles and not tool.keeps_selection):
            self._session.selection.select(None)  # so that Del cannot remove what no panel shows
        self.current = tool
        if old is not tool:
            self.previous = tool if old is self._no_tool else old
        if tool.assets == "props" and not tool.places_assemblies:
            self._session.extension(AssetChoice).choose_assembly("")
        if tool.assets != old.assets:
            self._select_asset()
        self.chosen.emit()
        self.changed.emit()

    def choose_first(self) -> None:
        """Choose the first tool on the toolbar."""
        self.choose(next(iter(self.tools), self._no_tool))

    def choose_for_assets(self, kind: str) -> None:
        """Choose a tool that places "plants" or "props", if there is one. The current one stays if it does."""
        self.choose(next((tool for tool in (self.current, *self.tools) if tool.assets == kind), self.current))

    def choose_assets(self, assets: Sequence[SelectedAsset]) -> None:
        """Select some assets. For a mix of plants, or for one prefab or assembly, choose the tool that places it."""
        if not assets:
            return
        if all(asset.plant for asset in assets):
            self.choose_for_assets("plants")
        elif len(assets) == 1 and self._session.world.find_assembly(assets[0].id):
            self.choose(next((tool for tool in self.tools if tool.places_assemblies), self.current))
        elif len(assets) == 1:
            self.choose_for_assets("props")
        self._session.extension(AssetChoice).choose(*assets)

    def select_with_tool(self, selected: Selected) -> None:
        """Select something, and choose the tool that drags it."""
        self.choose(next((tool for tool in self.tools if tool.edits(selected)), self.current))
        self._session.selection.select(selected)

    def set_option(self, name: str, value: float) -> None:
        """Change one of the current tool's options."""
        self.current.options = self.current.options.replace(**{name: value})
        self.changed.emit()

    def nudge_option(self, name: str, factor: float = 1.0, step: float = 0.0) -> None:
        """Scale or shift an option of the current tool, if it has it, as far as its range allows."""
        options = self.current.options
        if quantity := options.quantities().get(name):
            self.set_option(name, min(max(getattr(options, name) * factor + step, quantity.low), quantity.high))

    def set_mode(self, mode: str) -> None:
        """Choose one of the current tool's modes."""
        self.current.mode = mode
        self.changed.emit()

    def set_brush_settings(self, **changes: Any) -> None:
        """Change the settings that all brushes share."""
        vars(self.settings).update(changes)
        self.changed.emit()

    def _select_asset(self) -> None:
        if self.current.assets:
            self._session.selection.select_many(self._session.extension(AssetChoice).placed_by(self.current.assets))

    def _reset(self) -> None:
        self.set_brush_settings(mask=Mask())
        self._select_asset()
