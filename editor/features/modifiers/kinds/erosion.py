"""The tool that puts erosion over an area."""

from pyrelago.editor.features.modifiers.tools.area import AreaTool
from pyrelago.world.modifiers.kinds.erosion import Erosion


class ErosionTool(AreaTool):
    """Erodes a rectangle of ground, and moves, resizes and turns the erosion that there is."""

    record = Erosion
    label = "Erosion"
    icon = "mdi6.weather-pouring"
    order = 29
    commands = ("erosion.island",)
    switches = "overlay.flow", "overlay.sediment"
