"""`ArrayCache`: arrays that took long to make, kept in a folder of the user's cache."""

import io
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from zipfile import BadZipFile

import numpy as np
import platformdirs

from pyrelago.world.core.arrays import Array

_CHECK_SHARE = 0.05
"""The folder is measured again after this share of its limit has been written, and not after each of many files."""


class ArrayCache:
    """Sets of arrays by name, of which the least used go when they pass a size. A failure only costs time."""

    def __init__(self, folder_name: str, version: int, max_bytes: int) -> None:
        self._folder_name = folder_name
        self._version = version
        self._max_bytes = max_bytes
        self._bytes_until_check = 0.0

    def load(self, name: str) -> dict[str, Array] | None:
        """Return the arrays that are kept under a name, in the order that they were given, or None."""
        path = self._path(name)
        with suppress(OSError, ValueError, EOFError, BadZipFile):
            arrays = dict(np.load(io.BytesIO(path.read_bytes())))
            path.touch()
            return arrays
        return None

    def store(self, name: str, arrays: Mapping[str, Array]) -> None:
        """Keep some arrays under a name."""
        path = self._path(name)
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with NamedTemporaryFile(dir=path.parent, delete=False) as partial:
                np.savez(partial, allow_pickle=False, **arrays)
            self._bytes_until_check -= Path(partial.name).replace(path).stat().st_size
            if self._bytes_until_check < 0:
                self._bytes_until_check = _CHECK_SHARE * self._max_bytes
                self._delete_least_used(path.parent)

    def _delete_least_used(self, folder: Path) -> None:
        room = (1 - _CHECK_SHARE) * self._max_bytes
        for entry in sorted(os.scandir(folder), key=lambda entry: -entry.stat().st_mtime):
            room -= entry.stat().st_size
            if room < 0:
                Path(entry.path).unlink()

    def _path(self, name: str) -> Path:
        return platformdirs.user_cache_path("pyrelago") / self._folder_name / f"{name}.{self._version}.npz"
