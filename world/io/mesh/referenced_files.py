"""The files that a mesh file names. Only those in its own folder, or below it, are ever opened."""

import os
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from pyrelago.world.core.limits import MAX_MESH_BYTES


class ReferencedFiles:
    """With no folder, there are none."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder and folder.resolve()
        self._room = 4 * MAX_MESH_BYTES

    def read(self, name: str) -> bytes:
        """Raises `ValueError`, whose words follow the file's name."""
        path = next(self._found(name), None)
        if path is None:
            raise ValueError("it is not in the mesh's own folder, and nothing outside that is read")
        try:
            size = path.stat().st_size
            if size > min(MAX_MESH_BYTES, self._room):
                raise ValueError(f"it is larger than the limit of {MAX_MESH_BYTES // 2**20} MB")
            self._room -= size
            return path.read_bytes()
        except OSError as error:
            raise ValueError(f"it cannot be read ({error.strerror})") from error

    def _found(self, name: str) -> Iterator[Path]:
        """A path from the artist's own disk is common, so the bare name is tried too."""
        written = PureWindowsPath(name)
        ways = [] if written.anchor or ".." in written.parts else [written.parts]
        for parts in (*ways, (written.name,), ("textures", written.name)):
            if self._folder and (path := _find_inside(self._folder, parts)) and path.is_file():
                yield path


def _find_inside(folder: Path, parts: tuple[str, ...]) -> Path | None:
    """In any letter case, as on the system where most meshes are made."""
    path = folder
    for part in parts:
        try:
            names = sorted((one.name for one in path.iterdir()), key=lambda one: one != part)
        except OSError:
            return None
        if (match := next((one for one in names if one.casefold() == part.casefold()), None)) is None:
            return None
        path = Path(os.path.realpath(path / match))
        if not path.is_relative_to(folder):
            return None
    return path
