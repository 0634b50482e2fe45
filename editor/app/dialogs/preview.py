"""A dialog's picture of what it is about to make, kept up to date by a worker."""

from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QLabel

from pyrelago.editor.app.previews.raster_file import RasterPreview
from pyrelago.editor.app.widgets.factories import named
from pyrelago.editor.app.widgets.form_dialog import FormDialog
from pyrelago.streaming.workers import Job, WorkerPool
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress

T = TypeVar("T")
_TYPING_MS = 150


def pixmap_of(texels: Array, *, premultiplied: bool = False) -> QPixmap:
    """Return a Qt pixmap of an array of RGBA bytes."""
    kind = QImage.Format.Format_RGBA8888_Premultiplied if premultiplied else QImage.Format.Format_RGBA8888
    texels = np.ascontiguousarray(texels)
    return QPixmap.fromImage(QImage(texels.data, texels.shape[1], texels.shape[0], kind).copy())


class PreviewPane(Generic[T]):
    """A dialog's preview, which a worker remakes when a field changes.

    One file is read at a time, since a large one takes a gigabyte.
    """

    def __init__(
        self,
        dialog: FormDialog,
        workers: WorkerPool,
        side_px: int,
        plan: Callable[[], Callable[[Progress], T]],
        show: Callable[[T], None],
    ) -> None:
        """`plan` reads the dialog's fields, and returns the work or raises `InputError`. A side of 0 is no picture."""
        self._dialog = dialog
        self._workers = workers
        self._plan = plan
        self._show = show
        self._job: Job[T] | None = None
        self._restart_wanted = False
        self._restarts_quietly = False
        self._was_interrupted = False
        self._refusal = ""
        """Why the dialog was reopened, which stays on show until a field changes."""
        self.picture = named(QLabel(alignment=Qt.AlignmentFlag.AlignCenter), "preview")
        self.picture.setFixedSize(side_px + 8, side_px + 8)
        if side_px:
            dialog.put_beside(self.picture)
        self._typing_timer = QTimer(dialog, singleShot=True, interval=_TYPING_MS)
        self._typing_timer.timeout.connect(lambda: self._start())
        dialog.finished.connect(self._interrupt)
        dialog.reopened.connect(self._resume)

    @property
    def working(self) -> bool:
        """Whether a preview is due or is being made."""
        return self._typing_timer.isActive() or self._job is not None

    def ask(self) -> None:
        """Remake the preview, once typing has paused."""
        self._refusal = ""
        self._stop()
        self._typing_timer.start()

    def follow(self) -> None:
        """Remake the preview as soon as the one under way is done, so that it keeps up with a drag."""
        self._refusal = ""
        if not self._typing_timer.isActive():
            self._start(quietly=True)

    def present(self, preview: RasterPreview) -> None:
        """Show a raster's picture and facts, or why there are none."""
        if preview.picture is None:
            self.picture.clear()
        else:
            self.picture.setPixmap(pixmap_of(preview.picture))
        self._dialog.set_description(preview.facts, problem=preview.picture is None, warnings=preview.warnings)

    def _interrupt(self) -> None:
        self._was_interrupted = self.working
        self._stop()

    def _resume(self, refusal: str) -> None:
        if self._was_interrupted:
            self._refusal = refusal
            self._start(quietly=True)

    def _deliver(self, result: T) -> None:
        self._show(result)
        if self._refusal:
            self._dialog.set_description(self._refusal, problem=True)

    def _stop(self) -> None:
        self._typing_timer.stop()
        self._restart_wanted = False
        if self._job:
            self._job.cancel()

    def _start(self, *, quietly: bool = False) -> None:
        self._restart_wanted = self._job is not None
        self._restarts_quietly = quietly
        if not self._restart_wanted:
            try:
                work = self._plan()
            except InputError as error:
                self._fail(error)
            else:
                if not quietly:
                    self._dialog.set_description("Reading…")
                self._job = self._workers.start(
                    lambda job: job.send(work(job.progress)), self._deliver, failed=self._fail, ended=self._end
                )

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        self.picture.clear()
        self._dialog.set_description(self._refusal or str(error), problem=True)

    def _end(self) -> None:
        self._job = None
        if self._restart_wanted:
            self._start(quietly=self._restarts_quietly)
