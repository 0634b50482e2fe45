"""The commands that undo, cancel and remove, and those that size the brush."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from pyrelago.editor.app.contributions import Command, MenuSection
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.toolbox import Toolbox


def edit_sections(editor: Editor) -> Iterator[MenuSection]:
    """Yield the commands that undo, redo, cancel and remove, and those that leave or keep a loaded run."""
    session = editor.session
    undo = Command(
        "undo",
        "Undo",
        lambda: _undo_or_redo(editor, "Undid", session.document.undo_label, session.document.undo),
        ("Ctrl+Z",),
        enabled=lambda: session.document.undo_label,
        detail=lambda: session.document.undo_label.lower(),
    )
    redo = Command(
        "redo",
        "Redo",
        lambda: _undo_or_redo(editor, "Redid", session.document.redo_label, session.document.redo),
        ("Ctrl+Shift+Z", "Ctrl+Y"),
        enabled=lambda: session.document.redo_label,
        detail=lambda: session.document.redo_label.lower(),
    )
    cancel = Command("cancel", "Cancel the drag, path, walk or task", editor.escape, ("Esc",), while_loading=True)
    yield MenuSection("Edit", [undo, redo, cancel], 10)
    remove = Command(
        "remove",
        "Remove the selection",
        partial(_remove_selection, session),
        ("Del",),
        "mdi6.delete-outline",
        enabled=lambda: session.selected_items.with_all_modifiers or session.selection_editor,
    )
    yield MenuSection("Edit", [remove], 29, in_context_menu=True)
    replaying = partial(Command, enabled=lambda: session.replay.run)
    leave = replaying("run.leave", "Back to the scenario", session.replay.leave)
    yield MenuSection("Fire", [leave, replaying("run.keep", "Keep this run", session.replay.keep)], 41)


def brush_section(toolbox: Toolbox) -> MenuSection:
    """Return the commands that change the current brush's size and strength."""
    commands = [
        Command("brush.smaller", "Smaller brush", partial(toolbox.nudge_option, "size_m", factor=0.8), ("[",)),
        Command("brush.larger", "Larger brush", partial(toolbox.nudge_option, "size_m", factor=1.25), ("]",)),
        Command("brush.weaker", "Weaker brush", partial(toolbox.nudge_option, "strength", step=-10), ("-",)),
        Command("brush.stronger", "Stronger brush", partial(toolbox.nudge_option, "strength", step=10), ("=", "+")),
    ]
    return MenuSection("Tools", commands, 20)


def add_escape_handlers(editor: Editor) -> None:
    """Tell Esc of the things that it cancels in any editor. Features put theirs between these."""
    session = editor.session
    tasks = editor.tasks

    def leave_mode() -> None:
        if editor.input.mode:
            editor.input.mode.leave()

    def is_drawing_line() -> bool:
        selection_editor = session.selection_editor
        return selection_editor is not None and selection_editor.ends_on_escape

    editor.on_escape(10, lambda: editor.input.dragging, editor.input.cancel)
    editor.on_escape(30, lambda: editor.input.mode, leave_mode)
    editor.on_escape(50, lambda: tasks.exclusive, tasks.cancel)
    editor.on_escape(60, lambda: session.replay.run, session.replay.leave)
    editor.on_escape(70, is_drawing_line, partial(session.selection.select, None))
    editor.on_escape(80, lambda: tasks.busy, tasks.cancel)


def _remove_selection(session: Session) -> None:
    if session.selected_items.with_all_modifiers:
        session.selected_items.remove()
    elif selection_editor := session.selection_editor:
        selection_editor.remove()


def _undo_or_redo(editor: Editor, verb: str, label: str, step: Callable[[], None]) -> None:
    """Undo or redo, and say so if what changes is on another island, out of sight."""
    session = editor.session
    before = editor.session.world
    step()
    changed = (island for island in session.world.islands if island is not before.find_island(island.id))
    if names := [island.name for island in changed if island.id != session.island.id]:
        others = " and others" if len(names) > 3 else ""
        editor.notices.post(f"{verb} {label.lower()} on {', '.join(names[:3])}{others}.")
    elif [scenario.spots for scenario in before.scenarios] != [scenario.spots for scenario in session.world.scenarios]:
        editor.notices.post(f"{verb} {label.lower()}.")
