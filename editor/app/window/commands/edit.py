"""The Edit menu."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from pyrelago.editor.app.widgets.actions import Command, Entries
from pyrelago.editor.app.window import controls_dialog
from pyrelago.editor.app.window.keys_dialog import KeysDialog
from pyrelago.editor.features.objects.tools import TURN_STEP_DEG

if TYPE_CHECKING:
    from pyrelago.editor.app.window.main_window import MainWindow


def entries(window: MainWindow) -> Entries:
    session = window.session
    return [
        Command(
            "undo",
            "Undo",
            lambda: _step(window, "Undid", session.document.undo_label, session.document.undo),
            ("Ctrl+Z",),
            enabled=lambda: session.document.undo_label,
            detail=lambda: session.document.undo_label.lower(),
        ),
        Command(
            "redo",
            "Redo",
            lambda: _step(window, "Redid", session.document.redo_label, session.document.redo),
            ("Ctrl+Shift+Z", "Ctrl+Y"),
            enabled=lambda: session.document.redo_label,
            detail=lambda: session.document.redo_label.lower(),
        ),
        Command(
            "cancel", "Cancel the drag, path, walk or task", partial(_cancel, window), ("Esc",), while_loading=True
        ),
        None,
        Command(
            "remove",
            "Remove what is picked",
            session.edits.remove_picked,
            ("Del",),
            "mdi6.delete-outline",
            enabled=session.edits.has_picked,
        ),
        *_objects(window),
        None,
        Command(
            "asset.remove",
            "Remove the asset, with all its copies",
            session.edits.assets.remove,
            icon="mdi6.delete-outline",
            enabled=lambda: session.edits.assets.selected_is_own,
        ),
        Command("material.add", "Add a copy of the material", session.selection.add_material, icon="mdi6.plus"),
        Command(
            "material.remove",
            "Remove the material…",
            partial(controls_dialog.remove_material, window),
            icon="mdi6.delete-outline",
            enabled=lambda: len(session.world.palette) > 1 and not window.tasks.busy,
        ),
        None,
        Command("keys", "Change the keys…", lambda: KeysDialog(window, window.actions_, window.keymap).open()),
    ]


def _objects(window: MainWindow) -> list[Command]:
    objects = window.session.edits.objects
    toolbox = window.toolbox
    picked = partial(Command, enabled=lambda: objects.selected)
    return [
        picked("object.copy", "Copy the object", objects.copy, ("Ctrl+D",), "mdi6.content-copy"),
        Command("object.turn", "Turn it clockwise", partial(toolbox.turn, TURN_STEP_DEG), ("R",)),
        Command("object.unturn", "Turn it anticlockwise", partial(toolbox.turn, -TURN_STEP_DEG), ("Shift+R",)),
        picked("object.settle", "Level and clear the ground under it", objects.settle, ("Ctrl+G",), "mdi6.shovel"),
        picked("object.why", "Why does it burn?", window.session.ask_of_picked, icon="mdi6.help-circle-outline"),
        Command(
            "object.part.remove",
            "Take this part out",
            objects.remove_part,
            ("Shift+Del",),
            "mdi6.puzzle-remove-outline",
            enabled=lambda: objects.part_is_removable,
        ),
        Command(
            "object.part.restore",
            "Put its parts back",
            objects.restore_parts,
            icon="mdi6.puzzle-plus-outline",
            enabled=lambda: objects.selected and objects.selected.missing,
        ),
    ]


def _step(window: MainWindow, verb: str, label: str, step: Callable[[], None]) -> None:
    """Undo or redo, and say so if what changes is on another island, out of sight."""
    session = window.session
    before = window.session.world
    step()
    changed = (one for one in session.world.islands if one is not before.find_island(one.id))
    if names := [one.name for one in changed if one.id != session.island.id]:
        window.notices.post(f"{verb} {label.lower()} on {', '.join(names[:3])}{' and others' * (len(names) > 3)}.")
    elif [one.spots for one in before.scenarios] != [one.spots for one in session.world.scenarios]:
        window.notices.post(f"{verb} {label.lower()}.")


def _cancel(window: MainWindow) -> None:
    """Esc takes back one thing: whichever is most likely meant."""
    session = window.session
    edits = window.session.edits
    if window.input.dragging:
        window.input.cancel()
    elif window.centre.world_map.isVisible():
        window.centre.world_map.set_open(False)
    elif session.walk.walker:
        window.input.toggle_walk()
    elif window.start_screen.isVisible():
        window.start_screen.dismiss()
    elif window.tasks.exclusive:
        window.tasks.cancel()
    elif session.replay.run and not (window.toolbox.current.zones and edits.zones.selected):
        window.toolbox.leave_run()
    elif edits.paths.selected or edits.zones.selected or edits.crowds.selected or edits.guards.selected:
        session.selection.select(None)
    elif window.tasks.busy:
        window.tasks.cancel()
    else:
        session.risk.cancel()
