"""Registers the Line tool, the selected line's form, and the commands that make, reshape and break up lines."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Command, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.features.lines.editor import LineEditor
from pyrelago.editor.features.lines.form import LineForm
from pyrelago.editor.features.lines.tool import LineTool
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene.selected import SelectedAsset


@hookimpl
def pyrelago_tools() -> Iterator[type[Tool]]:
    """Register the Line tool."""
    yield LineTool


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the commands for the active point, for the selected lines, and for ringing the selection."""
    session = editor.session
    lines = session.extension(LineEditor)
    corner = Command(
        "line.corner",
        "Sharp corner at this point",
        lines.toggle_corner,
        icon="mdi6.angle-acute",
        enabled=lambda: lines.point is not None,
        checked=lambda: lines.is_corner,
    )
    gap = Command(
        "line.gap",
        "Gap up to the next point",
        lines.toggle_gap,
        icon="mdi6.gate-open",
        enabled=lambda: lines.span is not None,
        checked=lambda: lines.is_gap,
    )
    remove = Command("line.unpoint", "Remove this point", lines.remove_point, enabled=lambda: lines.point is not None)
    yield MenuSection("Objects", [corner, gap, remove], 24, in_context_menu=True)
    reshape = Command(
        "line.edit",
        "Edit the line's points",
        lambda: editor.toolbox.select_with_tool(session.selection.selected),
        icon="mdi6.vector-polyline-edit",
        enabled=lambda: lines.selected and not isinstance(editor.toolbox.current, LineTool),
    )
    break_up = Command(
        "line.break",
        "Break the line into loose objects",
        lines.break_selected,
        icon="mdi6.link-variant-off",
        enabled=lambda: session.selected_items.items.lines,
    )
    ring = Command(
        "line.ring",
        "Ring with a line",
        lines.ring_selection,
        enabled=lambda: session.selected_items.items,
        detail=lambda: f"of {lines.prefab.name}",
    )
    yield MenuSection("Objects", [reshape, break_up, ring], 25, in_context_menu=True)


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the selected line's form in the Inspect tab."""
    lines = editor.session.extension(LineEditor)
    yield Panel(
        "line", "Line", partial(LineForm, editor.session, editor.actions), "inspect", 21, lambda: lines.selected
    )


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Show the Line tool's prefab in Assets when the tool is taken up, and its mode when a prop is chosen there."""
    toolbox = editor.toolbox
    assets = editor.session.extension(AssetChoice)
    lines = editor.session.extension(LineEditor)

    def show_prefab() -> None:
        if isinstance(toolbox.current, LineTool) and assets.prefab.id != lines.prefab.id:
            assets.choose(SelectedAsset(lines.prefab.id, plant=False))

    def show_mode() -> None:
        toolbox.changed.emit()

    toolbox.chosen.connect(show_prefab)
    assets.prefab_chosen.connect(show_mode)
    editor.mouse_help["Corner or gap in a line"] = "Double-click a point, or Ctrl-click a span"
