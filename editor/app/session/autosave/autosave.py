"""Keeping a copy of unsaved work up to date, on a worker."""

from psygnal import Signal

from pyrelago.editor.app.session.autosave.recovery import AutosaveOrigin, AutosaveSlot
from pyrelago.streaming.workers import Job, WorkerPool
from pyrelago.world.core.errors import InputError
from pyrelago.world.model.document import Document
from pyrelago.world.model.world import World

INTERVAL_S = 5.0
"""Whoever keeps the time calls `check` this often."""


class Autosave:
    changed = Signal()
    """It has begun to fail, or works again."""

    def __init__(self, workers: WorkerPool, document: Document) -> None:
        self._workers = workers
        self._document = document
        self._slot: AutosaveSlot | None = None
        self._job: Job[list[InputError]] | None = None
        self._retired: list[AutosaveSlot] = []
        self.kept: World | None = None
        self._origin: AutosaveOrigin | None = None
        self.error = self.gap = ""
        """Why there is no copy; and what the copy lacks."""

    def watch(self, document: Document, recovered_from: AutosaveSlot | None = None) -> None:
        """The last document's work is saved or given up by now, so its copy goes."""
        if self._job:
            self._job.cancel()
        self._retired += [self._slot] if self._slot else []
        self._document = document
        self._slot = recovered_from
        self.kept = document.world if recovered_from else None
        self._tell("")
        self.check()

    def check(self) -> None:
        document = self._document
        world = self._document.world
        if self._job:
            return
        while self._retired:
            (old := self._retired.pop()).clear()
            self._workers.start(lambda job, old=old: old.delete(), lambda _: None)  # type: ignore[misc]
        origin = AutosaveOrigin(folder=document.folder, stamp=document.stamp)
        if document.modified and (world is not self.kept or origin != self._origin):
            self._keep(world, origin)
        elif self._slot and not document.modified:
            self._slot.clear()
            self.kept = None
            self._tell("")

    def close(self) -> None:
        """Once the workers have stopped, and the work is saved or given up."""
        for slot in filter(None, (*self._retired, self._slot)):
            slot.delete()
        self._retired = []
        self._slot = None

    def _keep(self, world: World, origin: AutosaveOrigin) -> None:
        def work(job: Job[list[InputError]]) -> None:
            job.send(slot.keep(world, origin, job.progress))

        def done(lacking: list[InputError]) -> None:
            self.kept = world
            self._origin = origin
            self._tell("", f"The autosave lacks {len(lacking):,} of the world's files. {lacking[0]}" if lacking else "")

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
        self._tell(f"Autosave is not working, so save often. {error}")

    def _tell(self, fault: str, gap: str = "") -> None:
        if (fault, gap) != (self.error, self.gap):
            self.error = fault
            self.gap = gap
            self.changed.emit()
