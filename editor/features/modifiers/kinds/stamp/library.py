"""The stamps that can be chosen: the built-in ones, the designer's own files, and those that the world uses."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np
from psygnal import Signal

from pyrelago.editor.app.previews.heightmap_file import shaded_relief
from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.settings import user_settings
from pyrelago.streaming.workers import Job
from pyrelago.world.assets.files import ArtFiles
from pyrelago.world.assets.stamps.built_in import BUILT_IN_STAMPS, BuiltInName
from pyrelago.world.assets.stamps.image import StampFile, StampImage, file_image
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.art_paths import portable_name
from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.exchange.rasters.stamps import StampSource, read_stamp_source
from pyrelago.world.io.raster.fitting.resampling import resample
from pyrelago.world.model.art import stamps_of

THUMBNAIL_PX = 48
_OWN_FILES = "stamp_files"


class OwnStamp(NamedTuple):
    """A heightmap on the designer's disk, and how it is read."""

    path: str
    raw: str | None = None
    channel: str | None = None
    encoding: str | None = None


StampEntry = BuiltInName | OwnStamp | StampFile


def entry_name(entry: StampEntry) -> str:
    """Return what a stamp's image is called in the window."""
    return entry.capitalize() if isinstance(entry, str) else Path(entry.path).stem


class StampLibrary(Extension):
    """The list of stamps with their thumbnails, and the chosen one. Files are read on a worker.

    The designer's own files are remembered between starts. One is copied into a world only when it is placed there.
    """

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self.chosen: StampEntry = "peak"
        self.previews: dict[StampEntry, Array | InputError] = {}
        """For each entry that has been read, its thumbnail as RGBA bytes, or why it was refused."""
        self.own_files = _remembered_files()
        self._source: StampSource | None = None
        self._awaited: StampEntry | None = None
        """The latest choice, while it is being read."""
        self._in_world: list[StampFile] = []
        self._checksums: dict[StampFile, str | None] = {}
        self._is_loading_previews = False

    @property
    def entries(self) -> list[StampEntry]:
        """Every stamp, the built-in ones first. The world's copy of one of the designer's files is left out."""
        own_names = {portable_name(Path(own.path).name) for own in self.own_files if not self.error_of(own)}
        others = (file for file in self._in_world if PurePosixPath(file.path).name not in own_names)
        return [*BUILT_IN_STAMPS, *self.own_files, *others]

    def error_of(self, entry: StampEntry) -> InputError | None:
        """Return why an entry could not be read, if it has been tried."""
        preview = self.previews.get(entry)
        return preview if isinstance(preview, InputError) else None

    def chosen_source(self) -> StampSource:
        """Return the chosen stamp's heightmap, or raise `InputError` while a newer choice is being read."""
        if self._awaited:
            raise InputError(f"{entry_name(self._awaited)} is still being read. Try again in a moment.")
        if self._source is None:
            self._source = _read(self.chosen, {}, ignore_warning)
        return self._source

    def on_world_changed(self) -> None:
        """List the files that the world's stamps use, and drop the thumbnail of one that has been saved over."""
        world = self._session.world
        files = (stamp.image for stamp in stamps_of(world) if isinstance(stamp.image, StampFile))
        checksums = {file: art.checksum if (art := world.art.get(file.path)) else None for file in files}
        if checksums != self._checksums:
            for file, _ in checksums.items() ^ self._checksums.items():
                self.previews.pop(file, None)
            self._checksums = checksums
            self._in_world = sorted(checksums, key=lambda file: file.path)
            if isinstance(self.chosen, StampFile) and self.chosen not in self.previews:
                self._take("peak", None)
            self.changed.emit()

    def load_previews(self, *more: StampEntry) -> None:
        """Start to make the thumbnails that are missing, one after another."""
        missing = next((entry for entry in (*more, *self.entries) if entry not in self.previews), None)
        if missing is None or self._is_loading_previews:
            return

        def ended() -> None:
            self._is_loading_previews = False
            self.changed.emit()

        self._is_loading_previews = True
        self._start(missing, lambda source, warnings: None, lambda error: None, ended)

    def choose(self, entry: StampEntry, warn: Warn, failed: Callable[[InputError], object]) -> None:
        """Read a stamp as it is now, add it to the list if it is new, and make it the one that is placed."""

        def take(source: StampSource, warnings: list[str]) -> None:
            if isinstance(entry, OwnStamp) and entry not in self.own_files:
                self._remember([*(own for own in self.own_files if own.path != entry.path), entry])
                for warning in warnings:
                    warn(warning)
            if entry == self._awaited:
                self._take(entry, source)

        def ended() -> None:
            if entry == self._awaited:
                self._awaited = None
            self.changed.emit()

        self._awaited = entry
        self._start(entry, take, failed, ended)

    def read(self, entry: StampEntry, then: Callable[[StampSource], object]) -> None:
        """Read a stamp as it is now, and pass it on."""
        self._start(entry, lambda source, warnings: then(source), self._session.failed.emit, self.changed.emit)

    def forget(self, entry: OwnStamp) -> None:
        """Take one of the designer's files off the list. The file itself stays."""
        self._remember([own for own in self.own_files if own != entry])
        if entry == self.chosen:
            self._take("peak", None)
        self.changed.emit()

    def _take(self, entry: StampEntry, source: StampSource | None) -> None:
        self.chosen = entry
        self._source = source

    def _remember(self, files: list[OwnStamp]) -> None:
        self.own_files = files
        user_settings().setValue(_OWN_FILES, json.dumps(files))

    def _start(
        self,
        entry: StampEntry,
        then: Callable[[StampSource, list[str]], object],
        failed: Callable[[InputError], object],
        ended: Callable[[], None],
    ) -> None:
        def on_read(result: tuple[StampSource, Array, list[str]]) -> None:
            source, self.previews[entry], warnings = result
            then(source, warnings)

        def on_failure(error: Exception) -> None:
            self.previews[entry] = InputError(str(error))
            if not isinstance(error, InputError):
                raise error
            failed(error)

        work = partial(_read_with_thumbnail, entry, self._session.world.art)
        self._session.workers.start(work, on_read, failed=on_failure, ended=ended)


