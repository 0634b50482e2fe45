"""The `.gitignore` and the `.gitattributes` that a world's folder needs."""

import codecs
from collections.abc import Iterator
from pathlib import Path

from pyrelago.world.storage.files.layout import (
    ARRAY_SUFFIX,
    ART_FOLDER,
    CACHE_FOLDER,
    GROWTH_FILE,
    ISLANDS_FOLDER,
    MESH_SUFFIX,
    RASTER_LIST_SUFFIX,
    TEXT_SUFFIX,
    UPGRADE_FILE,
    WORLD_FILE,
    WORLD_KINDS,
    check_inside,
)

STAGING_FOLDER = ".saving"
"""Holds a save's files until all are written."""
THING_PATTERNS = GROWTH_FILE, *(f"{kind}/*{TEXT_SUFFIX}" for kind in WORLD_KINDS), f"{ISLANDS_FOLDER}/**/*{TEXT_SUFFIX}"
GIT_FILES = {
    ".gitignore": ("# What Pyrelago can make again.", f"/{CACHE_FOLDER}/", f"/{STAGING_FOLDER}/"),
    ".gitattributes": (
        "# Where both sides have changed one thing, git stops for `pyrelago merge`, and does not mix their lines.",
        f"{WORLD_FILE} text eol=lf",
        f"{UPGRADE_FILE} text eol=lf",
        *(f"{pattern} text eol=lf merge=binary" for pattern in THING_PATTERNS),
        f"*{RASTER_LIST_SUFFIX} text eol=lf",
        f"*{ARRAY_SUFFIX} binary",
        f"*{MESH_SUFFIX} binary",
        f"{ART_FOLDER}/** binary",
        "unfinished-save/* binary",
    ),
}
"""The lines that each file must have."""


def outdated_git_files(folder: Path) -> Iterator[tuple[str, bytes]]:
    """Yield the name and the new bytes of each file that lacks some of its lines.

    They go before the team's own, which therefore have the last word. A pattern that has a line already gets no other.
    """
    for name, lines in GIT_FILES.items():
        check_inside(folder, folder / name)
        old = (folder / name).read_bytes() if (folder / name).is_file() else b""
        patterns = {word for line in old.splitlines() for word in line.split()[:1]}
        if missing := [line for line in lines[1:] if line.split()[0].encode() not in patterns]:
            yield name, "\n".join([lines[0], *missing, ""]).encode() + old.removeprefix(codecs.BOM_UTF8)
