"""Adding, renaming, moving and removing islands."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit

from pyrelago.editor.app.dialogs.new_island import FlatDialog, GeneratedDialog, HeightmapDialog, IslandDialog
from pyrelago.editor.app.widgets.form_dialog import FormDialog
from pyrelago.editor.app.widgets.forms import NumberBox
from pyrelago.editor.features.islands.world_map import WorldMap
from pyrelago.world.core.errors import Warn
from pyrelago.world.core.progress import Progress
from pyrelago.world.core.record import Quantity, unused_name
from pyrelago.world.edits.islands import add_island, move_island, remove_island, rename_island
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World

if TYPE_CHECKING:
    from pyrelago.editor.app.window.main_window import MainWindow


class IslandCommands:
    """With no island given, they act on the one on show."""

    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self._session = window.session

    def serve(self, world_map: WorldMap) -> None:
        world_map.offer(self._window.actions_.starting("island."))
        world_map.moved.connect(self._move)
        world_map.edit_asked.connect(self.edit)
        world_map.removal_asked.connect(self.remove)

    def add_generated(self) -> None:
        self._add(GeneratedDialog(self._window, "Add a generated island"))

    def add_flat(self) -> None:
        self._add(FlatDialog(self._window, "Add a flat island"))

    def add_from_heightmap(self, file: Path | None = None) -> None:
        self._add(HeightmapDialog(self._window, "Add an island from a heightmap", self._session.workers, file))

    def edit(self, island: Island | None = None) -> None:
        def submit() -> None:
            moved = (
                move_island(self._session.world, old.name, (west.value(), north.value()))
                if typed() != shown
                else self._session.world
            )
            renamed = moved if name.text().strip() == old.name else rename_island(moved, old.name, name.text())
            self._session.document.edit("Move island" if renamed is moved else "Rename island", renamed)

        def typed() -> tuple[float, float]:
            return west.value(), north.value()

        old = island or self._session.island
        dialog = FormDialog(self._window, "Island", "Change", f"It is {old.grid}.")
        name = QLineEdit(old.name, maxLength=80)
        west, north = (
            NumberBox(Quantity("", -1e7, 1e7, "m", "Of its north-west corner", 1), at) for at in old.grid.origin
        )
        shown = typed()
        name.selectAll()
        for title, field in (("Name", name), ("x", west), ("z", north)):
            dialog.fields.addRow(title, field)
        dialog.ask(submit)

    def remove(self, island: Island | None = None) -> None:
        name = (island or self._session.island).name
        self._session.document.edit("Remove island", remove_island(self._session.world, name))
        self._window.notices.post(f"Removed {name}, with what the scenarios had on it. Undo brings it back.")

    def _move(self, island: Island, origin: tuple[float, float]) -> None:
        self._session.document.edit("Move island", move_island(self._session.world, island.name, origin))

    def _add(self, dialog: IslandDialog) -> None:
        def submit() -> None:
            make = dialog.recipe()
            wanted = dialog.island_name

            def recipe(world: World, warn: Warn, progress: Progress) -> World:
                name = unused_name(wanted, (one.name for one in world.islands))
                return add_island(world, make(warn=warn, progress=progress), name=name, progress=progress)

            self._window.maker.edit("Add island", recipe, dialog, added)

        def added(before: World) -> None:
            self._session.go_to(self._session.world.islands[-1].id)
            self._window.centre.world_map.set_open(True)

        dialog.ask(submit)