def _remembered_files() -> list[OwnStamp]:
    with suppress(ValueError, TypeError):  # the settings file has been edited
        return [OwnStamp(*fields) for fields in json.loads(str(user_settings().value(_OWN_FILES, "[]")))]
    return []


def _read(entry: StampEntry, art: ArtFiles, warn: Warn) -> StampSource:
    if isinstance(entry, StampFile):
        return StampSource(entry_name(entry)[:60], file_image(entry, art.get(entry.path)), entry)
    if isinstance(entry, OwnStamp):
        return read_stamp_source(
            Path(entry.path), raw=entry.raw, channel=entry.channel, encoding=entry.encoding, warn=warn
        )
    return read_stamp_source(entry)


def _read_with_thumbnail(entry: StampEntry, art: ArtFiles, job: Job[tuple[StampSource, Array, list[str]]]) -> None:
    warnings: list[str] = []
    source = _read(entry, art, warnings.append)
    job.send((source, _thumbnail(source.image), warnings))


def _thumbnail(image: StampImage) -> Array:
    """Return a shaded picture of a stamp in its own proportions, twice as fine as it is shown."""
    sides = min(image.depth_per_width, 1), min(1 / image.depth_per_width, 1)
    rows, columns = (max(round(2 * THUMBNAIL_PX * side), 2) for side in sides)
    top, left = (2 * THUMBNAIL_PX - rows) // 2, (2 * THUMBNAIL_PX - columns) // 2
    square = np.zeros((2 * THUMBNAIL_PX, 2 * THUMBNAIL_PX, 4), np.uint8)
    square[top : top + rows, left : left + columns] = shaded_relief(resample(image.heights, (rows, columns)))
    return square
