"""Registers the Select tool, the commands for the selection and its gizmo, and the viewport's context menu."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QPoint

from pyrelago.editor.app.contributions import Command, MenuSection
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools import navigation
from pyrelago.editor.app.tools.tool import Pointer, Tool
from pyrelago.editor.app.widgets.theme import icon
from pyrelago.editor.features.selection import commands
from pyrelago.editor.features.selection.gizmo import GizmoMode
from pyrelago.editor.features.selection.state import GizmoState, Pivot
from pyrelago.editor.features.selection.tool import SelectTool
from pyrelago.editor.features.selection.transform_dialog import ask_for_transform
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene.selected import SelectedObject, from_item_set

_SWITCHES = {
    "lasso": ("Draw a lasso, not a box", "mdi6.lasso", ("Q",)),
    "snap": ("Always snap, unless Ctrl is held", "mdi6.magnet", ()),
    "snap_objects": ("Snap to other objects' corners", "mdi6.vector-union", ()),
    "snap_surfaces": ("Land what is dragged off a stack", "mdi6.arrow-collapse-down", ()),
    "local": ("Use the active object's own axes", "mdi6.axis-arrow-lock", ()),
}
_PIVOTS = {
    Pivot.MIDDLE: ("the middle of the selection", "mdi6.image-filter-center-focus"),
    Pivot.ACTIVE: ("the last thing selected", "mdi6.target"),
    Pivot.EACH: ("each thing's own middle", "mdi6.dots-square"),
}
_MODE_KEYS = {GizmoMode.MOVE: "W", GizmoMode.TURN: "E", GizmoMode.SCALE: "S"}


@hookimpl
def pyrelago_tools() -> Iterator[type[Tool]]:
    """Register the Select tool."""
    yield SelectTool


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the commands that select, group, transform and frame, and the gizmo's switches."""
    session = editor.session
    on_selection = partial(Command, enabled=lambda: session.selected_items.items)

    def selecting(change: Callable[[Session], None]) -> Callable[[], None]:
        def run() -> None:
            _choose_select_tool(editor)
            change(session)

        return run

    bulk = [
        Command("select.all", "Select all", selecting(commands.select_all), ("Ctrl+A",)),
        Command("select.invert", "Invert the selection", selecting(commands.invert_selection), ("Ctrl+Shift+A",)),
        on_selection("select.similar", "Select similar", selecting(commands.select_similar), ("Shift+V",)),
        on_selection("select.parent", "Select its group", selecting(commands.select_parents), ("Backspace",)),
    ]
    yield MenuSection("Edit/Select", bulk, 12, in_context_menu=True)
    groups = [
        Command(
            "group", "Group", partial(_group, editor), ("Ctrl+G",), "mdi6.group", partial(commands.can_group, session)
        ),
        Command(
            "ungroup",
            "Ungroup",
            partial(commands.ungroup_selection, session),
            ("Ctrl+Shift+G",),
            "mdi6.ungroup",
            enabled=lambda: session.selected_items.items.groups,
        ),
        on_selection("transform", "Move, turn and scale by…", partial(ask_for_transform, editor), ("Shift+X",)),
    ]
    yield MenuSection("Objects", groups, 20.5, in_context_menu=True)
    frame = on_selection("view.selection", "Frame the selection", partial(navigation.frame_selection, session))
    yield MenuSection("View", [frame], 41, in_context_menu=True)
    yield MenuSection("Tools/Gizmo", list(_gizmo_commands(editor)), 30)


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Open a context menu at a right click, let Esc deselect, and hand what is double-clicked to its own tool."""
    session = editor.session
    tool = editor.toolbox.tool(SelectTool)
    tool.opened.connect(editor.toolbox.select_with_tool)
    editor.input.context_menu_requested.connect(partial(_show_context_menu, editor))
    editor.on_escape(
        85, lambda: editor.toolbox.current is tool and session.selection.items, partial(session.selection.select, None)
    )
    editor.mouse_help["Select"] = "Click or drag a box; Shift adds, Ctrl takes out"
    editor.mouse_help["Enter a group"] = "Double-click with Select"
    editor.mouse_help["Context menu"] = "Right click"


def _gizmo_commands(editor: Editor) -> Iterator[Command]:
    state = editor.session.extension(GizmoState)

    def set_mode(mode: GizmoMode) -> None:
        _choose_select_tool(editor)
        editor.toolbox.set_mode(mode)

    def next_pivot() -> None:
        state.change(pivot=list(Pivot)[(list(Pivot).index(state.pivot) + 1) % len(Pivot)])
        words, icon_name = _PIVOTS[state.pivot]
        editor.actions["gizmo.pivot"].setIcon(icon(icon_name))
        editor.notify(f"Things turn and scale about {words}.")

    for mode, key in _MODE_KEYS.items():
        yield Command(f"gizmo.{mode}", f"{mode.title()} gizmo", partial(set_mode, mode), (key,))
    for switch, (text, icon_name, keys) in _SWITCHES.items():
        is_on = partial(lambda switch: state.switches[switch], switch)
        yield Command(f"gizmo.{switch}", text, partial(state.toggle, switch), keys, icon_name, checked=is_on)
    yield Command(
        "gizmo.pivot",
        "Next pivot: the middle, the last selected, or each one's own",
        next_pivot,
        ("Shift+Q",),
        _PIVOTS[state.pivot][1],
    )


def _choose_select_tool(editor: Editor) -> None:
    """Change to the Select tool, and keep what another tool had selected."""
    selected = from_item_set(editor.session.selected_items.items)
    tool = editor.toolbox.tool(SelectTool)
    if editor.toolbox.current is not tool:
        editor.toolbox.choose(tool)
        editor.session.selection.select_many(selected)


def _group(editor: Editor) -> None:
    """Group the selection. One object alone makes no group, so for that the key levels the ground under it."""
    if isinstance(editor.session.selection.selected, SelectedObject) and "object.settle" in editor.actions:
        editor.actions["object.settle"].trigger()
    else:
        commands.group_selection(editor.session)


def _show_context_menu(editor: Editor, pointer: Pointer) -> None:
    """Select what is under the mouse, unless it is selected already, and offer what can be done to the selection."""
    tool = editor.toolbox.tool(SelectTool)
    thing = tool.thing_under(pointer)
    on_handle = editor.toolbox.current.select_handle(pointer)
    if thing and not on_handle and thing not in editor.session.selected_items.expanded:
        _choose_select_tool(editor)
        editor.session.selection.select(tool.clicked_level(thing))
    elif not (thing or on_handle) and editor.toolbox.current is not tool:
        return
    view = editor.viewport.widget
    editor.actions.context_menu(view).popup(view.mapToGlobal(QPoint(*map(int, pointer.pixel))))
