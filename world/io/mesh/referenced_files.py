"""Finding the textures, buffers and materials that a model's file refers to."""

import os
import posixpath
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from pyrelago.world.core.limits import MAX_MESH_BYTES
from pyrelago.world.io.images import IMAGE_SUFFIXES

REFERENCED_SUFFIXES = ".bin", ".glbin", ".glbuf", ".mtl", *IMAGE_SUFFIXES
ReadReferenced = Callable[[str], bytes]
"""Returns the bytes of a file that a model names, or raises `ValueError` with a reason that can follow the name."""
PathNames = tuple[str, ...]
"""The names of the folders, and of the file, in a relative path."""


def refuse_references(name: str) -> bytes:
    """The `ReadReferenced` of a file that must be whole in itself."""
    raise ValueError("it is not in the mesh's own file")


def candidate_paths(model_path: str, name: str) -> Iterator[PathNames]:
    """Yield the paths within a kit's folder that a name in one of its models could mean, likeliest first.

    Paths from the artist's disk are common, so the bare name is tried too, beside the model and in `textures` folders.
    """
    model = PurePosixPath(model_path)
    written = PureWindowsPath(name)
    if written.suffix.lower() not in REFERENCED_SUFFIXES:
        raise ValueError("it is not a PNG, JPEG, WebP, TGA, BMP or TIFF picture, or a .bin or .mtl file")
    relative = PurePosixPath(posixpath.normpath(model.parent / written.as_posix())).parts
    if not written.anchor and relative[0] != "..":
        yield relative
    if written.parent.name not in ("", ".."):
        yield *model.parent.parts, "textures", written.parent.name, written.name
    yield *model.parent.parts, written.name
    yield *model.parent.parts, f"{model.stem}.fbm", written.name
    for folder in model.parents:
        yield *folder.parts, "textures", written.name


class FileFinder:
    """Finds files within a resolved folder in any letter case, as Windows would. Each folder is listed once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._listings: dict[Path, dict[str, list[str]]] = {}

    def find(self, names: PathNames) -> tuple[PathNames, Path] | None:
        """Return a file's true names and its path. A link out of the folder is not found."""
        path = self._folder
        found = []
        for wanted in names:
            alike = self._listing(path).get(_folded(wanted))
            if not alike:
                return None
            found.append(wanted if wanted in alike else min(alike))
            path = Path(os.path.realpath(path / found[-1]))
            if not path.is_relative_to(self._folder):
                return None
        return (tuple(found), path) if path.is_file() else None

    def _listing(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._listings:
            listing = self._listings[folder] = {}
            with suppress(OSError):
                for path in folder.iterdir():
                    listing.setdefault(_folded(path.name), []).append(path.name)
        return self._listings[folder]


def _folded(name: str) -> str:
    """Return a name without its letter case, and with its accents spelt in one way, as macOS has another."""
    return unicodedata.normalize("NFC", name).casefold()


def read_limited(path: Path) -> bytes:
    """Return a referenced file's bytes, or raise `ValueError` with a reason that can follow its name."""
    try:
        if path.stat().st_size > MAX_MESH_BYTES:
            raise ValueError(f"it is larger than the limit of {MAX_MESH_BYTES // 2**20} MB")
        return path.read_bytes()
    except OSError as error:
        raise ValueError(f"it cannot be read ({error.strerror})") from error
