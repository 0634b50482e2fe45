"""Keeping a whole copy of a world somewhere else, cheaply, and without the world coming to depend on it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pyrelago.world.core.errors import InputError, explain_os_errors
from pyrelago.world.core.limits import MAX_MESH_BYTES
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.io.atomic_writes import PARTIAL_SUFFIX
from pyrelago.world.model.world import World
from pyrelago.world.storage.contents import FileContent, content_files, encode_content, encode_manifest
from pyrelago.world.storage.layout import list_saved_files
from pyrelago.world.storage.stored_file import StoredFile
from pyrelago.world.storage.transaction import commit_manifest, remove_stale_files, write_files


def save_copy(world: World, folder: Path, progress: Progress = no_progress) -> list[InputError]:
    """All or nothing, over any earlier copy. Saved files are linked where they can be. Unreadable ones are listed."""
    faults: list[InputError] = []
    with explain_os_errors("write to", folder):
        folder = folder.resolve()
        manifest = encode_manifest(world, progress)
        files = dict(content_files(world, folder))
        folder.mkdir(parents=True, exist_ok=True)
        present = set(list_saved_files(folder))
        write_files(_link_or_encode({path: files[path] for path in files.keys() - present}, progress, faults), folder)
        commit_manifest(manifest, folder)
        for path, content in files.items():
            if isinstance(content.source, StoredFile):
                content.source.add_fallback(path)
        with suppress(OSError):
            remove_stale_files(folder, present - files.keys())
    return faults


def _link_or_encode(
    files: dict[Path, FileContent], progress: Progress, faults: list[InputError]
) -> Iterator[tuple[Path, bytes]]:
    """Those that no file has. The others are linked on the way."""
    for path, content in track_progress(files.items(), "Copying", progress):
        try:
            if not (isinstance(content.source, StoredFile) and _try_link(content.source, path)):
                yield path, encode_content(content)
        except InputError as error:
            faults.append(InputError(str(error)))


def _try_link(source: StoredFile, path: Path) -> bool:
    """On another disk it is copied, unflushed: that would take minutes, and the first file is safe already."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if source.held_bytes or not source.exists():
        return False
    try:
        os.link(source.path, path)
    except OSError:
        partial = path.with_name(path.name + PARTIAL_SUFFIX)
        partial.write_bytes(source.read_unchecked(MAX_MESH_BYTES))
        partial.replace(path)
    return True
