"""Pyrelago as git's merge driver, which merges a file that both sides have changed unless they truly conflict."""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from pyrelago.world.core.errors import explain_os_errors
from pyrelago.world.io.atomic_writes import write_atomically
from pyrelago.world.storage.files.layout import ARRAY_SUFFIX, ISLANDS_FOLDER, WORLD_FILE, parse_path
from pyrelago.world.storage.files.stored_file import LFS_POINTER
from pyrelago.world.storage.files.world_files import content_bytes, content_from_bytes
from pyrelago.world.storage.folder.git_files import THING_PATTERNS
from pyrelago.world.version_control.git.revisions import repository_of
from pyrelago.world.version_control.merge.questions import Sides
from pyrelago.world.version_control.merge.single_file import merge_single_file

DRIVER_NAME = "pyrelago"
_MAX_PATH_DEPTH = 4


def install_driver(folder: Path, command: Sequence[str]) -> None:
    """Have this clone's git run a command to merge a world's files. Nothing that is committed changes."""
    repository = repository_of(folder)
    repository.run("config", "--local", f"merge.{DRIVER_NAME}.name", "Pyrelago worlds")
    repository.run(
        "config", "--local", f"merge.{DRIVER_NAME}.driver", f"{shlex.join(command).replace('%', '%%')} %O %A %B %P"
    )
    prefix = "".join(f"{_literal(part)}/" for part in repository.folder.relative_to(repository.top).parts)
    patterns = WORLD_FILE, *THING_PATTERNS, f"{ISLANDS_FOLDER}/**/*{ARRAY_SUFFIX}"
    lines = [os.fsencode(f"{_quoted(f'/{prefix}{pattern}')} merge={DRIVER_NAME}") for pattern in patterns]
    file = repository.git_path("info/attributes")
    with explain_os_errors("write", file):
        file.parent.mkdir(exist_ok=True)
        old = file.read_bytes().splitlines() if file.exists() else []
        write_atomically(file, b"\n".join([*old, *(line for line in lines if line not in old), b""]))


def run_driver(files: Sides[Path], name: str) -> bool:
    """Merge three files into the second, and return whether that was clean. `name` is the file's in the repository."""
    parts = name.split("/")
    tails = ("/".join(parts[-depth:]) for depth in range(_MAX_PATH_DEPTH, 0, -1))
    path = next(filter(parse_path, tails), None)
    if path is None:
        return False
    with explain_os_errors("merge", Path(name)):
        stored = [file.read_bytes() for file in files]
        repository = repository_of(Path())
        contents = [
            repository.run("lfs", "smudge", stdin=data) if data.startswith(LFS_POINTER) else data for data in stored
        ]
        merge = merge_single_file(path, Sides(*(content_from_bytes(path, data) for data in contents)))
        if merge is None:
            return False
        data = content_bytes(merge.content)
        files.mine.write_bytes(
            repository.run("lfs", "clean", stdin=data) if stored[1].startswith(LFS_POINTER) else data
        )
    return merge.is_clean


def _quoted(pattern: str) -> str:
    """Return a pattern in C's quotes, in which git takes spaces as they are."""
    escaped = pattern.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped}"'


def _literal(name: str) -> str:
    """Return a pattern that matches only this name."""
    return re.sub(r"[][*?\\]", r"\\\g<0>", name)
