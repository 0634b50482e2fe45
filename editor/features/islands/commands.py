"""Adding, renaming, moving and removing islands."""

from __future__ import annotations

from PySide6.QtWidgets import QLineEdit

from pyrelago.editor.app.dialogs.new_island import FlatDialog, GeneratedDialog
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.form_dialog import FormDialog
from pyrelago.editor.app.widgets.forms import NumberBox
from pyrelago.world.core.record import Quantity
from pyrelago.world.edits.islands import move_island, remove_island, rename_island
from pyrelago.world.model.island import Island


class IslandCommands:
    """The Islands menu's commands. With no island given, they act on the current one."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._session = editor.session

    def add_generated(self) -> None:
        """Ask for the generator's settings, and add a generated island."""
        self._editor.files.add_island(GeneratedDialog(self._editor.window, "Add a generated island"))

    def add_flat(self) -> None:
        """Ask for a size, and add a flat island."""
        self._editor.files.add_island(FlatDialog(self._editor.window, "Add a flat island"))

    def edit(self, island: Island | None = None) -> None:
        """Ask for an island's new name and position, and apply them as one undo step."""

        def submit() -> None:
            moved = self._session.world
            if entered_origin() != initial_origin:
                moved = move_island(moved, old.name, entered_origin())
            renamed = moved if name.text().strip() == old.name else rename_island(moved, old.name, name.text())
            self._session.document.edit("Move island" if renamed is moved else "Rename island", renamed)

        def entered_origin() -> tuple[float, float]:
            return west.value(), north.value()

        old = island or self._session.island
        dialog = FormDialog(self._editor.window, "Island", "Change", f"It is {old.grid}.")
        name = QLineEdit(old.name, maxLength=80)
        west, north = (
            NumberBox(Quantity("", -1e7, 1e7, "m", "Of its north-west corner", 1), value_m)
            for value_m in old.grid.origin
        )
        initial_origin = entered_origin()
        name.selectAll()
        for title, field in (("Name", name), ("x", west), ("z", north)):
            dialog.fields.addRow(title, field)
        dialog.ask(submit)

    def remove(self, island: Island | None = None) -> None:
        """Remove an island, with what the scenarios have on it."""
        name = (island or self._session.island).name
        self._session.document.edit("Remove island", remove_island(self._session.world, name))
        self._editor.notices.post(f"Removed {name}, with what the scenarios had on it. Undo brings it back.")

    def move(self, island: Island, origin: tuple[float, float]) -> None:
        """Move an island's north-west corner to `origin`."""
        self._session.document.edit("Move island", move_island(self._session.world, island.name, origin))
