"""Changing many of a folder's files, all or none.

The new files are written to a hidden folder. Renaming that to `unfinished-save` is the one step that turns the old
world into the new: from then on, whoever finds it moves its files into place. Git does not ignore it, so even a commit
that is made at that moment holds the whole new world.
"""

import errno
import os
import shutil
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from pyrelago.world.core.errors import InputError, explain_os_errors
from pyrelago.world.core.record import Record
from pyrelago.world.core.region import checksum_of
from pyrelago.world.io.atomic_writes import flush_file, sync_folder
from pyrelago.world.storage.files.layout import UPGRADE_FILE, WORLD_FILE, check_inside, is_legacy_path, parse_path
from pyrelago.world.storage.folder.git_files import GIT_FILES, STAGING_FOLDER
from pyrelago.world.storage.folder.locks import FolderBusyError, lock_folder

JOURNAL_FOLDER = "unfinished-save"
_PLAN_NAME = "plan.json"
_FLUSH_THREADS = 16
"""A file system flushes many files at once in little more time than one."""
_WAIT_S = 600
_POLL_S = 0.05


class SavePlan(Record):
    """What a save has yet to do."""

    moves: tuple[tuple[str, str], ...]
    """The path and the checksum of each new file, whose number in this list is its name in the journal."""
    removals: tuple[str, ...]


def change_files(
    folder: Path, new: Iterable[tuple[str, bytes | Path]], removals: Sequence[str], before_commit: Callable[[], None]
) -> None:
    """Write and remove files in a locked folder, all or none. Raises `OSError`.

    A new file is its bytes, or another file to link to. `before_commit` is called once all of them are on the disk.
    """
    staging = folder / STAGING_FOLDER
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir()
    moves: list[tuple[str, str]] = []
    try:
        moves += ((path, _stage(staging / str(number), content)) for number, (path, content) in enumerate(new))
        plan = SavePlan(moves=tuple(moves), removals=tuple(removals))
        (staging / _PLAN_NAME).write_text(plan.model_dump_json(), "utf-8")
        written = [str(number) for number, (_, checksum) in enumerate(moves) if checksum]
        with ThreadPoolExecutor(_FLUSH_THREADS) as pool:
            list(pool.map(_flush_all, ([staging / name for name in batch] for batch in _dealt([*written, _PLAN_NAME]))))
        sync_folder(staging)
        _prepare_folders(folder, plan)
        before_commit()
        staging.rename(folder / JOURNAL_FOLDER)
    except BaseException:
        shutil.rmtree(staging, ignore_errors=True)
        _remove_empty_folders(folder, [path for path, _ in moves])
        raise
    try:
        _finish(folder, plan)
    except OSError as error:
        raise InputError(
            f"The world is saved, but not all of its files are in their places in {folder}: {error.strerror or error}. "
            "Opening it or saving again will put them there."
        ) from error


def finish_interrupted_save(folder: Path) -> None:
    """Move the files of a committed save into place, or wait while the program that is saving does so."""
    journal = folder / JOURNAL_FOLDER
    deadline = time.monotonic() + _WAIT_S
    while os.path.lexists(journal):
        try:
            with lock_folder(folder, "open", f"Another program is still saving to {folder}.", wait_s=0):
                if os.path.lexists(journal):
                    with explain_os_errors("finish the interrupted save in", folder):
                        plan = _read_plan(folder)
                        _prepare_folders(folder, plan)
                        _finish(folder, plan)
        except FolderBusyError:
            if time.monotonic() > deadline:
                raise
            time.sleep(_POLL_S)


def _stage(file: Path, content: bytes | Path) -> str:
    """Write or link a file, and return its checksum, which is "" for a link.

    On another disk it is copied, and needs no flush, since the original is safe already.
    """
    if isinstance(content, bytes):
        file.write_bytes(content)
        return checksum_of(content)
    try:
        os.link(content, file)
    except OSError:
        shutil.copyfile(content, file)
    return ""


def _dealt(names: list[str]) -> list[list[str]]:
    return [names[start::_FLUSH_THREADS] for start in range(min(len(names), _FLUSH_THREADS))]


def _flush_all(files: list[Path]) -> None:
    for file in files:
        flush_file(file)


def _parents(paths: Iterable[str]) -> set[str]:
    return {path.rpartition("/")[0] for path in paths}


def _prepare_folders(folder: Path, plan: SavePlan) -> None:
    """Make the folders that the new files need, and find out now if one may not be changed."""
    needed = _parents(path for path, _ in plan.moves)
    for parent in sorted(needed | _parents(plan.removals)):
        check_inside(folder, folder / parent)
        if parent in needed:
            (folder / parent).mkdir(parents=True, exist_ok=True)
        if (folder / parent).exists() and not os.access(folder / parent, os.W_OK):
            raise PermissionError(errno.EACCES, f"{os.strerror(errno.EACCES)} in {parent or '.'}")


def _read_plan(folder: Path) -> SavePlan:
    """Read the journal's plan, and check that the folder is still as the save left it."""
    journal = folder / JOURNAL_FOLDER
    advice = f"To give that save up, delete {journal} and restore the world from version control or a backup."
    check_inside(folder, journal / _PLAN_NAME)
    try:
        plan = SavePlan.model_validate_json((journal / _PLAN_NAME).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValidationError) as error:
        raise InputError(f"{journal} does not say how to finish an interrupted save. {advice}") from error
    for path in (*(path for path, _ in plan.moves), *plan.removals):
        if not (parse_path(path) or is_legacy_path(path) or path in (*GIT_FILES, UPGRADE_FILE)):
            raise InputError(f"{journal} would change {path!r:.200}, which is not one of a world's files. {advice}")
    for number, (path, checksum) in enumerate(plan.moves):
        file = journal / str(number) if (journal / str(number)).exists() else folder / path
        if checksum and not (file.is_file() and checksum_of(file.read_bytes()) == checksum):
            raise InputError(f"A save to {folder} was interrupted, and {path} has been changed since. {advice}")
    return plan


def _finish(folder: Path, plan: SavePlan) -> None:
    """Carry out a committed plan. That may be begun any number of times."""
    journal = folder / JOURNAL_FOLDER
    sync_folder(folder)
    for path in plan.removals:
        (folder / path).unlink(missing_ok=True)
    for number, (path, _) in sorted(enumerate(plan.moves), key=lambda move: move[1][0] == WORLD_FILE):
        with suppress(FileNotFoundError):
            (journal / str(number)).replace(folder / path)
    parents = _parents([*(path for path, _ in plan.moves), *plan.removals])
    for changed in {ancestor for parent in parents for ancestor in (Path(parent), *Path(parent).parents)}:
        with suppress(FileNotFoundError):
            sync_folder(folder / changed)
    _remove_empty_folders(folder, plan.removals)
    shutil.rmtree(folder / STAGING_FOLDER, ignore_errors=True)
    journal.rename(folder / STAGING_FOLDER)
    sync_folder(folder)
    shutil.rmtree(folder / STAGING_FOLDER, ignore_errors=True)


def _remove_empty_folders(folder: Path, paths: Iterable[str]) -> None:
    for parent in sorted(_parents(paths) - {""}):
        with suppress(OSError):
            for empty in (Path(parent), *Path(parent).parents[:-1]):
                (folder / empty).rmdir()
