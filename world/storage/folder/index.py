"""`FolderIndex`: what a world's files held when they were last read, so that unchanged ones need not be opened again.

It is only a cache, and is kept in the user's own, since it holds this machine's file times.
"""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import platformdirs
import pydantic_core

from pyrelago.world.storage.files.array_file import ArraySummary
from pyrelago.world.storage.files.layout import FORMAT_VERSION, is_art_path

_MIN_FILES = 128
_MIN_MISSES = 24
"""Fewer files than this are quicker to read again than the index is to write."""
_MIN_ART_BYTES = 2**20
_MAX_INDEXES = 32
_FINE_CLOCK_NS = 20 * 10**6
_COARSE_CLOCK_NS = 2 * 10**9


class FolderIndex:
    """The texts, array summaries and art checksums of one folder, each with the size and the time of its file."""

    def __init__(self, folder: Path) -> None:
        name = hashlib.sha256(os.fsencode(folder)).hexdigest()[:32]
        self._file = platformdirs.user_cache_path("pyrelago") / "indexes" / f"{name}.{FORMAT_VERSION}.json"
        self._started_ns = time.time_ns()
        self._old: dict[str, list[Any]] = {}
        self._new: dict[str, object] = {}
        self._misses = 0
        self._missed_bytes = 0
        with suppress(OSError, ValueError, TypeError):
            self._old = dict(pydantic_core.from_json(self._file.read_bytes(), cache_strings=False))

    def find(self, path: str, status: os.stat_result) -> bytes | ArraySummary | None:
        """Return what a file held, or None if it may have changed since."""
        entry = self._old.get(path)
        if entry is None or entry[:3] != [status.st_size, status.st_mtime_ns, status.st_ino]:
            return None
        self._new[path] = entry
        return entry[3].encode("latin-1") if len(entry) == 4 else ArraySummary._make(entry[3:])

    def add(self, path: str, status: os.stat_result, content: bytes | ArraySummary) -> None:
        """Record what a file holds, unless it is so new that it could change again without its time changing."""
        tick_ns = _FINE_CLOCK_NS if status.st_mtime_ns % 10**7 else _COARSE_CLOCK_NS
        if status.st_mtime_ns < self._started_ns - tick_ns:
            self._misses += 1
            self._missed_bytes += status.st_size if is_art_path(path) else 0
            values = (content.decode("latin-1"),) if isinstance(content, bytes) else content
            self._new[path] = [status.st_size, status.st_mtime_ns, status.st_ino, *values]

    def save(self) -> None:
        """Write the index if that is worth while, and delete the oldest ones. A failure only costs time later."""
        if (self._misses >= _MIN_MISSES and len(self._new) >= _MIN_FILES) or self._missed_bytes >= _MIN_ART_BYTES:
            with suppress(OSError):
                self._file.parent.mkdir(parents=True, exist_ok=True)
                with NamedTemporaryFile(dir=self._file.parent, delete=False) as partial:
                    partial.write(pydantic_core.to_json(self._new))
                Path(partial.name).replace(self._file)
                for old in sorted(self._file.parent.iterdir(), key=os.path.getmtime)[:-_MAX_INDEXES]:
                    old.unlink()
