"""What a plug-in imports. The names here are public, and docs/plugins.md is their manual. Nothing here imports Qt."""

from pyrelago.editor.app.contributions import Area, Command, Importer, MenuSection, Panel
from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.tools.brush import LayerBrush
from pyrelago.editor.app.tools.tool import Drag, Pointer, Tool, ToolMode
from pyrelago.editor.checks import Check, CheckJob, Result
from pyrelago.editor.checks.results import Fix
from pyrelago.editor.export import ExportJob
from pyrelago.editor.export.exporter import Exporter
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene.drawables import Label, Legend
from pyrelago.editor.scene.lines import ground_dots, polyline, rgba
from pyrelago.editor.scene.scene import Overlay, Scene
from pyrelago.world.core.record import Record, quantity
from pyrelago.world.edits.brushes.stroke import Dab
from pyrelago.world.terrain.surface import height_at

__all__ = [
    "Area",
    "Check",
    "CheckJob",
    "Command",
    "Dab",
    "Drag",
    "ExportJob",
    "Exporter",
    "Extension",
    "Fix",
    "Importer",
    "Label",
    "LayerBrush",
    "Legend",
    "MenuSection",
    "Overlay",
    "Panel",
    "Pointer",
    "Record",
    "Result",
    "Scene",
    "Tool",
    "ToolMode",
    "ground_dots",
    "height_at",
    "hookimpl",
    "polyline",
    "quantity",
    "rgba",
]
