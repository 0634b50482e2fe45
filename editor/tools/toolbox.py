"""The tools, and which one is in hand."""

from psygnal import Signal

from pyrelago.editor.session.scene import Overlay
from pyrelago.editor.session.session import Session
from pyrelago.editor.tools.brushes import FlammabilityBrush, MaterialBrush, WindBrush
from pyrelago.editor.tools.ignite import IgniteTool
from pyrelago.editor.tools.tool import Tool


class Toolbox:
    chosen = Signal()
    changed = Signal()
    """The tool in hand, or one of its options."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.tools: tuple[Tool, ...] = tuple(
            kind(session) for kind in (IgniteTool, MaterialBrush, FlammabilityBrush, WindBrush)
        )
        self.current = self.tools[0]
        self._borrowed: Overlay | None = None

    def holds(self, tool: Tool) -> bool:
        return tool is self.current

    def choose(self, tool: Tool) -> None:
        """An overlay that was switched on for a tool goes off again with it."""
        if self._borrowed:
            self._session.viewing.show_overlay(self._borrowed, False)
        self._borrowed = None if tool.overlay in self._session.viewing.overlays else tool.overlay
        if self._borrowed:
            self._session.viewing.show_overlay(self._borrowed, True)
        self.current = tool
        self.chosen.emit()
        self.changed.emit()

    def set_option(self, name: str, value: float) -> None:
        self.current.options = self.current.options.replace(**{name: value})
        self.changed.emit()

    def nudge_option(self, name: str, factor: float = 1.0, step: float = 0.0) -> None:
        """Change an option of the tool in hand, if it has it, as far as its range allows."""
        options = self.current.options
        if declared := options.quantities().get(name):
            self.set_option(name, min(max(getattr(options, name) * factor + step, declared.low), declared.high))
