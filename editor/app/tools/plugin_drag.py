"""Pressing and dragging with an outside plug-in's tool, so that an error in it leaves no edit half made."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.tool import Drag, Pointer, Tool
from pyrelago.editor.registry.discovery import Plugin
from pyrelago.editor.registry.registry import plugin_registry
from pyrelago.world.core.errors import InputError

T = TypeVar("T")


def press_tool(tool: Tool, pointer: Pointer) -> Drag | None:
    """Press with a tool, and return its drag, which is guarded if the tool is an outside plug-in's."""
    plugin = plugin_registry().owner_of(tool)
    if plugin is None:
        return tool.press(pointer)
    drag = _attempt(tool.session, plugin, partial(tool.press, pointer))
    return None if drag is None else _PluginDrag(tool.session, plugin, drag)


class _PluginDrag(NamedTuple):
    session: Session
    plugin: Plugin
    drag: Drag

    def update(self, pointer: Pointer) -> None:
        if self.plugin.is_enabled:
            _attempt(self.session, self.plugin, lambda: self.drag.update(pointer))

    def end(self) -> None:
        _attempt(self.session, self.plugin, lambda: self.drag.end() if self.plugin.is_enabled else self.drag.cancel())

    def cancel(self) -> None:
        _attempt(self.session, self.plugin, lambda: self.drag.cancel())


def _attempt(session: Session, plugin: Plugin, step: Callable[[], T]) -> T | None:
    """Return what a step gives. If it raises, take the draft back, and disable the plug-in unless it only refused."""
    with plugin_registry().blaming(plugin):
        try:
            return step()
        except InputError as refusal:
            session.failed.emit(refusal)
    session.document.cancel_draft()
    return None
