"""The list of the regions in which a modifier's rasters have a file, by which a missing one is noticed.

It names every region, and has a second line under each that has a file. So two people's strokes add lines that never
touch, which git merges by itself.
"""

from collections.abc import Container, Iterable
from itertools import pairwise

from pyrelago.world.storage.files.layout import ARRAY_SUFFIX
from pyrelago.world.storage.files.world_files import WorldFiles

_MARK = "  has a file"


def encode_raster_list(possible: Iterable[str], saved: Container[str]) -> bytes:
    """Return a list's bytes, given the path of each file that its modifier could have, and of those that it has."""
    lines = (
        f"{path.partition('.')[2].removesuffix(ARRAY_SUFFIX)}\n" + f"{_MARK}\n" * (path in saved) for path in possible
    )
    return "".join(lines).encode()


def listed_paths(files: WorldFiles, list_path: str) -> set[str]:
    """Return the paths of the files that a list names. One that is missing names none."""
    text = files.get(list_path)
    lines = text.decode("ascii", "replace").splitlines() if isinstance(text, bytes) else []
    stem = list_path.partition(".")[0]
    return {f"{stem}.{name}{ARRAY_SUFFIX}" for name, mark in pairwise(lines) if mark == _MARK}
