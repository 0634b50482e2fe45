"""Registers the Outliner tab, and the commands that hide, lock and rename."""

from collections.abc import Iterator
from functools import partial
from typing import cast

from PySide6.QtWidgets import QLineEdit

from pyrelago.editor.app.contributions import Area, Command, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.form_dialog import FormDialog
from pyrelago.editor.features.outliner.edits import name_of, rename_thing
from pyrelago.editor.features.outliner.flags import FlagMemory
from pyrelago.editor.features.outliner.panel import Outliner
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene.selected import from_item_set, whole


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the Outliner tab."""
    create = partial(Outliner, editor)
    yield Panel(
        "outliner", "Outliner", create, Area.LEFT, 20, menu_text="Outliner", key="Ctrl+F", icon="mdi6.file-tree-outline"
    )


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register Rename, and the commands that hide, show, lock and unlock."""
    session = editor.session
    selected = session.selected_items
    session.extension(FlagMemory)

    def flag_selection(id: str, flag: str, value: bool, *keys: str) -> Command:
        def run() -> None:
            selected.set_flag(flag, from_item_set(selected.items), value)

        def changes_any() -> bool:
            flagged = selected.with_flag(flag)
            if not (selected.items and (value or flagged)):
                return False
            return any((whole(thing) in flagged) != value for thing in session.selection.items)

        return Command(id, id.title(), run, keys, enabled=changes_any)

    def clear_flag(id: str, text: str, flag: str, icon: str, *keys: str) -> Command:
        flagged = partial(selected.with_flag, flag)
        return Command(id, text, lambda: selected.set_flag(flag, flagged(), False), keys, icon, enabled=flagged)

    rename = Command(
        "rename",
        "Rename…",
        partial(_rename, editor),
        ("Shift+F2",),
        enabled=lambda: name_of(session.selection.selected) and selected.with_all_modifiers,
    )
    yield MenuSection("Edit", [rename], 20.6, in_context_menu=True)
    flags = [
        flag_selection("hide", "hidden", True, "Shift+H"),
        flag_selection("show", "hidden", False),
        clear_flag("show.all", "Show all", "hidden", "mdi6.eye-outline", "Ctrl+Shift+H"),
        flag_selection("lock", "locked", True, "Ctrl+L"),
        flag_selection("unlock", "locked", False),
        clear_flag("unlock.all", "Unlock all", "locked", "mdi6.lock-open-variant-outline"),
    ]
    yield MenuSection("Edit/Hide and lock", flags, 20.7, in_context_menu=True)


def _rename(editor: Editor) -> None:
    """Rename the selected thing in its row, or in a dialog if the outliner does not show one."""
    thing = whole(editor.session.selection.selected)
    if editor.panels.is_current("outliner") and cast(Outliner, editor.panels.widget("outliner")).rename_in_place(thing):
        return
    dialog = FormDialog(editor.window, f"Rename the {editor.session.selected_items.noun}", "Rename")
    name = QLineEdit(name_of(thing), maxLength=80)
    name.selectAll()
    dialog.fields.addRow("Name", name)
    dialog.ask(lambda: rename_thing(editor.session, thing, name.text()))
