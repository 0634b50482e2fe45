"""The commands that each tool, tab, overlay and importer gets without asking."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from pyrelago.editor.app.contributions import Area, Command, Importer, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.view_options import ViewOptions
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.app.tools.toolbox import Toolbox
from pyrelago.editor.app.widgets.form_dialog import FormDialog, PathField
from pyrelago.editor.app.widgets.panels import PanelManager
from pyrelago.editor.registry.registry import plugin_registry
from pyrelago.editor.scene.scene import Overlay
from pyrelago.world.core.errors import InputError


def tool_command_id(tool: Tool) -> str:
    """Return the id of the command that chooses a tool."""
    return f"tool.{tool.label.lower()}"


def tool_section(toolbox: Toolbox, tool: Tool) -> MenuSection:
    """Return the Tools menu's command for a tool. Tools that share a button share a submenu."""
    command = Command(
        tool_command_id(tool),
        f"{tool.label} tool",
        partial(toolbox.choose, tool),
        _keys(tool.key),
        tool.icon,
        checked=partial(toolbox.is_current, tool),
    )
    menu = f"Tools/{tool.group.capitalize()}" if tool.group else "Tools"
    return MenuSection(menu, [command], _within_ten(10, tool.order))


def panel_section(panels: PanelManager, panel: Panel) -> MenuSection:
    """Return the View menu's command that shows a tab, or puts it away."""
    text = panel.menu_text or f"{panel.title} panel"
    command = Command(f"view.{panel.id}", text, partial(panels.toggle, panel.id), _keys(panel.key), panel.icon)
    return MenuSection("View/Panels", [command], _within_ten(30 if panel.area == Area.LEFT else 33, panel.order))


def overlay_section(options: ViewOptions, overlay: Overlay, enabled: Callable[[], object] | None = None) -> MenuSection:
    """Return the View menu's switch for an overlay."""
    command = Command(
        f"overlay.{overlay.id}",
        f"{overlay.title} overlay",
        partial(options.toggle_overlay, overlay.id),
        _keys(overlay.key),
        overlay.icon,
        enabled=enabled,
        checked=partial(options.shows, overlay.id),
    )
    return MenuSection("View/Overlays", [command], _within_ten(20, overlay.order))


def importer_section(editor: Editor, importer: Importer) -> MenuSection:
    """Return the File menu's command that asks for a file, and gives it to an importer."""

    def ask() -> None:
        dialog = FormDialog(editor.window, f"Import {importer.title}", "Import")
        file = PathField(QFileDialog.FileMode.ExistingFile, suffixes=tuple(importer.suffixes))
        dialog.fields.addRow("File", file)
        dialog.ask(lambda: submit(file.path()))

    def submit(path: Path) -> None:
        if not path.is_file():
            raise InputError(f"There is no file {path}.")
        with plugin_registry().blaming_owner(importer.open):
            importer.open([path])

    command = Command(f"import.{importer.id}", f"Import {importer.title}…", ask, enabled=editor.is_idle)
    return MenuSection("File", [command], 31)


def _keys(key: str) -> tuple[str, ...]:
    return (key,) if key else ()


def _within_ten(first: int, order: int) -> float:
    """Return a menu order from `first` up to the next whole number, so that no line divides the items."""
    return first + 0.5 + math.atan(order) / math.pi
