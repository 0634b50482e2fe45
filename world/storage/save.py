"""Saving a world, all or nothing.

A file is named for its content, so new files land beside the old ones and harm nothing. Replacing the manifest is
then the one step at which the folder turns from the old world into the new. Old files go last.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, explain_os_errors
from pyrelago.world.core.limits import MAX_MESH_BYTES
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.io.atomic_writes import PARTIAL_SUFFIX
from pyrelago.world.model.world import World
from pyrelago.world.storage.compression import all_finite, compress_array
from pyrelago.world.storage.contents import (
    FileContent,
    content_files,
    encode_content,
    encode_manifest,
    manifest_lists_file,
)
from pyrelago.world.storage.layout import ISLANDS_FOLDER, PROTOTYPES_FOLDER, list_saved_files
from pyrelago.world.storage.locks import lock_for_save
from pyrelago.world.storage.manifest import MANIFEST_NAME, Manifest, compute_stamp, read_stamped_manifest, world_folder
from pyrelago.world.storage.overviews import overview_files
from pyrelago.world.storage.stored_file import StoredFile
from pyrelago.world.storage.transaction import commit_manifest, remove_stale_files, write_files

MayReplace = Callable[[Path, str], bool]
"""Says whether a save may overwrite a folder whose manifest has this stamp."""


def _always_replace(folder: Path, stamp: str) -> bool:
    return True


class ChangedOnDiskError(InputError):
    """Something else has changed a world's folder, and saving over it would lose that change."""


def save_world(world: World, folder: Path | str, progress: Progress = no_progress, *, overwrite: bool = False) -> None:
    """Save a world into a new or empty folder, or over the world that is there, writing only what changed.

    A folder that has changed since this world was read from it is refused, unless `overwrite` is given.
    """
    _save(world, folder, progress, None, _always_replace if overwrite else world.provenance.may_replace)


def save_despite_damage(
    world: World, folder: Path | str, progress: Progress = no_progress, may_replace: MayReplace = _always_replace
) -> list[InputError]:
    """Save all of a world that can be read, and return an error for each damaged or missing file.

    A damaged file is copied as it is, and a missing one stays missing. Over another world, the save goes ahead only if
    that world's manifest lists those same files, so that no intact file is ever replaced by a lost one.
    """
    errors: list[InputError] = []
    _save(world, folder, progress, errors, may_replace)
    return errors


def unload_saved_regions(world: World, folder: Path) -> None:
    """Free the memory of a world that has just been saved, which from now on reads its files from that folder."""
    folder = folder.resolve()
    for path, content in content_files(world, folder):
        source = content.source
        if str(source) != str(path) and path.is_file():
            file = StoredFile.at(folder, path)
            if isinstance(source, StoredFile):
                file.add_fallback(source.path)
            content.backing.move_to(file)


def check_folder_empty(folder: Path) -> None:
    """Refuse a folder that holds anything but hidden files and the remains of an interrupted first save."""
    with explain_os_errors("make a world in", folder):
        if (folder / MANIFEST_NAME).exists():
            raise InputError(f"{folder} already holds a world. Choose another folder, or remove that one first.")
        leftovers = (ISLANDS_FOLDER, PROTOTYPES_FOLDER, MANIFEST_NAME + PARTIAL_SUFFIX)
        if folder.exists() and any(
            entry.name not in leftovers and not entry.name.startswith(".") for entry in folder.iterdir()
        ):
            raise InputError(f"{folder} holds other files. A world needs a new or empty folder.")


def _save(
    world: World, folder: Path | str, progress: Progress, errors: list[InputError] | None, may_replace: MayReplace
) -> None:
    """Save a world. Unreadable files are listed in `errors`, or stop the save if that is None."""
    with explain_os_errors("save to", Path(folder)):
        folder = Path(os.path.realpath(world_folder(folder)))  # `resolve` has an error of its own for a loop of links
        _check_unsaved_values(world)
        manifest = encode_manifest(world, progress)
        with lock_for_save(folder):
            previous, previous_stamp = _replaced_manifest(folder, compute_stamp(manifest), may_replace)
            files = dict(content_files(world, folder))
            overviews = dict(overview_files(world, folder, previous))
            present = set(list_saved_files(folder))
            new = {
                path: content
                for path, content in files.items()
                if path not in present or str(content.source) != str(path)
            }
            write_files(_encode_files(new, progress, partial(_record_or_raise, errors, previous, folder)), folder)
            new_overviews = {path: overviews[path] for path in overviews.keys() - present}
            write_files(_encode_overviews(new_overviews, progress), folder)
            commit_manifest(manifest, folder)
            world.provenance.note_save(folder, previous_stamp, compute_stamp(manifest))
            for path, content in new.items():
                if isinstance(content.source, StoredFile):
                    content.source.add_fallback(path)
            with suppress(OSError):  # the world is saved, and the next save removes them
                remove_stale_files(folder, present - files.keys() - overviews.keys())


def _check_unsaved_values(world: World) -> None:
    """Refuse values whose file would be called damaged when it is read."""
    for island in world.islands:
        for name, regions in island.region_groups.items():
            if not all(region.source or all_finite(region.read()) for region in regions.values()):
                raise InputError(
                    f"The world is not saved, since {island.name!r} has values in its {name} that are not numbers. "
                    "Undo the edit that made them."
                )


def _replaced_manifest(folder: Path, new_stamp: str, may_replace: MayReplace) -> tuple[Manifest | None, str | None]:
    """Return the manifest that a save would replace, and its stamp. Foreign files and unseen changes are refused."""
    if not (folder / MANIFEST_NAME).exists():
        check_folder_empty(folder)
        return None, None
    manifest, stamp = read_stamped_manifest(folder)
    if stamp != new_stamp and not may_replace(folder, stamp):
        raise ChangedOnDiskError(
            f"{folder} has been changed since this world was read from it or saved to it, and saving would lose that "
            "change. Open it again and repeat the edit, or save to another folder."
        )
    return manifest, stamp


def _encode_files(
    files: dict[Path, FileContent], progress: Progress, on_unreadable: Callable[[Path, InputError], None]
) -> Iterator[tuple[Path, bytes]]:
    """Yield each file's path and bytes. A damaged file that `on_unreadable` lets pass is yielded as it is."""
    for path, content in track_progress(files.items(), "Saving", progress):
        source = content.source
        try:
            yield path, encode_content(content)
        except InputError as error:
            on_unreadable(path, error)
            if isinstance(source, StoredFile) and not path.exists():
                with suppress(InputError):
                    yield path, source.read_unchecked(MAX_MESH_BYTES)


def _record_or_raise(
    errors: list[InputError] | None, previous: Manifest | None, folder: Path, path: Path, error: InputError
) -> None:
    """Record the error of an unreadable file, or raise it if the save may not go on without that file."""
    if errors is None or (previous and not manifest_lists_file(previous, path.relative_to(folder))):
        raise error
    errors.append(error)


def _encode_overviews(overviews: dict[Path, Callable[[], Array]], progress: Progress) -> Iterator[tuple[Path, bytes]]:
    for path in track_progress(sorted(overviews), "Saving the overviews", progress):
        with suppress(InputError):  # with a region unreadable there is no true overview, and none is needed
            yield path, compress_array(overviews[path]())
