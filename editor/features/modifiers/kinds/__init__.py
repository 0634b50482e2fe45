"""The tool of each kind of modifier that has one."""

from pyrelago.editor.features.modifiers.kinds.erosion import ErosionTool
from pyrelago.editor.features.modifiers.kinds.path import PathTool
from pyrelago.editor.features.modifiers.kinds.stamp.tool import StampTool
from pyrelago.editor.features.modifiers.kinds.water import LakeTool, RiverTool
from pyrelago.editor.features.modifiers.tools.base import ModifierTool

MODIFIER_TOOLS: list[type[ModifierTool]] = [
    PathTool,
    StampTool,
    ErosionTool,
    RiverTool,
    LakeTool,
]
