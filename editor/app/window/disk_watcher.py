"""Noticing that something else, such as a git pull, has changed the open world's folder."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.slow_edits import with_ground
from pyrelago.editor.app.widgets.form_dialog import naming_fields, show_message
from pyrelago.streaming.workers import Job
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress
from pyrelago.world.exchange.art_swap import ArtSwap
from pyrelago.world.exchange.opening import open_world
from pyrelago.world.io.git import Repository
from pyrelago.world.model.document import Document
from pyrelago.world.model.world import World
from pyrelago.world.storage.cache import refresh_overviews
from pyrelago.world.storage.files.text_file import MergeNeededError
from pyrelago.world.storage.folder.scan import folder_signature
from pyrelago.world.storage.load import check_merge_finished, read_stamp

_INTERVAL_MS = 1000
_HOW_TO_MERGE = "File ▸ Merge with the folder"
_MAX_TOLD = 3
_OnDisk = Document | ArtSwap | InputError | None
"""Another world, or only other art, or why that art cannot be used, or None for no change."""


class DiskWatcher:
    """Reloads the world, or asks what to do, when its folder is changed from outside.

    It polls, since the system's watchers lose a file that is replaced, and miss changes on a network drive.
    """

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._session = editor.session
        self._seen = self._handled = object()
        self._is_polling = False
        self._notice: tuple[Document | None, str | None, str] = None, None, ""
        """A message, with the document and the stamp that it holds for."""
        self.clock = QTimer(editor.window, interval=_INTERVAL_MS)
        self.clock.timeout.connect(self._poll)
        self.clock.start()
        editor.notices.add_source(20, lambda: self.notice)

    @property
    def notice(self) -> str:
        """Why the open world is not the folder's, if something else has changed that."""
        document, stamp, message = self._notice
        return message if document is self._session.document and document.stamp == stamp else ""

    @property
    def _editor_is_busy(self) -> bool:
        return self._editor.tasks.busy or self._editor.input.dragging or QApplication.activeModalWidget() is not None

    def _poll(self) -> None:
        document = self._session.document
        folder = document.folder
        if folder and not (self._editor_is_busy or self._is_polling):
            self._is_polling = True
            self._session.workers.start(
                lambda job: job.send((id(document), folder, folder_signature(folder), _merge_state(folder))),
                partial(self._on_signature, document),
                ended=self._end_poll,
            )

    def _end_poll(self) -> None:
        self._is_polling = False

    def _on_signature(self, document: Document, now: object) -> None:
        """A change is read once it has stood for a whole interval, since a pull writes many files."""
        before = self._seen
        self._seen = now
        if document.folder and now == before != self._handled:
            self._handled = now
            known_stamp = document.stamp
            work = partial(_reread, document.folder, known_stamp, document.base, document.worlds)
            self._session.workers.start(
                work, partial(self._on_reread, document, known_stamp), failed=partial(self._fail, document)
            )

    def _on_reread(self, document: Document, known_stamp: str | None, on_disk: _OnDisk) -> None:
        editor = self._editor
        self._set_notice(document, "")
        if document is not self._session.document or on_disk is None:
            return
        if self._editor_is_busy or document.stamp != known_stamp:
            self._handled = object()
        elif isinstance(on_disk, InputError):
            self._set_notice(document, f"The world's art was changed outside, and is shown as it was. {on_disk}")
        elif isinstance(on_disk, ArtSwap):
            self._swap_art(document, on_disk)
        elif not document.modified:
            self._session.reopen(on_disk)
            editor.notices.post("The world's files were changed outside, and have been loaded again.")
        else:
            remedy = f" {_HOW_TO_MERGE} keeps both." if editor.files.merger else ""
            self._set_notice(document, f"The world's folder has changes that are not in this window.{remedy}")
            self._ask(f"Something else has changed {document.folder}")

    def _swap_art(self, document: Document, swap: ArtSwap) -> None:
        """Nothing is asked, and the undo history stays, since new art takes nothing from the designer's work."""
        if swap.clashes_with(document.world):
            self._handled = object()
            return
        document.follow_folder(swap.apply, swap.stamp)
        if paths := swap.used_in(document.world):
            rest = f" and {len(paths) - _MAX_TOLD:,} more" * (len(paths) > _MAX_TOLD)
            told = f"{', '.join(f'art/{path}' for path in paths[:_MAX_TOLD])}{rest}"
            warnings = list(dict.fromkeys(swap.warnings))[:_MAX_TOLD]
            self._editor.notices.post(naming_fields("\n".join([f"Loaded the new {told}.", *warnings])))

    def _ask(self, cause: str) -> None:
        files = self._editor.files
        choices: dict[str, Callable[[], object]] = {
            **files.merge_choice(),
            "Save mine &elsewhere…": files.save_as,
            "&Reload, and discard mine": files.reload,
        }
        text = f"{cause}, and you have changes here that are not saved."
        show_message(self._editor.window, "Changed on disk", text, choices, dismissal="Decide &later")

    def _fail(self, document: Document, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        merger = self._editor.files.merger
        if not (isinstance(error, MergeNeededError) and merger and document.folder):
            cause = f"cannot be opened now. {error}" if document.folder and document.folder.exists() else "is gone."
            remedy = "Save as keeps what is open here."
            self._set_notice(document, f"The world's folder was changed outside, and {cause} {remedy}")
            return
        self._set_notice(document, f"The world's folder has a merge to settle. Choose {_HOW_TO_MERGE}.")
        if self._editor_is_busy or document is not self._session.document:
            self._handled = object()
        elif document.modified:
            self._ask(f"A merge in {document.folder} needs settling")
        else:
            merger.start(document.folder, with_unsaved=False)

    def _set_notice(self, document: Document, message: str) -> None:
        self._notice = document, document.stamp, message
        self._editor.notices.refresh()


def _merge_state(folder: Path) -> int | None:
    """Return when git's index was written, if git is in a merge. It may stop without changing any of the files."""
    with suppress(InputError, OSError):
        repository = Repository.containing(folder)
        if repository and (repository.is_mid_operation() or repository.read_note("AUTO_MERGE")):
            return _index_path(repository.folder, repository.top).stat().st_mtime_ns
    return None


@cache
def _index_path(folder: Path, top: Path) -> Path:
    return Repository(folder, top).git_path("index")


def _reread(folder: Path, known_stamp: str | None, base: World | None, worlds: list[World], job: Job[_OnDisk]) -> None:
    """Send what has changed in a folder since it held a document's `base`. Then write what its cache lacks."""
    check_merge_finished(folder.resolve(), folder)
    if read_stamp(folder) == known_stamp:
        job.send(None)
    elif base and (art := _new_art(folder, known_stamp, base, worlds, job.progress)):
        job.send(art)
    else:
        world = with_ground(open_world(folder), job.progress)
        job.send(Document(world, folder, stamp=world.provenance.stamp(folder)))
    refresh_overviews(folder, job.progress)


def _new_art(
    folder: Path, known_stamp: str | None, base: World, worlds: list[World], progress: Progress
) -> ArtSwap | InputError | None:
    """Return a swap that has done its long work for a document's worlds, or why the new art cannot be used.

    Return None if more than art has changed, or if the new art does not go with the work or with its history.
    """
    swap = ArtSwap.find(base, known_stamp, folder)
    if swap is None or swap.clashes_with(worlds[0]):
        return None
    try:
        swap.check_images(worlds[0], progress)
        swap.apply(worlds[0], progress)
    except InputError as error:
        return error
    with suppress(InputError):
        for world in worlds:
            swap.apply(world, progress)
        return swap
    return None
