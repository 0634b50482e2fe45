"""Keeping the ground's generated patterns, and small copies of the team's images, in the user's cache."""

import io
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from zipfile import BadZipFile

import numpy as np
import platformdirs

from pyrelago.world.core.arrays import Array

_VERSION = 3
"""Raise this when a pattern is drawn, or an image is read, in another way."""
_MAX_BYTES = 600 * 2**20


def cached_arrays(name: str, make: Callable[[], Sequence[Array]]) -> Sequence[Array]:
    """Return the arrays that are kept under a name, or else make and keep them. A failure only costs time."""
    path = platformdirs.user_cache_path("pyrelago") / "ground" / f"{name}.{_VERSION}.npz"
    with suppress(OSError, ValueError, EOFError, BadZipFile):
        kept = list(np.load(io.BytesIO(path.read_bytes())).values())
        path.touch()
        return kept
    arrays = make()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, delete=False) as partial:
            np.savez(partial, *arrays)
        Path(partial.name).replace(path)
        _delete_least_used(path.parent)
    return arrays


def _delete_least_used(folder: Path) -> None:
    room = _MAX_BYTES
    for entry in sorted(os.scandir(folder), key=lambda entry: -entry.stat().st_mtime):
        room -= entry.stat().st_size
        if room < 0:
            Path(entry.path).unlink()
