"""The brush tips that can be chosen: the built-in ones, and the designer's own files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QIcon, QImage, QPixmap

from pyrelago.editor.app.widgets.settings import user_settings
from pyrelago.streaming.workers import Job, WorkerPool
from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.core.errors import InputError
from pyrelago.world.edits.brushes.tip_images import BUILT_IN_TIPS, ROUND, TipImage, load_tip_image
from pyrelago.world.edits.brushes.tips import BrushTip

THUMBNAIL_PX = 44
_OWN_FILES = "brush_tips"

TipSource = str | Path
"""The name of a built-in tip, or a file."""


class TipLibrary(QObject):
    """The list of tips, with their thumbnails. Images are read on a worker, and own files are kept between starts."""

    changed = Signal()

    def __init__(self, workers: WorkerPool, parent: QObject) -> None:
        super().__init__(parent)
        self._workers = workers
        south, east = np.meshgrid(*[np.linspace(-1, 1, 2 * THUMBNAIL_PX)] * 2)
        self.thumbnails: dict[TipSource, QIcon] = {ROUND: _thumbnail(smoothstep(1, 0.5, np.hypot(east, south)))}
        self.errors: dict[TipSource, InputError] = {}
        """Why each tip that could not be read was refused."""
        self._thumbnail_job: Job[tuple[TipSource, TipImage | InputError]] | None = None
        self._choice_job: Job[tuple[TipSource, TipImage | InputError]] | None = None

    @property
    def own_files(self) -> list[Path]:
        """The files that the designer has added, in that order."""
        return [Path(name) for name in str(user_settings().value(_OWN_FILES, "")).split("\n") if name]

    @property
    def sources(self) -> list[TipSource]:
        """Every tip, the built-in ones first."""
        return [ROUND, *BUILT_IN_TIPS, *self.own_files]

    def load_thumbnails(self) -> None:
        """Start to make the thumbnails that are missing."""
        if self._thumbnail_job:
            self._thumbnail_job.cancel()
        missing = [source for source in self.sources if source not in self.thumbnails]
        self._thumbnail_job = self._workers.start(partial(_load_each, missing), lambda loaded: self._note(*loaded))

    def choose(self, sources: list[TipSource], chosen: Callable[[str | TipImage | InputError], object]) -> None:
        """Read some tips as they are now, add those that are new, and pass each image or refusal to `chosen`."""

        def on_loaded(loaded: tuple[TipSource, TipImage | InputError]) -> None:
            source, image = loaded
            if isinstance(source, Path) and isinstance(image, TipImage) and source not in self.own_files:
                self._remember([*self.own_files, source])
            self._note(source, image)
            chosen(image)

        if self._choice_job:
            self._choice_job.cancel()
        if sources == [ROUND]:
            chosen(ROUND)
        else:
            self._choice_job = self._workers.start(partial(_load_each, sources), on_loaded)

    def forget(self, file: Path) -> None:
        """Take one of the designer's files off the list. The file itself stays."""
        self._remember([other for other in self.own_files if other != file])
        self.changed.emit()

    def _remember(self, files: list[Path]) -> None:
        user_settings().setValue(_OWN_FILES, "\n".join(map(str, files)))

    def _note(self, source: TipSource, image: TipImage | InputError) -> None:
        if isinstance(image, InputError):
            self.errors[source] = image
            self.thumbnails.pop(source, None)
        else:
            self.errors.pop(source, None)
            self.thumbnails[source] = _thumbnail(image.level_for(2 * THUMBNAIL_PX))
        self.changed.emit()


def source_of(tip: BrushTip) -> TipSource:
    """Return the name or the file that a tip's image came from."""
    return tip.image.source if isinstance(tip.image, TipImage) else tip.image


def tip_name(source: TipSource) -> str:
    """Return what a tip is called in the window."""
    return source.stem if isinstance(source, Path) else source.capitalize()


def _load_each(sources: list[TipSource], job: Job[tuple[TipSource, TipImage | InputError]]) -> None:
    for source in sources:
        job.check_cancelled()
        try:
            job.send((source, load_tip_image(source)))
        except InputError as error:
            job.send((source, InputError(str(error))))


def _thumbnail(weights: Array) -> QIcon:
    """Return a tip in white on a black square, twice as fine as it is shown."""
    side = 2 * THUMBNAIL_PX
    width, height = (max(round(side * length / max(weights.shape)), 1) for length in weights.shape[::-1])
    square = Image.new("L", (side, side))
    picture = Image.fromarray(np.rint(255 * weights).astype(np.uint8)).resize((width, height))
    square.paste(picture, ((side - width) // 2, (side - height) // 2))
    pixels = square.tobytes()
    pixmap = QPixmap.fromImage(QImage(pixels, side, side, side, QImage.Format.Format_Grayscale8).copy())
    thumbnail = QIcon(pixmap)
    thumbnail.addPixmap(pixmap, QIcon.Mode.Selected)
    return thumbnail
