"""Reading the textures, buffers and materials that a mesh file refers to."""

import os
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from pyrelago.world.core.limits import MAX_MESH_BYTES


class ReferencedFiles:
    """Reads the files that a mesh file names, but only from the mesh's own folder or below it.

    If the folder is None, no file is ever found.
    """

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder and folder.resolve()
        self._bytes_left = 4 * MAX_MESH_BYTES

    def read(self, name: str) -> bytes:
        """Return a named file's bytes, or raise `ValueError` with a reason that can follow the name in a message."""
        path = next(self._candidates(name), None)
        if path is None:
            raise ValueError("it is not in the mesh's own folder, and nothing outside that is read")
        try:
            size = path.stat().st_size
            if size > min(MAX_MESH_BYTES, self._bytes_left):
                raise ValueError(f"it is larger than the limit of {MAX_MESH_BYTES // 2**20} MB")
            self._bytes_left -= size
            return path.read_bytes()
        except OSError as error:
            raise ValueError(f"it cannot be read ({error.strerror})") from error

    def _candidates(self, name: str) -> Iterator[Path]:
        """Yield the files that a name could mean.

        Paths from the artist's disk are common, so the bare name is tried.
        """
        written = PureWindowsPath(name)
        relative = [] if written.anchor or ".." in written.parts else [written.parts]
        for parts in (*relative, (written.name,), ("textures", written.name)):
            if self._folder and (path := _find_inside(self._folder, parts)) and path.is_file():
                yield path


def _find_inside(folder: Path, parts: tuple[str, ...]) -> Path | None:
    """Find a path within a folder in any letter case, as Windows would. A link out of the folder is not found."""
    path = folder
    for part in parts:
        try:
            names = sorted((entry.name for entry in path.iterdir()), key=lambda name: name != part)
        except OSError:
            return None
        match = next((name for name in names if name.casefold() == part.casefold()), None)
        if match is None:
            return None
        path = Path(os.path.realpath(path / match))
        if not path.is_relative_to(folder):
            return None
    return path
