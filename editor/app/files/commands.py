"""Making, opening, recovering and saving worlds. Each command asks what it must, and hands the work to a task."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Protocol

from psygnal import Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from pyrelago.editor.app.dialogs.new_island import FlatDialog, GeneratedDialog, HeightmapDialog, IslandDialog
from pyrelago.editor.app.dialogs.world_tasks import WorldTasks
from pyrelago.editor.app.files.demo_cache import cache_demo, cached_demo, clear_demo_cache, demo_folder
from pyrelago.editor.app.session.autosave.recovery import AutosaveSlot, UnsavedWork
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.form_dialog import FormDialog, PathField, show_message
from pyrelago.editor.app.widgets.notices import Notices
from pyrelago.editor.app.widgets.settings import note_recent, recent_worlds
from pyrelago.editor.app.widgets.tasks import TaskQueue
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.core.progress import Progress
from pyrelago.world.core.record import unused_name
from pyrelago.world.edits.islands import add_island, random_island_id
from pyrelago.world.edits.line_pieces import with_exact_ground
from pyrelago.world.exchange.opening import open_world
from pyrelago.world.model.document import Document
from pyrelago.world.model.world import World
from pyrelago.world.storage.files.layout import WORLD_FILE, world_folder
from pyrelago.world.storage.files.text_file import MergeNeededError
from pyrelago.world.storage.folder.locks import EditorLock, WorldInUseError, lock_for_command, lock_for_editor
from pyrelago.world.storage.save import (
    ChangedOnDiskError,
    check_folder_empty,
    save_despite_damage,
    unload_saved_regions,
)

_FOLDER = QFileDialog.FileMode.Directory


def _nothing() -> None:
    """Do nothing. This is the `then` of a plain save."""


def _folder_dialog(window: QWidget, verb: str, about: str, start: Path | None) -> tuple[FormDialog, PathField]:
    dialog = FormDialog(window, verb, verb, about)
    folder = PathField(_FOLDER, start)
    dialog.fields.addRow("Folder", folder)
    return dialog, folder


class Merger(Protocol):
    """A feature that settles merges."""

    def start(self, folder: Path, *, with_unsaved: bool) -> None:
        """Settle whatever a merge has left in a folder, add any unsaved work if that is asked for, and open it."""


class FileCommands:
    """Makes, opens, recovers and saves worlds, and adds new islands to the open one."""

    island_added = Signal()

    def __init__(
        self, window: QWidget, session: Session, tasks: TaskQueue, notices: Notices, world_tasks: WorldTasks
    ) -> None:
        self._window = window
        self._session = session
        self._tasks = tasks
        self._notices = notices
        self._world_tasks = world_tasks
        self.merger: Merger | None = None
        """Without one, a folder that needs merging is refused."""
        self._claims: dict[Path, EditorLock | None] = {}
        self._demo_cache_cleared = False
        session.world_changed.connect(self._check_demo_cache)

    def start(self, folder: Path | None) -> None:
        """Open this world; with none, the last one; and if that is gone, the demo."""
        last = next(iter(recent_worlds()), None)
        if folder is None and last and (last / WORLD_FILE).exists():
            folder = last
        if folder:
            self._open(folder)
        else:
            self._open_demo(f"The last world, {last}, is no longer there." if last else "")

    def new_demo(self) -> None:
        """Open the demo archipelago, after asking about unsaved work."""
        self.after_saving(self._open_demo)

    def new_flat(self) -> None:
        """Start a world with a flat island, after asking about unsaved work."""
        self.after_saving(lambda: self._create(FlatDialog(self._window, "New flat island")))

    def new_generated(self) -> None:
        """Start a world with a generated island, after asking about unsaved work."""
        self.after_saving(lambda: self._create(GeneratedDialog(self._window, "New generated island")))

    def new_from_heightmap(self, file: Path | None = None) -> None:
        """Start a world from a heightmap, after asking about unsaved work."""
        self.after_saving(
            lambda: self._create(HeightmapDialog(self._window, "New from heightmap", self._session.workers, file))
        )

    def add_island(self, dialog: IslandDialog) -> None:
        """Ask with a dialog what to make an island from, add it to the world, and go there."""

        def submit() -> None:
            make = dialog.world_builder()
            wanted_name = dialog.island_name

            def build(world: World, warn: Warn, progress: Progress) -> World:
                name = unused_name(wanted_name, (island.name for island in world.islands))
                source = make(warn=warn, progress=progress)
                return add_island(world, source, name=name, id=random_island_id(name), progress=progress)

            self._world_tasks.edit("Add island", build, dialog, go_there)

        def go_there(before: World) -> None:
            self._session.go_to(self._session.world.islands[-1].id)
            self.island_added.emit()

        dialog.ask(submit)

    def add_island_from_heightmap(self, file: Path | None = None) -> None:
        """Add an island from a heightmap, after asking how to read it."""
        self.add_island(HeightmapDialog(self._window, "Add an island from a heightmap", self._session.workers, file))

    def open(self, given: Path | None = None) -> None:
        """Open the world in a folder, or with none given, ask for one."""

        def ask() -> None:
            dialog, folder = _folder_dialog(self._window, "Open", about, self._session.document.folder)
            dialog.ask(lambda: self._open(folder.path(), dialog))

        about = f"A world is a folder with a {WORLD_FILE} in it."
        self.after_saving(partial(self._open, given) if given else ask)

    def reload(self) -> None:
        """Give up any changes for what the folder holds now."""
        if folder := self._session.document.folder:
            self._open(folder, again=True)

    def show_opened(self, world: World, folder: Path, *, again: bool = False) -> None:
        """Edit a world that has just been read from a folder. With `again`, it is another version of the open one."""
        if self._try_claim(folder):
            document = Document(world, folder, stamp=world.provenance.stamp(folder))
            if again:
                self._session.reopen(document)
            else:
                self._switch_to(document)
        else:
            text = f"{folder} is open in another Pyrelago window. Two editors would save over each other's work."
            open_copy = partial(self._switch_to, Document(world, disposable=True))
            show_message(self._window, "Already open", text, {"Open a &copy": open_copy})

    def merge_choice(self) -> dict[str, Callable[[], object]]:
        """Return a message's choice that merges the unsaved work with its folder, or none if nothing can."""
        folder = self._session.document.folder
        return {"&Merge": partial(self.merger.start, folder, with_unsaved=True)} if self.merger and folder else {}

    def recover(self, work: UnsavedWork) -> None:
        """Open autosaved work. It belongs to its old folder again, unless another editor has that open."""

        def show(world: World) -> None:
            slot = work.take()
            folder = work.origin.folder
            document = Document(world, folder if folder and self._try_claim(folder) else None, stamp=work.origin.stamp)
            document.base = None
            document.mark_saving()
            self._switch_to(document, slot)
            self._notices.post("Your work is back. It is not saved yet.")

        self.after_saving(
            lambda: self._world_tasks.make("Recovering", lambda warn, progress: open_world(work.folder), show)
        )

    def release(self, but: Path | None = None) -> None:
        """Let other editors have every folder that this one has claimed."""
        for folder in self._claims.keys() - {but and but.resolve()}:
            if lock := self._claims.pop(folder):
                lock.release()

    def save(self, then: Callable[[], object] = _nothing) -> None:
        """Save the world to its folder, asking for one if it has none, and then call `then`."""
        folder = self._session.document.folder
        if self._tasks.busy:
            self._queue_save(partial(self.save, then), then)
        elif folder is None:
            self.save_as(then)
        else:
            self._save(folder, then)

    def save_as(self, then: Callable[[], object] = _nothing) -> None:
        """Ask for a folder, save the world there, and then call `then`."""

        def submit(folder: Path) -> None:
            if folder == self._session.document.folder:
                self.save(then)
            else:
                check_folder_empty(folder)
                self._save(folder, then)

        current = self._session.document.folder
        start = Path(f"{current.resolve()}-copy") if current else Path.home() / "untitled"
        self._ask_folder("Save", "A world is saved as a folder. Name a new one, or choose an empty one.", start, submit)

    def after_saving(self, then: Callable[[], object]) -> None:
        """Call `then`, once the designer has saved or discarded any unsaved work."""
        if self._session.own_document.modified:
            self._session.end_preview()
            choices: dict[str, Callable[[], object]] = {"&Save": partial(self.save, then), "&Discard": then}
            show_message(self._window, "Unsaved changes", "This world has changes that are not saved.", choices)
        else:
            then()

    def _ask_folder(self, verb: str, about: str, start: Path | None, submit: Callable[[Path], None]) -> None:
        dialog, folder = _folder_dialog(self._window, verb, about, start)
        dialog.ask(lambda: submit(folder.path()))

    def _create(self, dialog: IslandDialog) -> None:
        dialog.ask(
            lambda: self._world_tasks.make(
                "Making the island", dialog.world_builder(), lambda world: self._switch_to(Document(world)), dialog
            )
        )

    def _open(self, folder: Path, dialog: FormDialog | None = None, *, again: bool = False) -> None:
        folder = world_folder(folder).absolute()

        def read(warn: Warn, progress: Progress) -> World | None:
            with suppress(*[MergeNeededError] if self.merger else []):
                return open_world(folder)
            return None

        def show(world: World | None) -> None:
            if world:
                self.show_opened(world, folder, again=again)
            elif self.merger:
                self.merger.start(folder, with_unsaved=False)

        self._world_tasks.make(f"Opening {folder.name}", read, show, dialog)

    def _claim(self, folder: Path) -> None:
        """Lock a folder for this editor, or raise `WorldInUseError`.

        If no lock can be made, work can still be saved, since a save has a lock of its own.
        """
        if folder.resolve() in self._claims:
            return
        try:
            self._claims[folder.resolve()] = lock_for_editor(folder)
        except WorldInUseError:
            raise
        except InputError as error:
            self._claims[folder.resolve()] = None
            self._notices.post(f"Pyrelago cannot tell whether another window has this world open. {error}")

    def _try_claim(self, folder: Path) -> bool:
        with suppress(WorldInUseError):
            self._claim(folder)
        return folder.resolve() in self._claims

    def _check_demo_cache(self) -> None:
        if self._demo_cache_cleared:
            return
        if any(str(demo_folder()) in error for error in self._session.scenery.stream.errors):
            self._demo_cache_cleared = True
            self._session.workers.start(lambda job: clear_demo_cache(), lambda _: None)
            self._notices.post("The demo's cache is damaged. File ▸ New demo archipelago builds it again.")

    def _open_demo(self, preface: str = "") -> None:
        def show(world: World) -> None:
            self._demo_cache_cleared = False
            self._switch_to(Document(world, disposable=True))
            self._session.workers.start(lambda job: cache_demo(world, job.progress), lambda _: None)
            self._notices.post(preface)

        self._world_tasks.make("Opening the demo", lambda warn, progress: cached_demo(progress), show)

    def _switch_to(self, document: Document, recovered_from: AutosaveSlot | None = None) -> None:
        folder = document.folder
        document.world.provenance.home = (
            folder and folder.resolve()
        )  # it may have been read from a cache or an autosave
        self._session.open(document, recovered_from)
        self.release(but=document.folder)
        if document.folder:
            note_recent(document.folder)

    def _queue_save(self, save: Callable[[], None], then: Callable[[], object]) -> None:
        """Save after the running task. What is saved, and where, is settled only then."""
        self._notices.post(f"The save will follow when {self._tasks.title.lower()} is done.")
        self._tasks.enqueue(save, exclusive=then is not _nothing)

    def _refuse_save(self, folder: Path, then: Callable[[], object], error: InputError) -> None:
        choices: dict[str, Callable[[], object]] = {"Save mine &elsewhere…": partial(self.save_as, then)}
        if folder == self._session.document.folder:
            choices = self.merge_choice() | choices | {"&Reload, and discard mine": self.reload}
        if isinstance(error, ChangedOnDiskError):
            choices["&Overwrite theirs"] = partial(self._save, folder, then, overwrite=True)
        text = f"Something else has changed {folder} since it was opened or saved here. Saving would lose that change."
        show_message(self._window, "Changed on disk", f"Not saved. {text}", choices)

    def _save(self, folder: Path, then: Callable[[], object], *, overwrite: bool = False) -> None:
        if self._tasks.busy:
            self._queue_save(partial(self._save, folder, then, overwrite=overwrite), then)
            return
        document = self._session.document
        world = self._session.world
        self._claim(folder)
        refusals = (ChangedOnDiskError, MergeNeededError) if self.merger else (ChangedOnDiskError,)

        def may_replace(_: Path, stamp: str) -> bool:
            return overwrite or (folder == document.folder and stamp == document.stamp)

        def work(progress: Progress) -> tuple[str | None, list[InputError]] | InputError:
            exact = world
            with suppress(InputError):  # a faulty modifier must not stop a save
                exact = with_exact_ground(world, progress)
            with lock_for_command(folder):
                try:
                    errors = save_despite_damage(exact, folder, progress, may_replace)
                except refusals as error:
                    return error
                stamp = world.provenance.stamp(folder)
                if folder == document.folder:
                    document.stamp = stamp  # now, since after a late cancel `done` is never called
                unload_saved_regions(world, folder)
                return stamp, errors

        def done(saved: tuple[str | None, list[InputError]] | InputError) -> None:
            if isinstance(saved, InputError):
                self._refuse_save(folder, then, saved)
                return
            stamp, errors = saved
            self.release(but=folder)
            document.mark_saved(world, folder, stamp)
            self._session.autosave.check()
            note_recent(folder)
            if errors:
                # The unreadable files may lie in another folder now, so the island is loaded again.
                self._session.travel_to(self._session.island, self._session.camera)
                text = f"All else is saved, but {len(errors):,} of the world's files could not be read. {errors[0]}"
                show_message(self._window, "Saved in part", text, {} if then is _nothing else {"&Go on": then})
            else:
                then()

        document.mark_saving()
        self._tasks.run("Saving", work, done, exclusive=then is not _nothing)
