"""The commands that export the level, and export it again."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QComboBox, QFileDialog, QLineEdit

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.form_dialog import FormDialog, PathField, show_message
from pyrelago.editor.app.widgets.settings import user_settings
from pyrelago.editor.export.exporting import available_exporters, export
from pyrelago.world.core.errors import InputError
from pyrelago.world.edits.game_scenes import link_godot_project, linked_project, set_level_folder

_TARGET_SETTING = "export_target"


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
        self._last_request: _ExportRequest | None = None
        editor.session.opened.connect(self._forget)

    def export(self) -> None:
        """Ask for a folder, a target and the islands, and export the level."""
        session = self._session
        last = self._last_request or self._request_for_linked_project()
        exporters = available_exporters()
        if not exporters:
            raise InputError("There is no exporter. Edit ▸ Plug-ins says why.")
        world_folder = session.document.folder or Path.home() / "untitled"
        dialog = FormDialog(self._editor.window, "Export", "Export")
        target = QComboBox()
        islands = QComboBox()
        folder = PathField(
            QFileDialog.FileMode.Directory,
            last.folder if last else world_folder.with_name(f"{world_folder.name}-level"),
        )
        for name, exporter in exporters.items():
            target.addItem(exporter.title, name)
        islands.addItem("All", None)
        islands.addItem(f"Only {session.island.name}", session.island.id)
        islands.setCurrentIndex(bool(last and last.island_id))
        target.setCurrentIndex(max(target.findData(last.target if last else self._settings.value(_TARGET_SETTING)), 0))
        target.currentIndexChanged.connect(lambda: dialog.set_description(exporters[target.currentData()].description))
        dialog.set_description(exporters[target.currentData()].description)
        for title, field in (("Folder", folder), ("For", target), ("Islands", islands)):
            dialog.fields.addRow(title, field)
        dialog.fields.setRowVisible(islands, len(session.world.islands) > 1)
        dialog.ask(lambda: self._export(_ExportRequest(folder.path(), target.currentData(), islands.currentData())))

    def export_again(self) -> None:
        """Repeat the last export, or ask as `export` does if there has been none."""
        if self._last_request:
            self._export(self._last_request)
        else:
            self.export()

    def link_project(self) -> None:
        """Ask for the Godot project that the world belongs to. A world with no folder is saved first."""
        session = self._session
        if session.document.folder is None:
            text = "Save the world first. The link is a path from its folder, so that it works for everyone."
            save = partial(self._editor.files.save, self.link_project)
            show_message(self._editor.window, "Link a Godot project", text, {"&Save…": save})
            return

        def submit() -> None:
            path = folder.path() if folder.edit.text().strip() else None
            world = set_level_folder(link_godot_project(session.world, path), level_folder.text())
            session.document.edit("Link a Godot project", world)
            self._forget()
            project = linked_project(session.world)
            told = f"Linked to {project}. Export and Play from here now go there."
            self._editor.notify(told if project else "The world is linked to no Godot project.")

        about = "The folder of your game's project.godot. Export then goes there. Leave it empty for no link."
        dialog = FormDialog(self._editor.window, "Game settings", "Link", about)
        linked = self._request_for_linked_project()
        folder = PathField(QFileDialog.FileMode.Directory, linked.folder if linked else None)
        level_folder = QLineEdit(session.world.game.level_folder)
        level_folder.setToolTip("Give each world of one game its own, such as levels/harbour.")
        dialog.fields.addRow("Godot project", folder)
        dialog.fields.addRow("Level folder", level_folder)
        dialog.ask(submit)

    def _request_for_linked_project(self) -> _ExportRequest | None:
        """A project that is not there is passed over, since the Problems tab reports that."""
        with suppress(InputError):
            if project := linked_project(self._session.world):
                return _ExportRequest(project, "godot", None)
        return None

    def _forget(self) -> None:
        self._last_request = None

    def _export(self, request: _ExportRequest, *, overwrite: bool = False) -> None:
        world = self._session.world
        names = {island.id: island.name for island in world.islands}
        if request.island_id and request.island_id not in names:
            self._last_request = request._replace(island_id=None)
            self._editor.notify("The island that was last exported is gone. Choose what to export.")
            self.export()
            return
        self._last_request = request
        self._settings.setValue(_TARGET_SETTING, request.target)
        island = names[request.island_id] if request.island_id else None
        work = partial(export, world, request.folder, request.target, island, overwrite=overwrite)
        self._editor.export_task.run(work, None, partial(self._export, request, overwrite=True))
