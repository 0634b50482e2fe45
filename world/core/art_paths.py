"""The paths of files in a world's `art` folder, which every system and git must be able to hold."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator, StringConstraints

from pyrelago.world.core.record import is_reserved_name

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]|^[. ]|[. ]$')


def portable_name(name: str) -> str:
    """Return a file's or a folder's name with an underscore for what Windows forbids, and for a dot that hides it."""
    name = _FORBIDDEN.sub("_", unicodedata.normalize("NFC", name)) or "_"
    return f"_{name}" if is_reserved_name(name) else name


def portable_path(names: Iterable[str]) -> str:
    """Return the path that some names make, with forward slashes, and with each name portable."""
    return "/".join(map(portable_name, names))


def is_portable(path: str) -> bool:
    """Return whether a path is relative, stays within its folder, and has only portable names."""
    return path == portable_path(path.split("/"))


def _checked(path: str) -> str:
    if not is_portable(path):
        raise ValueError("it must be a path within the world's art folder, with forward slashes")
    return path


ArtPath = Annotated[str, StringConstraints(max_length=1000), AfterValidator(_checked)]
