"""Saving a cheap, complete copy of a world, as autosaves are, without the world coming to depend on the copy."""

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
    """Save a copy of a world over any earlier copy, all or nothing, and return the errors of unreadable files.

    Files that are already saved elsewhere are hard-linked where they can be.
    """
    errors: list[InputError] = []
    with explain_os_errors("write to", folder):
        folder = folder.resolve()
        manifest = encode_manifest(world, progress)
        files = dict(content_files(world, folder))
        folder.mkdir(parents=True, exist_ok=True)
        present = set(list_saved_files(folder))
        write_files(_link_or_encode({path: files[path] for path in files.keys() - present}, progress, errors), folder)
        commit_manifest(manifest, folder)
        for path, content in files.items():
            if isinstance(content.source, StoredFile):
                content.source.add_fallback(path)
        with suppress(OSError):
            remove_stale_files(folder, present - files.keys())
    return errors


def _link_or_encode(
    files: dict[Path, FileContent], progress: Progress, errors: list[InputError]
) -> Iterator[tuple[Path, bytes]]:
    """Link each content that already has a file, and yield the path and bytes of each that has none."""
    for path, content in track_progress(files.items(), "Copying", progress):
        try:
            if not (isinstance(content.source, StoredFile) and _try_link(content.source, path)):
                yield path, encode_content(content)
        except InputError as error:
            errors.append(InputError(str(error)))


def _try_link(source: StoredFile, path: Path) -> bool:
    """Hard-link a saved file to a new path, or return False if the file is no longer on the disk.

    On another disk the file is copied, without a flush: that would take minutes, and the original is safe already.
    """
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
