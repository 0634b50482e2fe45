"""Moving things between the selection and the system's clipboard."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QApplication, QMenu, QPlainTextEdit, QTextEdit

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.slow_edits import SlowEdit
from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.editor.scene.selected import from_item_set
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.edits.objects.reuse.clipboard_text import decode_clipping, encode_clipping, needed_meshes
from pyrelago.world.edits.objects.reuse.clipping import copy_items, copyable
from pyrelago.world.edits.objects.reuse.duplicating import duplicate_items
from pyrelago.world.edits.objects.reuse.pasting import PasteResult, PasteTarget, paste_clipping
from pyrelago.world.model.world import World

_MAX_QUICK_OBJECTS = 2000
_MAX_QUICK_CHARACTERS = 1_000_000
"""Past these, copying and pasting begin on a worker, since JSON cannot be stopped halfway."""


class ClipboardCommands:
    """Cuts, copies, pastes and duplicates. The clipboard holds JSON text, which another editor can paste too."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._session = editor.session
        self._menu_pointer: Pointer | None = None
        editor.input.context_menu_requested.connect(self._note_context_menu)

    def copy(self) -> None:
        """Put the selection on the clipboard. Text that is selected in a panel which has the keyboard comes first."""
        field = QApplication.focusWidget()
        if isinstance(field, QPlainTextEdit | QTextEdit) and field.textCursor().hasSelection():
            field.copy()
            return
        items = self._session.selected_items.items
        left_out = "" if copyable(items) == items else " Modifiers, guards and crowds are left out."
        self._copy_then(partial(self._editor.notify, f"Copied the selection.{left_out}"))

    def cut(self) -> None:
        """Put the selection on the clipboard, and remove as much of it as has been copied."""
        selected = self._session.selected_items
        things = from_item_set(copyable(selected.items))

        def remove() -> None:
            self._session.selection.select_many(things)
            selected.remove(f"Cut {selected.noun}")

        self._copy_then(remove)

    def paste(self) -> None:
        """Paste where the context menu was opened, or else under the mouse, or else in the middle of the view."""
        self._paste_at(self._wanted_position())

    def paste_in_place(self) -> None:
        """Paste at the position on the island from which the things were copied."""
        self._paste_at(None)

    def duplicate(self) -> None:
        """Put copies of the selection beside it, and select those. The clipboard is left alone."""
        selected = self._session.selected_items
        items = selected.with_all_modifiers
        scenario = self._session.scenario
        self._add(
            f"Duplicate {selected.noun}",
            lambda world, progress: duplicate_items(world, items, scenario, progress),
            is_long=len(selected.expanded.placements) > _MAX_QUICK_OBJECTS,
        )

    def _copy_then(self, then: Callable[[], object]) -> None:
        world = self._session.world
        selected = self._session.selected_items
        items = selected.items

        def encode(progress: Progress) -> str:
            return encode_clipping(copy_items(world, items), world.prefabs, progress)

        def finish(text: str) -> None:
            QApplication.clipboard().setText(text)
            then()

        is_long = len(selected.expanded.placements) > _MAX_QUICK_OBJECTS
        if is_long or needed_meshes(copy_items(world, items), world.prefabs):
            self._editor.tasks.run("Copying", encode, finish, exclusive=True)
        else:
            finish(encode(no_progress))

    def _paste_at(self, position: tuple[float, float] | None) -> None:
        text = _clipboard_text()
        here = PasteTarget(self._session.island.id, self._session.scenario)

        def paste(world: World, progress: Progress) -> PasteResult:
            clipping, prefabs = decode_clipping(text)
            east_m, south_m = position or clipping.middle
            shift_m = round(east_m - clipping.middle[0], 2), round(south_m - clipping.middle[1], 2)
            return paste_clipping(world, clipping, prefabs, here._replace(shift_m=shift_m), progress)

        self._add("Paste", paste, is_long=len(text) > _MAX_QUICK_CHARACTERS, to_select_tool=True)

    def _add(
        self, label: str, add: Callable[[World, Progress], PasteResult], *, is_long: bool, to_select_tool: bool = False
    ) -> None:
        """Add copies as one undo step, and select them."""
        editor = self._editor
        results: list[PasteResult] = []

        def change(world: World, progress: Progress) -> World:
            results.append(add(world, progress))
            return results[-1].world

        def record(world: World) -> None:
            self._session.document.edit(label, world)
            select_copies()

        def select_copies() -> None:
            if to_select_tool and "tool.select" in editor.actions:
                editor.actions.refresh()  # a worker's loading screen has disabled them
                editor.actions["tool.select"].trigger()
            self._session.selection.select_many(from_item_set(results[-1].copies))
            editor.notify(results[-1].warning)

        if is_long:
            self._session.slow_edits.handed_over.emit(SlowEdit(label, change, record))
        else:
            self._session.slow_edits.run(label, change, then=select_copies)

    def _note_context_menu(self, pointer: Pointer) -> None:
        self._menu_pointer = pointer

    def _wanted_position(self) -> tuple[float, float]:
        """Return an east and a south on the island. A context menu is deleted only after its command has run."""
        view = self._editor.viewport.widget
        camera = self._session.camera
        assert camera is not None
        size = view.width(), view.height()
        pointers = (
            self._menu_pointer if view.findChild(QMenu, "context") else None,
            self._editor.input.pointer(),
            Pointer((size[0] / 2, size[1] / 2), size, camera, self._session.ground),
        )
        for pointer in filter(None, pointers):
            if position := pointer.island_position:
                return float(position[0]), float(position[1])
        raise InputError(
            "There is no ground under the mouse, or in the middle of the view. Point at where it should go."
        )


def _clipboard_text() -> str:
    contents = QApplication.clipboard().mimeData()
    if contents and contents.hasImage():
        raise InputError("The clipboard holds a picture, and not things that were copied in Pyrelago.")
    if contents and contents.hasUrls():
        raise InputError("The clipboard holds files or links. To import a file, drop it on the window.")
    if not (contents and (text := contents.text())):
        raise InputError("There is nothing to paste. Select something, and copy it first.")
    return text
