"""Keeping a whole copy of a world somewhere else, cheaply, and without the world coming to depend on it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pyrelago.world.errors import InputError, explaining_os_errors
from pyrelago.world.limits import MAX_MESH_BYTES
from pyrelago.world.model import World
from pyrelago.world.progress import Progress, silent, tracked
from pyrelago.world.storage.contents import Content, bytes_of, files_of, manifest_of
from pyrelago.world.storage.durable import PARTIAL_SUFFIX
from pyrelago.world.storage.layout import own_files
from pyrelago.world.storage.stored_file import StoredFile
from pyrelago.world.storage.writing import commit, sweep, write_files


def save_copy(world: World, folder: Path, progress: Progress = silent) -> list[InputError]:
    """All or nothing, over any earlier copy. Saved files are linked where they can be. Unreadable ones are listed."""
    faults: list[InputError] = []
    with explaining_os_errors("write to", folder):
        folder = folder.resolve()
        manifest, files = manifest_of(world, progress), dict(files_of(world, folder))
        folder.mkdir(parents=True, exist_ok=True)
        present = set(own_files(folder))
        write_files(_unsaved({path: files[path] for path in files.keys() - present}, progress, faults), folder)
        commit(manifest, folder)
        for path, content in files.items():
            if isinstance(content.source, StoredFile):
                content.source.add_spare(path)
        with suppress(OSError):
            sweep(folder, present - files.keys())
    return faults


def _unsaved(files: dict[Path, Content], progress: Progress, faults: list[InputError]) -> Iterator[tuple[Path, bytes]]:
    """Those that no file has. The others are linked on the way."""
    for path, content in tracked(files.items(), "Copying", progress):
        try:
            if not (isinstance(content.source, StoredFile) and _linked(content.source, path)):
                yield path, bytes_of(content)
        except InputError as error:
            faults.append(InputError(str(error)))


def _linked(source: StoredFile, path: Path) -> bool:
    """On another disk it is copied, unflushed: that would take minutes, and the first file is safe already."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if source.held_bytes or not source.is_there():
        return False
    try:
        os.link(source.path, path)
    except OSError:
        partial = path.with_name(path.name + PARTIAL_SUFFIX)
        partial.write_bytes(source.as_found(MAX_MESH_BYTES))
        partial.replace(path)
    return True
