"""Keeping a copy of unsaved work up to date, on a worker."""

from psygnal import Signal

from pyrelago.editor.app.session.autosave.recovery import AutosaveOrigin, AutosaveSlot
from pyrelago.streaming.workers import Job, WorkerPool
from pyrelago.world.core.errors import InputError
from pyrelago.world.model.document import Document
from pyrelago.world.model.world import World

INTERVAL_S = 5.0
"""How often the window calls `Autosave.check`."""


class Autosave:
    """Keeps a recoverable copy of a document while it has unsaved changes."""

    changed = Signal()
    """It has begun to fail, or works again."""

    def __init__(self, workers: WorkerPool, document: Document) -> None:
        self._workers = workers
        self._document = document
        self._slot: AutosaveSlot | None = None
        self._job: Job[list[InputError]] | None = None
        self._retired: list[AutosaveSlot] = []
        self.kept: World | None = None
        """The world that the copy holds."""
        self._origin: AutosaveOrigin | None = None
        self.error = ""
        """Why there is no copy, or "" while autosave works."""
        self.gap = ""
        """A message about the files that the copy lacks, or "" if it is whole."""

    def watch(self, document: Document, recovered_from: AutosaveSlot | None = None) -> None:
        """Switch to another document, and delete the last one's copy, whose work is saved or given up by now."""
        if self._job:
            self._job.cancel()
        if self._slot:
            self._retired.append(self._slot)
        self._document = document
        self._slot = recovered_from
        self.kept = document.world if recovered_from else None
        self._set_status("")
        self.check()

    def check(self) -> None:
        """Bring the copy up to date on a worker, or clear it if nothing is unsaved."""
        document = self._document
        world = self._document.world
        if self._job:
            return
        while self._retired:
            old = self._retired.pop()
            old.clear()
            self._workers.start(lambda job, old=old: old.delete(), lambda _: None)  # type: ignore[misc]
        origin = AutosaveOrigin(folder=document.folder, stamp=document.stamp)
        if document.modified and (world is not self.kept or origin != self._origin):
            self._start_copy(world, origin)
        elif self._slot and not document.modified:
            self._slot.clear()
            self.kept = None
            self._set_status("")

    def close(self) -> None:
        """Delete the copies. Call it once the workers have stopped, and the work is saved or given up."""
        for slot in filter(None, (*self._retired, self._slot)):
            slot.delete()
        self._retired = []
        self._slot = None

    def _start_copy(self, world: World, origin: AutosaveOrigin) -> None:
        def work(job: Job[list[InputError]]) -> None:
            job.send(slot.keep(world, origin, job.progress))

        def done(missing: list[InputError]) -> None:
            self.kept = world
            self._origin = origin
            gap = f"The autosave lacks {len(missing):,} of the world's files. {missing[0]}" if missing else ""
            self._set_status("", gap)

        def ended() -> None:
            self._job = None
            if self._retired or not self._document.modified or self._document.folder != origin.folder:
                self.check()

        try:
            slot = self._slot = self._slot or AutosaveSlot.new()
        except InputError as error:
            self._fail(error)
        else:
            self._job = self._workers.start(work, done, failed=self._fail, ended=ended)

    def _fail(self, error: Exception) -> None:
        self._set_status(f"Autosave is not working, so save often. {error}")

    def _set_status(self, error: str, gap: str = "") -> None:
        if (error, gap) != (self.error, self.gap):
            self.error = error
            self.gap = gap
            self.changed.emit()
