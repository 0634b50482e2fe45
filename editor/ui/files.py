"""The File menu: each command asks what it must, and hands the work to a task."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from pyrelago.editor.session.demo_cache import cache_demo, cached_demo, demo_folder, forget_demo
from pyrelago.editor.session.session import Session
from pyrelago.editor.ui.dialogs import FormDialog, PathField, message, naming_fields
from pyrelago.editor.ui.file_dialogs import FlatDialog, HeightmapDialog, ImportDialog, Recipe, layer_chooser
from pyrelago.editor.ui.notices import Notices
from pyrelago.editor.ui.tasks import Tasks
from pyrelago.world.document import Document
from pyrelago.world.errors import InputError
from pyrelago.world.exchange import extract_layer
from pyrelago.world.model import World
from pyrelago.world.progress import Progress
from pyrelago.world.rasters.decoding import Warn
from pyrelago.world.rasters.writing import WRITE_SUFFIXES
from pyrelago.world.storage.load import open_world
from pyrelago.world.storage.manifest import MANIFEST_NAME, manifest_stamp, world_folder
from pyrelago.world.storage.save import check_vacant, save_despite_damage

_FOLDER = QFileDialog.FileMode.Directory
_LAST_WORLD = "last_world"


def _nothing() -> None:
    """What follows a plain save."""


def _folder_dialog(window: QWidget, verb: str, about: str, start: Path | None) -> tuple[FormDialog, PathField]:
    dialog, folder = FormDialog(window, verb, verb, about), PathField(_FOLDER, start)
    dialog.fields.addRow("Folder", folder)
    return dialog, folder


class FileCommands:
    def __init__(self, window: QWidget, session: Session, tasks: Tasks, notices: Notices) -> None:
        self._window, self._session, self._tasks, self._notices = window, session, tasks, notices
        self._settings = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "pyrelago", "pyrelago")
        self._stamp: str | None = None
        self._demo_forgotten = False
        session.world_changed.connect(self._check_the_demo)

    def start(self, folder: Path | None) -> None:
        """Open this world; with none, the last one; and if that is gone, the demo."""
        last = str(self._settings.value(_LAST_WORLD, ""))
        if folder is None and last and (Path(last) / MANIFEST_NAME).exists():
            folder = Path(last)
        if folder:
            self._open(folder)
        else:
            self._open_demo(f"The last world, {last}, is no longer there. " if last else "")

    def new_demo(self) -> None:
        self.after_saving(self._open_demo)

    def new_flat(self) -> None:
        self.after_saving(lambda: self._create(FlatDialog(self._window)))

    def new_from_heightmap(self) -> None:
        self.after_saving(lambda: self._create(HeightmapDialog(self._window, self._session.workers)))

    def open(self) -> None:
        def ask() -> None:
            dialog, folder = _folder_dialog(self._window, "Open", about, self._session.document.folder)
            dialog.ask(lambda: self._open(folder.path(), dialog))

        about = f"A world is a folder with a {MANIFEST_NAME} in it."
        self.after_saving(ask)

    def save(self, then: Callable[[], object] = _nothing) -> None:
        folder = self._session.document.folder
        if folder is None:
            self.save_as(then)
        else:
            self._save(folder, then, unless_changed=True)

    def save_as(self, then: Callable[[], object] = _nothing) -> None:
        def submit(folder: Path) -> None:
            if folder == self._session.document.folder:
                self.save(then)
            else:
                check_vacant(folder)
                self._save(folder, then)

        start = self._session.document.folder or Path.home() / "untitled"
        self._ask_folder("Save", "A world is saved as a folder. Name a new one, or choose an empty one.", start, submit)

    def after_saving(self, then: Callable[[], object]) -> None:
        """Go on, once the designer has said what becomes of unsaved work."""
        if self._session.document.modified:
            choices: dict[str, Callable[[], object]] = {"&Save": partial(self.save, then), "&Discard": then}
            message(self._window, "Unsaved changes", "This world has changes that are not saved.", choices)
        else:
            then()

    def import_layer(self) -> None:
        def submit() -> None:
            recipe, label = dialog.recipe(session.world, session.island.name), f"Import {dialog.layer.currentText()}"
            self._make("Importing", recipe, partial(session.document.edit, label), dialog)

        session, dialog = self._session, ImportDialog(self._window)
        dialog.ask(submit)

    def extract_layer(self) -> None:
        def extract(name: str, path: Path) -> None:
            def done(options: list[str]) -> None:
                if options:
                    needed = naming_fields(" ".join(["", *options])).replace("=", " ")
                    message(self._window, "Extracted", f"Wrote {path}.\nTo import it again, give{needed}")
                else:
                    self._notices.say(f"Wrote {path}.")

            world, island = self._session.world, self._session.island.name
            self._tasks.run(
                "Extracting", lambda _: extract_layer(world, name, path, island=island), done, exclusive=False
            )

        def submit() -> None:
            go = partial(extract, layer.currentText(), file.path())
            if file.path().exists():
                message(self._window, "Extract a layer", f"{file.path()} exists.", {"&Replace it": go})
            else:
                go()

        about = f"The name's ending sets the format: {', '.join(WRITE_SUFFIXES)}."
        dialog = FormDialog(self._window, "Extract a layer", "Extract", about)
        file, layer = PathField(QFileDialog.FileMode.AnyFile, suffixes=WRITE_SUFFIXES), layer_chooser()
        dialog.fields.addRow("File", file)
        dialog.fields.addRow("Layer", layer)
        dialog.ask(submit)

    def _ask_folder(self, verb: str, about: str, start: Path | None, submit: Callable[[Path], None]) -> None:
        dialog, folder = _folder_dialog(self._window, verb, about, start)
        dialog.ask(lambda: submit(folder.path()))

    def _create(self, dialog: FlatDialog | HeightmapDialog) -> None:
        dialog.ask(
            lambda: self._make("Making the island", dialog.recipe(), lambda world: self._show(Document(world)), dialog)
        )

    def _open(self, folder: Path, dialog: FormDialog | None = None) -> None:
        folder, stamps = world_folder(folder).absolute(), list[str | None]()

        def read(warn: Warn, progress: Progress) -> World:
            stamps.append(manifest_stamp(folder))
            return open_world(folder)

        self._make(f"Opening {folder.name}", read, lambda world: self._show(Document(world, folder), stamps[0]), dialog)

    def _check_the_demo(self) -> None:
        if not self._demo_forgotten and any(
            str(demo_folder()) in fault for fault in self._session.scenery.stream.faults
        ):
            self._demo_forgotten = True
            self._session.workers.start(lambda job: forget_demo(), lambda _: None)
            self._notices.say("The demo's cache is damaged. File ▸ New demo archipelago builds it again.")

    def _open_demo(self, preface: str = "") -> None:
        def show(world: World) -> None:
            self._demo_forgotten = False
            self._show(Document(world, disposable=True))
            self._session.workers.start(lambda job: cache_demo(world, job.progress), lambda _: None)
            self._notices.say(preface + "Press Space to play the fire. F1 lists the mouse and keys.")

        self._make("Opening the demo", lambda warn, progress: cached_demo(progress), show)

    def _make(self, title: str, recipe: Recipe, use: Callable[[World], None], dialog: FormDialog | None = None) -> None:
        """If the recipe fails, the dialog that it came from returns."""
        warnings: list[str] = []
        warn: Warn = warnings.append

        def done(world: World) -> None:
            if dialog:
                dialog.deleteLater()
            use(world)
            if warnings:
                self._notices.say(naming_fields("\n".join(warnings)))

        if dialog:
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
            dialog.rejected.connect(dialog.deleteLater)
        self._session.playhead.pause()
        self._tasks.run(
            title,
            lambda progress: recipe(warn=warn, progress=progress),
            done,
            exclusive=True,
            failed=dialog.retry if dialog else None,
        )

    def _show(self, document: Document, stamp: str | None = None) -> None:
        self._session.open(document)
        self._remember(document.folder, stamp)

    def _save(self, folder: Path, then: Callable[[], object], *, unless_changed: bool = False) -> None:
        document, world = self._session.document, self._session.world

        def work(progress: Progress) -> tuple[str | None, list[InputError]] | None:
            if unless_changed and manifest_stamp(folder) not in (self._stamp, None):
                return None
            faults = save_despite_damage(world, folder, progress)
            return manifest_stamp(folder), faults

        def done(saved: tuple[str | None, list[InputError]] | None) -> None:
            if saved is None:
                choices = {
                    "Save &elsewhere…": partial(self.save_as, then),
                    "&Replace it": partial(self._save, folder, then),
                }
                text = f"Something else has changed {folder} since it was opened or saved here."
                message(self._window, "Changed on disk", text, dict(choices))
                return
            stamp, faults = saved
            document.mark_saved(world, folder)
            self._remember(folder, stamp)
            if faults:
                self._session.visit(self._session.island, self._session.camera)  # they may lie in another folder now
                text = f"All else is saved, but {len(faults):,} of the world's files could not be read. {faults[0]}"
                message(self._window, "Saved in part", text, {} if then is _nothing else {"&Go on": then})
            else:
                then()

        document.mark_saving()
        if self._tasks.busy:
            self._notices.say(f"The save will follow when {self._tasks.title.lower()} is done.")
        self._tasks.run("Saving", work, done, exclusive=then is not _nothing)

    def _remember(self, folder: Path | None, stamp: str | None) -> None:
        if folder:
            self._stamp = stamp
            self._settings.setValue(_LAST_WORLD, str(folder))
            self._settings.sync()
