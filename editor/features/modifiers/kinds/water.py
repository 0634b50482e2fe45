"""The tools that draw and reshape rivers and lakes."""

from pyrelago.editor.features.modifiers.tools.spline import SplineTool
from pyrelago.world.modifiers.kinds.lake import Lake
from pyrelago.world.modifiers.kinds.river import River


class RiverTool(SplineTool):
    """Draws rivers point by point, from either end, and reshapes them."""

    record = River
    label = "River"
    icon = "mdi6.waves-arrow-right"
    order = 26
    hint = "Click out its course from either end; Esc ends it. Drag a point, or its line. Ctrl-click removes a point."


class LakeTool(SplineTool):
    """Draws the shores of lakes point by point, and reshapes them."""

    record = Lake
    label = "Lake"
    icon = "mdi6.waves"
    order = 27
    hint = "Click out three or more points round its shore; Esc ends it. Drag a point. Ctrl-click removes one."
