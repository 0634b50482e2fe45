"""Saving a cheap, complete copy of a world, as autosaves are, without the world coming to depend on the copy."""

from functools import partial
from pathlib import Path

from pyrelago.world.core.errors import InputError, explain_os_errors
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.model.world import World
from pyrelago.world.storage.files.array_file import ArrayFile
from pyrelago.world.storage.files.frames import read_header
from pyrelago.world.storage.files.layout import check_inside
from pyrelago.world.storage.files.world_files import FileContent, content_bytes, stored_file_of
from pyrelago.world.storage.folder.locks import lock_for_save
from pyrelago.world.storage.folder.scan import scan_folder
from pyrelago.world.storage.folder.writing import write_files
from pyrelago.world.storage.format.encoding import encode_world


def save_copy(world: World, folder: Path, progress: Progress = no_progress) -> list[InputError]:
    """Save a copy of a world over any earlier copy, all or nothing, and return the errors of unreadable files.

    Files that are already saved elsewhere are hard-linked where they can be.
    """
    errors: list[InputError] = []
    with explain_os_errors("write to", folder), lock_for_save(folder):
        folder = folder.resolve()
        old = scan_folder(folder)
        files = encode_world(world, old.files, progress)
        write_files(folder, old, files, progress, partial(_link_or_read, errors))
        for path, content in files.items():
            if stored := stored_file_of(content):
                stored.add_fallback(folder / path)
    return errors


def _link_or_read(errors: list[InputError], path: str, content: FileContent) -> bytes | Path:
    """Return the saved file that has some content, or else its bytes.

    What cannot be read is left empty, so that no older version of it passes for it.
    """
    stored = stored_file_of(content)
    try:
        if stored and not stored.held_bytes and stored.path.is_file() and _is_unchanged(stored.path, content):
            check_inside(stored.folder, stored.path)
            return stored.path.resolve()
        return content_bytes(content)
    except InputError as error:
        errors.append(InputError(str(error)))
        return b""


def _is_unchanged(file: Path, content: FileContent) -> bool:
    if not isinstance(content, ArrayFile):
        return True
    try:
        with file.open("rb") as stream:
            return read_header(stream) == content.summary.header
    except ValueError:
        return False
