"""Listing the files that ship with Pyrelago for exports to copy."""

from collections.abc import Iterator
from importlib.resources.abc import Traversable


def files_under(folder: Traversable, prefix: str = "") -> Iterator[tuple[str, Traversable]]:
    """Yield every file below a folder of resources, with its path in that folder."""
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from files_under(entry, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry
