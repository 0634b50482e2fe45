"""Saving a world, all or nothing.

A file is named for its content, so new files land beside the old ones and harm nothing. Replacing the manifest is
then the one step at which the folder turns from the old world into the new. Old files go last.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError, explaining_os_errors
from pyrelago.world.limits import MAX_MESH_BYTES
from pyrelago.world.model import World
from pyrelago.world.progress import Progress, silent, tracked
from pyrelago.world.storage.contents import Content, bytes_of, files_of, manifest_of, names_file, overviews_of
from pyrelago.world.storage.durable import PARTIAL_SUFFIX
from pyrelago.world.storage.layout import ISLANDS_FOLDER, PROTOTYPES_FOLDER, own_files
from pyrelago.world.storage.locks import sole_writer
from pyrelago.world.storage.manifest import MANIFEST_NAME, Manifest, read_stamped_manifest, stamp_of, world_folder
from pyrelago.world.storage.packing import pack
from pyrelago.world.storage.stored_file import StoredFile
from pyrelago.world.storage.writing import commit, sweep, write_files

MayReplace = Callable[[Path, str], bool]
"""Whether a save may go over a folder whose manifest has this stamp."""


def _always(folder: Path, stamp: str) -> bool:
    return True


class ChangedOnDiskError(InputError):
    """Something else has changed a world's folder, and saving over it would lose that change."""


def save_world(world: World, folder: Path | str, progress: Progress = silent, *, overwrite: bool = False) -> None:
    """Save into a new or empty folder, or over the world that is there. Only what changed is written.

    A folder that has changed since this world was read from it is refused, unless `overwrite` is given.
    """
    _save(world, folder, progress, None, _always if overwrite else world.provenance.may_replace)


def save_despite_damage(
    world: World, folder: Path | str, progress: Progress = silent, may_replace: MayReplace = _always
) -> list[InputError]:
    """Save all that can be read. A damaged file is copied as it is and a missing one stays missing; both are listed.

    Over another world, only what that world lacks too may be left out, so no whole file gives way to a lost one.
    """
    faults: list[InputError] = []
    _save(world, folder, progress, faults, may_replace)
    return faults


def unload(world: World, folder: Path) -> None:
    """Free the memory of a world that has just been saved, which from now on reads its files from that folder."""
    folder = folder.resolve()
    for path, content in files_of(world, folder):
        source = content.source
        if str(source) != str(path) and path.is_file():
            file = StoredFile.at(folder, path)
            if isinstance(source, StoredFile):
                file.add_spare(source.path)
            content.stored_in(file)


def check_vacant(folder: Path) -> None:
    """Refuse a folder that holds anything but hidden files and the remains of an interrupted first save."""
    with explaining_os_errors("make a world in", folder):
        if (folder / MANIFEST_NAME).exists():
            raise InputError(f"{folder} already holds a world. Choose another folder, or remove that one first.")
        ours = (ISLANDS_FOLDER, PROTOTYPES_FOLDER, MANIFEST_NAME + PARTIAL_SUFFIX)
        if folder.exists() and any(p.name not in ours and not p.name.startswith(".") for p in folder.iterdir()):
            raise InputError(f"{folder} holds other files. A world needs a new or empty folder.")


def _save(
    world: World, folder: Path | str, progress: Progress, faults: list[InputError] | None, may_replace: MayReplace
) -> None:
    with explaining_os_errors("save to", Path(folder)):
        folder = Path(os.path.realpath(world_folder(folder)))  # `resolve` has an error of its own for a loop of links
        manifest = manifest_of(world, progress)
        with sole_writer(folder):
            replacing, replaced_stamp = _replaced_manifest(folder, stamp_of(manifest), may_replace)
            files = dict(files_of(world, folder))
            overviews = dict(overviews_of(world, folder, replacing))
            present = set(own_files(folder))
            new = {path: one for path, one in files.items() if path not in present or str(one.source) != str(path)}
            write_files(_packed(new, progress, partial(_excuse, faults, replacing, folder)), folder)
            write_files(_thinned({path: overviews[path] for path in overviews.keys() - present}, progress), folder)
            commit(manifest, folder)
            world.provenance.note_save(folder, replaced_stamp, stamp_of(manifest))
            for path, content in new.items():
                if isinstance(content.source, StoredFile):
                    content.source.add_spare(path)
            with suppress(OSError):  # the world is saved, and the next save sweeps again
                sweep(folder, present - files.keys() - overviews.keys())


def _replaced_manifest(folder: Path, new_stamp: str, may_replace: MayReplace) -> tuple[Manifest | None, str | None]:
    """The manifest that a save would replace, and its stamp. It refuses other files, and unseen changes."""
    if not (folder / MANIFEST_NAME).exists():
        check_vacant(folder)
        return None, None
    manifest, stamp = read_stamped_manifest(folder)
    if stamp != new_stamp and not may_replace(folder, stamp):
        raise ChangedOnDiskError(
            f"{folder} has been changed since this world was read from it or saved to it, and saving would lose that "
            "change. Open it again and repeat the edit, or save to another folder."
        )
    return manifest, stamp


def _packed(
    files: dict[Path, Content], progress: Progress, excuse: Callable[[Path, InputError], None]
) -> Iterator[tuple[Path, bytes]]:
    for path, content in tracked(files.items(), "Saving", progress):
        source = content.source
        try:
            yield path, bytes_of(content)
        except InputError as error:
            excuse(path, error)
            if isinstance(source, StoredFile) and not path.exists():
                with suppress(InputError):
                    yield path, source.as_found(MAX_MESH_BYTES)


def _excuse(
    faults: list[InputError] | None, replacing: Manifest | None, folder: Path, path: Path, error: InputError
) -> None:
    """Note an unreadable file, or raise its error if the save may not go on without it."""
    if faults is None or (replacing and not names_file(replacing, path.relative_to(folder))):
        raise error
    faults.append(error)


def _thinned(overviews: dict[Path, Callable[[], Array]], progress: Progress) -> Iterator[tuple[Path, bytes]]:
    for path in tracked(sorted(overviews), "Saving the overviews", progress):
        with suppress(InputError):  # with a region unreadable there is no true overview, and none is needed
            yield path, pack(overviews[path]())
