"""The tools, and which one is in hand."""

from typing import Any, TypeVar

from psygnal import Signal

from pyrelago.editor.app.session.selection import SelectedAsset
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.brush import FlammabilityBrush, MaterialBrush, WindBrush
from pyrelago.editor.app.tools.brush_settings import BrushSettings
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.features.characters.tools import CrowdTool, GuardTool
from pyrelago.editor.features.cost.viewpoint_tool import ViewpointTool
from pyrelago.editor.features.eyedropper.tool import Eyedropper, EyedropperSample
from pyrelago.editor.features.ignitions.tool import IgniteTool
from pyrelago.editor.features.measure.tool import MeasureTool
from pyrelago.editor.features.objects.tools import BuildTool, SelectTool
from pyrelago.editor.features.paint.fill import FillTool
from pyrelago.editor.features.paths.tool import PathTool
from pyrelago.editor.features.plants.tool import PlantTool
from pyrelago.editor.features.risk.tool import RiskTool
from pyrelago.editor.features.sculpt.tool import SculptBrush
from pyrelago.editor.features.why.tool import WhyTool
from pyrelago.editor.features.zones.tool import ZoneTool
from pyrelago.editor.scene.scene import ShaderOverlay
from pyrelago.world.terrain.mask import Mask

_Kind = TypeVar("_Kind", bound=Tool)
_GROUPS = (
    (IgniteTool,),
    (SculptBrush, MaterialBrush, FlammabilityBrush, WindBrush, PlantTool, PathTool),
    (FillTool, Eyedropper, MeasureTool),
    (BuildTool, SelectTool, GuardTool, CrowdTool),
    (WhyTool, RiskTool, ZoneTool, ViewpointTool),
)


class Toolbox:
    chosen = Signal()
    changed = Signal()
    """The tool in hand, or one of its options."""
    said = Signal(str)

    def __init__(self, session: Session) -> None:
        self._session = session
        self.settings = BrushSettings()
        self.groups: list[list[Tool]] = [[kind(session, self.settings) for kind in group] for group in _GROUPS]
        self.tools = tuple(tool for group in self.groups for tool in group)
        self.current = self._last = self.tools[0]
        self.tool(Eyedropper).sampled.connect(self._take)
        session.opened.connect(self._start_afresh)
        self._borrowed: ShaderOverlay | None = None

    def tool(self, kind: type[_Kind]) -> _Kind:
        return next(tool for tool in self.tools if isinstance(tool, kind))

    def is_current(self, tool: Tool) -> bool:
        return tool is self.current

    def choose(self, tool: Tool) -> None:
        """An overlay that was switched on for a tool goes off again with it."""
        if self._borrowed:
            self._session.view_options.show_overlay(self._borrowed, False)
        self._borrowed = None if tool.overlay in self._session.view_options.overlays else tool.overlay
        if self._borrowed:
            self._session.view_options.show_overlay(self._borrowed, True)
        self._session.view_options.show_guides(routes=tool.routes, paths=tool.paths, zones=tool.zones)
        old = self.current
        if tool.panel != old.panel or old.routes > tool.routes or (old.paths, old.zones) != (tool.paths, tool.zones):
            self._session.selection.select(None)  # so that Del cannot remove what no panel shows
        self.current = tool
        self._last = self._last if old is tool else old
        if tool.assets != old.assets:
            self._pick_asset()
        self.chosen.emit()
        self.changed.emit()

    def leave_run(self) -> None:
        """Back from one of the scenario's runs, to the map that it was chosen on."""
        self._session.replay.show(None)
        if self.current.overlay is ShaderOverlay.RISK:
            self._session.view_options.show_overlay(ShaderOverlay.RISK, True)

    def set_option(self, name: str, value: float) -> None:
        self.current.options = self.current.options.replace(**{name: value})
        self.changed.emit()

    def set_mode(self, choice: str) -> None:
        self.current.mode = choice
        self.changed.emit()

    def set_brush_settings(self, **changes: Any) -> None:
        """Change the settings that the brushes share."""
        vars(self.settings).update(changes)
        self.changed.emit()

    def choose_asset(self, asset: SelectedAsset, *, adding: bool = False) -> None:
        """Choose a plant or a prefab, and the tool that lays it down."""
        self.choose(next(tool for tool in self.tools if tool.assets == ("plants" if asset.plant else "props")))
        self._session.edits.assets.choose(asset, adding=adding)

    def turn(self, by_deg: float) -> None:
        """What is about to be built, or else the picked object."""
        if isinstance(self.current, BuildTool):
            self.set_option("turn_deg", (self.current.options.turn_deg + by_deg) % 360)
        else:
            self._session.edits.objects.turn(by_deg)

    def nudge_option(self, name: str, factor: float = 1.0, step: float = 0.0) -> None:
        """Change an option of the tool in hand, if it has it, as far as its range allows."""
        options = self.current.options
        if declared := options.quantities().get(name):
            self.set_option(name, min(max(getattr(options, name) * factor + step, declared.low), declared.high))

    def _pick_asset(self) -> None:
        if kind := self.current.assets:
            assets = self._session.edits.assets
            plant = kind == "plants"
            self._session.selection.select(SelectedAsset(next(iter(assets.mix)) if plant else assets.prefab.id, plant))

    def _start_afresh(self) -> None:
        self.set_brush_settings(mask=Mask())
        self._pick_asset()

    def _take(self, sample: EyedropperSample) -> None:
        """Each tool gets the values that it has a use for, and the one that was in hand before comes back."""
        for tool in self.tools:
            known = {name: one for name, one in tool.options.quantities().items() if name in sample.options}
            tool.options = tool.options.replace(
                **{name: min(max(sample.options[name], one.low), one.high) for name, one in known.items()}
            )
        builds = "turn_deg" in sample.options
        self.choose(self.tool(BuildTool) if builds else self._last)
        self.said.emit(f"Took {sample.description}.")
