"""The commands that export the level, and export it again."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QComboBox, QFileDialog

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.form_dialog import FormDialog, PathField
from pyrelago.editor.app.widgets.settings import user_settings
from pyrelago.editor.export.exporting import available_exporters, export
from pyrelago.world.core.errors import InputError

_TARGET = "export_target"


class _ExportRequest(NamedTuple):
    folder: Path
    target: str
    island_id: str | None


class ExportCommands:
    """Asks where to export to, and remembers the answer for Export again."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._session = editor.session
        self._settings = user_settings()
        self._last: _ExportRequest | None = None
        editor.session.opened.connect(self._forget)

    def export(self) -> None:
        session = self._session
        last = self._last
        exporters = available_exporters()
        if not exporters:
            raise InputError("There is no exporter. Edit ▸ Plug-ins says why.")
        saved = session.document.folder or Path.home() / "untitled"
        dialog = FormDialog(self._editor.window, "Export", "Export")
        target = QComboBox()
        islands = QComboBox()
        folder = PathField(
            QFileDialog.FileMode.Directory, last.folder if last else saved.with_name(f"{saved.name}-level")
        )
        for name, one in exporters.items():
            target.addItem(one.title, name)
        islands.addItem("All", None)
        islands.addItem(f"Only {session.island.name}", session.island.id)
        islands.setCurrentIndex(bool(last and last.island_id))
        target.setCurrentIndex(max(target.findData(last.target if last else self._settings.value(_TARGET)), 0))
        target.currentIndexChanged.connect(lambda: dialog.set_description(exporters[target.currentData()].description))
        dialog.set_description(exporters[target.currentData()].description)
        for title, field in (("Folder", folder), ("For", target), ("Islands", islands)):
            dialog.fields.addRow(title, field)
        dialog.fields.setRowVisible(islands, len(session.world.islands) > 1)
        dialog.ask(lambda: self._export(_ExportRequest(folder.path(), target.currentData(), islands.currentData())))

    def export_again(self) -> None:
        """The first time, it asks."""
        if self._last:
            self._export(self._last)
        else:
            self.export()

    def _forget(self) -> None:
        self._last = None

    def _export(self, choice: _ExportRequest, *, overwrite: bool = False) -> None:
        world = self._session.world
        names = {island.id: island.name for island in world.islands}
        if choice.island_id and choice.island_id not in names:
            self._last = choice._replace(island_id=None)
            self._editor.notify("The island that was last exported is gone. Choose what to export.")
            self.export()
            return
        self._last = choice
        self._settings.setValue(_TARGET, choice.target)
        island = names[choice.island_id] if choice.island_id else None
        work = partial(export, world, choice.folder, choice.target, island, overwrite=overwrite)
        self._editor.export_task.run(work, None, partial(self._export, choice, overwrite=True))
