"""Noticing that an artist has saved over a file that a model was imported from, and bringing that in."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.form_dialog import naming_fields, show_message
from pyrelago.editor.features.imports.originals.records import (
    FileStatus,
    Original,
    Originals,
    load_originals,
    store_originals,
)
from pyrelago.editor.features.imports.originals.updates import (
    ArtUpdate,
    NewVersions,
    bring_in,
    changed_by_others,
    changed_statuses,
    read_versions,
)
from pyrelago.streaming.workers import Job
from pyrelago.world.core.errors import InputError
from pyrelago.world.exchange.models import ImportedModel
from pyrelago.world.model.document import Document
from pyrelago.world.model.world import World

_INTERVAL_MS = 1000
_MAX_TOLD = 3
_Statuses = dict[str, FileStatus]
_Reply = tuple[_Statuses, NewVersions, list[str]]


class OriginalsWatcher:
    """Polls the originals on a worker. One that has changed, and then stood for a whole interval, is one undo step.

    What has been dealt with is stored only along with a save, so a version that was discarded comes in again.
    """

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._session = editor.session
        self._document: Document | None = None
        self._originals: Originals = {}
        self._stored_for: tuple[Path | None, object] | None = None
        """The folder and the art for which the originals, as they are now, have been stored."""
        self._seen: _Statuses = {}
        self._tried: _Statuses = {}
        self._is_polling = False
        self.clock = QTimer(editor.window, interval=_INTERVAL_MS)
        self.clock.setObjectName("originals")
        self.clock.timeout.connect(self._poll)
        self.clock.start()
        editor.closing.connect(lambda: self.clock.stop())
        self._session.world_changed.connect(self._follow_document)
        self._follow_document()

    def original_of(self, art_path: str) -> Path | None:
        """Return where a file in the art folder was imported from, if this user imported it."""
        self._follow_document()
        return Path(self._originals[art_path].path) if art_path in self._originals else None

    def remember(self, imported: Iterable[ImportedModel]) -> None:
        """Follow the files of some models that have just come in. The world's own art is followed anyway."""
        document = self._session.own_document
        art = document.world.art
        new = {}
        for name, path in (pair for model in imported for pair in model.originals.items()):
            if name in art and not (document.folder and path == document.folder / "art" / name):
                old = self._originals.get(name)
                record = Original(path=str(path), checksums=old.checksums if old else (art[name].checksum,))
                new[name] = record.with_version(art[name].checksum, None)
        self._note(new)
        if new and document.folder:  # at once, for work that is recovered after a crash
            self._store(load_originals(document.folder) | new, document.base or document.world)

    @property
    def _editor_is_busy(self) -> bool:
        editor = self._editor
        is_in_gesture = editor.input.dragging or QApplication.mouseButtons() != Qt.MouseButton.NoButton
        is_asking = QApplication.activeModalWidget() or QApplication.activePopupWidget()
        return bool(editor.tasks.busy or is_in_gesture or is_asking or self._session.is_previewing)

    def _follow_document(self) -> None:
        document = self._session.own_document
        folder = document.folder
        if document is not self._document:
            self._document = document
            self._originals = load_originals(folder) if folder else {}
            self._stored_for = folder, document.world.art
            self._seen = {}
            self._tried = {}
        elif self._originals and folder and not document.modified and self._stored_for != (folder, document.world.art):
            self._stored_for = folder, document.world.art
            self._store(self._originals, document.world)

    def _store(self, originals: Originals, saved: World) -> None:
        assert self._document
        assert self._document.folder
        try:
            store_originals(self._document.folder, originals, saved.art)
        except InputError as error:
            self._editor.notify(f"The models' originals will not be followed after this world is closed. {error}")

    def _note(self, changed: Originals) -> None:
        if changed:
            self._originals = self._originals | changed
            self._stored_for = None
            self._follow_document()

    def _note_versions(self, versions: NewVersions) -> None:
        records = {}
        for name, (path, file, status) in versions.items():
            old = self._originals.get(name) or Original(path=str(path), checksums=(file.checksum,))
            records[name] = old.with_version(file.checksum, status)
        self._note(records)

    def _poll(self) -> None:
        if self._originals and not (self._is_polling or self._editor_is_busy):
            self._is_polling = True
            work = partial(_look, self._session.world, self._originals, self._seen, self._tried)
            self._session.workers.start(work, partial(self._on_reply, self._originals), ended=self._end_poll)

    def _end_poll(self) -> None:
        self._is_polling = False

    def _on_reply(self, originals: Originals, reply: _Reply) -> None:
        if originals is not self._originals:
            return
        self._seen, versions, problems = reply
        if self._editor_is_busy or not (versions or problems):
            return
        self._tried = self._seen
        world = self._session.world
        known = {
            name: version
            for name, version in versions.items()
            if name not in world.art
            or version.file.checksum in (world.art[name].checksum, originals[name].checksums[-1])
        }
        self._note_versions(known)
        new = {name: version for name, version in versions.items() if name not in known}
        foreign = changed_by_others(world, self._originals, new) if new else set()
        own = {name: version for name, version in new.items() if name not in foreign}
        if problems:
            self._editor.notify("\n".join(problems[:_MAX_TOLD]))
        if foreign:
            self._ask({name: new[name] for name in sorted(foreign)}, own)
        else:
            self._bring_in(own)

    def _ask(self, foreign: NewVersions, own: NewVersions) -> None:
        def keep() -> None:
            self._note(
                {name: self._originals[name].model_copy(update={"status": foreign[name].status}) for name in foreign}
            )
            self._bring_in(own)

        text = (
            f"{_listed(foreign)} changed in {next(iter(foreign.values())).path.parent}.\n\n"
            "The world has another version, which did not come from there. It may be a teammate's newer one."
        )
        choices: dict[str, Callable[[], object]] = {"&Replace the world's": lambda: self._bring_in(foreign | own)}
        show_message(self._editor.window, "Two versions", text, choices, keep, "&Keep the world's")

    def _bring_in(self, versions: NewVersions, *, exclusive: bool = False) -> None:
        """Editing goes on meanwhile. Only if that has changed the world is the work done again, while editing waits."""
        if not versions:
            return
        editor = self._editor
        document = self._session.document
        world = document.world

        def done(update: ArtUpdate) -> None:
            if document is not self._session.document or editor.input.dragging or editor.tasks.exclusive:
                self._tried = {}
            elif not document.is_current(world) and update.brought:
                self._bring_in(versions, exclusive=True)
            else:
                self._finish(document, update)

        work = partial(bring_in, world, versions, self._originals)
        editor.tasks.run("Updating the art", work, done, exclusive=exclusive)

    def _finish(self, document: Document, update: ArtUpdate) -> None:
        lines = [*update.problems, *dict.fromkeys(update.warnings)][:_MAX_TOLD]
        if update.brought:
            document.edit(f"Update {_listed(update.brought):.60}", update.world)
            self._note_versions(update.brought)
            lines.insert(0, f"Brought in the new {_listed(update.brought)}. Undo takes that back.")
        self._editor.notify(naming_fields("\n".join(lines)))


def _listed(versions: NewVersions) -> str:
    names = [version.path.name for version in versions.values()]
    rest = len(names) - _MAX_TOLD
    return ", ".join(names[:_MAX_TOLD]) + (f" and {rest:,} more" if rest > 0 else "")


def _look(world: World, originals: Originals, seen: _Statuses, tried: _Statuses, job: Job[_Reply]) -> None:
    """Send the changed originals' statuses. Read them too, if they are as last seen and have not all been tried."""
    statuses = changed_statuses(world, originals)
    is_due = statuses == seen and not statuses.items() <= tried.items()
    job.send((statuses, *(read_versions(originals, statuses, job.progress) if is_due else ({}, []))))
