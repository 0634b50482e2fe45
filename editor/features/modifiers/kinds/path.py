"""The tool that draws and reshapes paths."""

from typing import Any

from typing_extensions import override

from pyrelago.editor.app.tools.tool import ToolMode
from pyrelago.editor.features.modifiers.tools.spline import SplineTool
from pyrelago.world.modifiers.kinds.path import Pathway
from pyrelago.world.terrain.palette import POWDER

_FIELDS_BY_MODE: dict[ToolMode, dict[str, Any]] = {
    ToolMode("road", "Road", "mdi6.road-variant", "Dirt, levelled and cleared"): {},
    ToolMode("firebreak", "Firebreak", "mdi6.fire-off", "A wide strip of dirt, cleared and not levelled"): {
        "width_m": 14,
        "level": 0,
    },
    ToolMode("powder", "Powder", "mdi6.fuse", "A thin trail that burns fast"): {
        "material": POWDER.name,
        "width_m": 1,
        "level": 0,
        "clears": False,
    },
}


class PathTool(SplineTool):
    """Draws roads, firebreaks and powder trails point by point, and reshapes them."""

    record = Pathway
    label = "Path"
    icon = "mdi6.vector-curve"
    key = "J"
    order = 25
    mode = "road"

    @property
    @override
    def modes(self) -> tuple[ToolMode, ...]:
        return tuple(_FIELDS_BY_MODE)

    @property
    @override
    def name_stem(self) -> str:
        return self.mode

    @override
    def new_fields(self) -> dict[str, Any]:
        return next(fields for mode, fields in _FIELDS_BY_MODE.items() if mode.id == self.mode)
