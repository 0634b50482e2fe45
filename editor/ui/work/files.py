"""Making, opening, recovering and saving worlds. Each command asks what it must, and hands the work to a task."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from pyrelago.editor.session.keeping.demo_cache import cache_demo, cached_demo, demo_folder, forget_demo
from pyrelago.editor.session.keeping.recovery import LeftWork, Slot
from pyrelago.editor.session.session import Session
from pyrelago.editor.ui.centre.notices import Notices
from pyrelago.editor.ui.dialogs.islands import FlatDialog, GeneratedDialog, HeightmapDialog, IslandDialog
from pyrelago.editor.ui.dialogs.parts import FormDialog, PathField, message
from pyrelago.editor.ui.settings import note_recent, recent_worlds
from pyrelago.editor.ui.work.making import Maker
from pyrelago.editor.ui.work.tasks import Tasks
from pyrelago.world.document import Document
from pyrelago.world.errors import InputError
from pyrelago.world.model import World
from pyrelago.world.progress import Progress
from pyrelago.world.storage.load import open_world
from pyrelago.world.storage.locks import InUseError, Lock, claim, sole_changer
from pyrelago.world.storage.manifest import MANIFEST_NAME, world_folder
from pyrelago.world.storage.save import ChangedOnDiskError, check_vacant, save_despite_damage, unload

_FOLDER = QFileDialog.FileMode.Directory


def _nothing() -> None:
    """What follows a plain save."""


def _folder_dialog(window: QWidget, verb: str, about: str, start: Path | None) -> tuple[FormDialog, PathField]:
    dialog, folder = FormDialog(window, verb, verb, about), PathField(_FOLDER, start)
    dialog.fields.addRow("Folder", folder)
    return dialog, folder


class FileCommands:
    def __init__(self, window: QWidget, session: Session, tasks: Tasks, notices: Notices, maker: Maker) -> None:
        self._window, self._session, self._tasks, self._notices, self._maker = window, session, tasks, notices, maker
        self._claims: dict[Path, Lock | None] = {}
        self._demo_forgotten = False
        session.world_changed.connect(self._check_the_demo)

    def start(self, folder: Path | None) -> None:
        """Open this world; with none, the last one; and if that is gone, the demo."""
        last = next(iter(recent_worlds()), None)
        if folder is None and last and (last / MANIFEST_NAME).exists():
            folder = last
        if folder:
            self._open(folder)
        else:
            self._open_demo(f"The last world, {last}, is no longer there." if last else "")

    def new_demo(self) -> None:
        self.after_saving(self._open_demo)

    def new_flat(self) -> None:
        self.after_saving(lambda: self._create(FlatDialog(self._window, "New flat island")))

    def new_generated(self) -> None:
        self.after_saving(lambda: self._create(GeneratedDialog(self._window, "New generated island")))

    def new_from_heightmap(self, file: Path | None = None) -> None:
        self.after_saving(
            lambda: self._create(HeightmapDialog(self._window, "New from heightmap", self._session.workers, file))
        )

    def open(self, given: Path | None = None) -> None:
        def ask() -> None:
            dialog, folder = _folder_dialog(self._window, "Open", about, self._session.document.folder)
            dialog.ask(lambda: self._open(folder.path(), dialog))

        about = f"A world is a folder with a {MANIFEST_NAME} in it."
        self.after_saving(partial(self._open, given) if given else ask)

    def reload(self) -> None:
        """Give up any changes for what the folder holds now."""
        if folder := self._session.document.folder:
            self._open(folder, again=True)

    def recover(self, work: LeftWork) -> None:
        """It belongs to its old folder again, unless another editor has that open."""

        def show(world: World) -> None:
            slot, folder = work.take(), work.origin.folder
            document = Document(world, folder if folder and self._try_claim(folder) else None, stamp=work.origin.stamp)
            document.mark_saving()
            self._show(document, slot)
            self._notices.say("Your work is back. It is not saved yet.")

        self.after_saving(lambda: self._maker.make("Recovering", lambda warn, progress: open_world(work.folder), show))

    def release(self, but: Path | None = None) -> None:
        """Let other editors have every folder that this one has claimed."""
        for folder in self._claims.keys() - {but and but.resolve()}:
            if lock := self._claims.pop(folder):
                lock.release()

    def save(self, then: Callable[[], object] = _nothing) -> None:
        folder = self._session.document.folder
        if self._tasks.busy:
            self._later(partial(self.save, then), then)
        elif folder is None:
            self.save_as(then)
        else:
            self._save(folder, then)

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

    def _ask_folder(self, verb: str, about: str, start: Path | None, submit: Callable[[Path], None]) -> None:
        dialog, folder = _folder_dialog(self._window, verb, about, start)
        dialog.ask(lambda: submit(folder.path()))

    def _create(self, dialog: IslandDialog) -> None:
        dialog.ask(
            lambda: self._maker.make(
                "Making the island", dialog.recipe(), lambda world: self._show(Document(world)), dialog
            )
        )

    def _open(self, folder: Path, dialog: FormDialog | None = None, *, again: bool = False) -> None:
        folder = world_folder(folder).absolute()

        def show(world: World) -> None:
            if self._try_claim(folder):
                (self._session.reopen if again else self._show)(
                    Document(world, folder, stamp=world.provenance.stamp(folder))
                )
            else:
                text = f"{folder} is open in another Pyrelago window. Two editors would save over each other's work."
                message(
                    self._window,
                    "Already open",
                    text,
                    {"Open a &copy": lambda: self._show(Document(world, disposable=True))},
                )

        self._maker.make(f"Opening {folder.name}", lambda warn, progress: open_world(folder), show, dialog)

    def _claim(self, folder: Path) -> None:
        """Raises `InUseError`. With no lock work can still be saved, since a save has a lock and a check of its own."""
        if folder.resolve() in self._claims:
            return
        try:
            self._claims[folder.resolve()] = claim(folder)
        except InUseError:
            raise
        except InputError as error:
            self._claims[folder.resolve()] = None
            self._notices.say(f"Pyrelago cannot tell whether another window has this world open. {error}")

    def _try_claim(self, folder: Path) -> bool:
        with suppress(InUseError):
            self._claim(folder)
        return folder.resolve() in self._claims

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
            self._notices.say(preface)

        self._maker.make("Opening the demo", lambda warn, progress: cached_demo(progress), show)

    def _show(self, document: Document, recovered_from: Slot | None = None) -> None:
        self._session.open(document, recovered_from)
        self.release(but=document.folder)
        if document.folder:
            note_recent(document.folder)

    def _later(self, save: Callable[[], None], then: Callable[[], object]) -> None:
        """What is saved, and where, is settled only when its turn comes."""
        self._notices.say(f"The save will follow when {self._tasks.title.lower()} is done.")
        self._tasks.line_up(save, exclusive=then is not _nothing)

    def _refuse_save(self, folder: Path, then: Callable[[], object]) -> None:
        choices: dict[str, Callable[[], object]] = {"Save mine &elsewhere…": partial(self.save_as, then)}
        if folder == self._session.document.folder:
            choices["&Reload, and discard mine"] = self.reload
        choices["&Overwrite theirs"] = partial(self._save, folder, then, overwrite=True)
        text = f"Something else has changed {folder} since it was opened or saved here. Saving would lose that change."
        message(self._window, "Changed on disk", f"Not saved. {text}", choices)

    def _save(self, folder: Path, then: Callable[[], object], *, overwrite: bool = False) -> None:
        if self._tasks.busy:
            self._later(partial(self._save, folder, then, overwrite=overwrite), then)
            return
        document, world = self._session.document, self._session.world
        self._claim(folder)

        def may_replace(_: Path, stamp: str) -> bool:
            return overwrite or (folder == document.folder and stamp == document.stamp)

        def work(progress: Progress) -> tuple[str | None, list[InputError]] | None:
            with sole_changer(folder):
                try:
                    faults = save_despite_damage(world, folder, progress, may_replace)
                except ChangedOnDiskError:
                    return None
                stamp = world.provenance.stamp(folder)
                if folder == document.folder:
                    document.stamp = stamp  # now, since after a late cancel `done` is never called
                unload(world, folder)
                return stamp, faults

        def done(saved: tuple[str | None, list[InputError]] | None) -> None:
            if saved is None:
                self._refuse_save(folder, then)
                return
            stamp, faults = saved
            self.release(but=folder)
            document.mark_saved(world, folder, stamp)
            self._session.autosave.check()
            note_recent(folder)
            if faults:
                self._session.visit(self._session.island, self._session.camera)  # they may lie in another folder now
                text = f"All else is saved, but {len(faults):,} of the world's files could not be read. {faults[0]}"
                message(self._window, "Saved in part", text, {} if then is _nothing else {"&Go on": then})
            else:
                then()

        document.mark_saving()
        self._tasks.run("Saving", work, done, exclusive=then is not _nothing)
