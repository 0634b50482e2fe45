"""The tools, and which one is in hand."""

from psygnal import Signal

from pyrelago.editor.session.scene import Overlay
from pyrelago.editor.session.session import Session
from pyrelago.editor.tools.brushes import FlammabilityBrush, MaterialBrush, WindBrush
from pyrelago.editor.tools.building import BuildTool, SelectTool
from pyrelago.editor.tools.guards import GuardTool
from pyrelago.editor.tools.ignite import IgniteTool
from pyrelago.editor.tools.tool import Tool
from pyrelago.editor.tools.viewpoint import ViewpointTool
from pyrelago.editor.tools.why import WhyTool

_TOOLS = (
    IgniteTool,
    MaterialBrush,
    FlammabilityBrush,
    WindBrush,
    BuildTool,
    SelectTool,
    GuardTool,
    WhyTool,
    ViewpointTool,
)


class Toolbox:
    chosen = Signal()
    changed = Signal()
    """The tool in hand, or one of its options."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.tools: tuple[Tool, ...] = tuple(kind(session) for kind in _TOOLS)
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
        self._session.viewing.show_routes(tool.routes)
        if (
            tool.panel != self.current.panel or self.current.routes > tool.routes
        ):  # so that Del cannot remove what no panel shows
            self._session.selection.pick(None)
        self.current = tool
        self.chosen.emit()
        self.changed.emit()

    def set_option(self, name: str, value: float) -> None:
        self.current.options = self.current.options.replace(**{name: value})
        self.changed.emit()

    def set_choice(self, choice: str) -> None:
        self.current.choice = choice
        self.changed.emit()

    def turn(self, by_deg: float) -> None:
        """What is about to be built, or else the picked object."""
        if isinstance(self.current, BuildTool):
            self.set_option("turn_deg", (self.current.options.turn_deg + by_deg) % 360)
        else:
            self._session.objects.turn(by_deg)

    def nudge_option(self, name: str, factor: float = 1.0, step: float = 0.0) -> None:
        """Change an option of the tool in hand, if it has it, as far as its range allows."""
        options = self.current.options
        if declared := options.quantities().get(name):
            self.set_option(name, min(max(getattr(options, name) * factor + step, declared.low), declared.high))
