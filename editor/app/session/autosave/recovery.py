"""The folders that unsaved work is kept in, and finding those that an editor has left behind."""

from __future__ import annotations

import shutil
import threading
import uuid
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import filelock
import platformdirs
from pydantic import BaseModel, ValidationError

from pyrelago.world.core.errors import InputError, explain_os_errors
from pyrelago.world.core.progress import Progress
from pyrelago.world.exchange.opening import open_world
from pyrelago.world.io.atomic_writes import write_atomically
from pyrelago.world.model.world import World
from pyrelago.world.storage.backup import save_copy
from pyrelago.world.storage.files.layout import WORLD_FILE
from pyrelago.world.storage.folder.journal import JOURNAL_FOLDER
from pyrelago.world.storage.folder.writing import changed_paths
from pyrelago.world.storage.format.encoding import encode_world
from pyrelago.world.storage.load import scan_world

_ORIGIN_NAME = "origin.json"


class AutosaveOrigin(BaseModel):
    """The folder that autosaved work belongs to, and its stamp when it was last opened or saved."""

    folder: Path | None = None
    stamp: str | None = None


def state_folder(name: str) -> Path:
    """Return the path of a named folder in the user's state directory for Pyrelago."""
    return platformdirs.user_state_path("pyrelago") / name


class AutosaveSlot:
    """A folder for one editor's autosaved world, locked by that editor.

    It holds unsaved work for as long as it has a `world.json`.
    """

    def __init__(self, folder: Path) -> None:
        """Raises `filelock.Timeout` if a running editor holds it."""
        self.folder = folder
        self._lock_path = folder.with_suffix(".lock")
        self._lock = filelock.FileLock(self._lock_path, thread_local=False)
        self._lock.acquire(blocking=False)

    @classmethod
    def new(cls) -> AutosaveSlot:
        """Return a new, locked slot.

        Its folder is made only later, or a starting editor could take it for an empty leftover.
        """
        parent = state_folder("recovery")
        with explain_os_errors("write to", parent):
            parent.mkdir(parents=True, exist_ok=True)
            return cls(parent.resolve() / uuid.uuid4().hex)

    @property
    def holds_work(self) -> bool:
        """Whether it has a world to recover."""
        return (self.folder / WORLD_FILE).is_file() or (self.folder / JOURNAL_FOLDER).exists()

    @property
    def origin(self) -> AutosaveOrigin:
        """Where its work belongs. It is blank if that cannot be read."""
        try:
            return AutosaveOrigin.model_validate_json((self.folder / _ORIGIN_NAME).read_bytes())
        except (OSError, ValidationError):
            return AutosaveOrigin()

    def keep(self, world: World, origin: AutosaveOrigin, progress: Progress) -> list[InputError]:
        """Save a copy of a world here, and return the errors of the files that could not be copied."""
        with explain_os_errors("write to", self.folder):
            self.folder.mkdir(exist_ok=True)
            if origin != self.origin:
                write_atomically(self.folder / _ORIGIN_NAME, origin.model_dump_json().encode())
        return save_copy(world, self.folder, progress)

    def clear(self) -> None:
        """Mark it as holding no work. Its other files stay, for the next copy and for the undo history."""
        shutil.rmtree(self.folder / JOURNAL_FOLDER, ignore_errors=True)
        with suppress(OSError):
            (self.folder / WORLD_FILE).unlink()

    def release(self) -> None:
        """Unlock it, and leave its files."""
        self._lock.release()

    def delete(self) -> None:
        """Delete its folder and its lock."""
        self.clear()
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()
        with suppress(OSError):
            self._lock_path.unlink()


class UnsavedWork(NamedTuple):
    """Unsaved work that no editor holds."""

    at: datetime
    folder: Path
    origin: AutosaveOrigin

    @property
    def title(self) -> str:
        """The world's name and the time of its autosave, for the designer to read."""
        name = self.origin.folder.name if self.origin.folder else "An untitled world"
        return f"{name}, as of {self.at:%H:%M on %d %b}"

    def take(self) -> AutosaveSlot:
        """Lock and return its slot. Raises `InputError` if another editor has done so."""
        try:
            return AutosaveSlot(self.folder)
        except filelock.Timeout as error:
            raise InputError("Another Pyrelago window has recovered that work.") from error

    def discard(self) -> None:
        """Delete the work for good."""
        self.take().delete()


def find_unsaved_work() -> list[UnsavedWork]:
    """Return the work that editors have left unsaved, newest first, and delete leftovers that hold none."""
    found = []
    for folder in state_folder("recovery").resolve().glob("*/"):
        with suppress(filelock.Timeout, OSError):
            slot = AutosaveSlot(folder)
            home = slot.origin.folder
            if slot.holds_work and not (home and _holds_the_same(home, folder)):
                saved_at = datetime.fromtimestamp(folder.stat().st_mtime)
                found.append(UnsavedWork(saved_at, folder, slot.origin))
                slot.release()
            else:
                threading.Thread(target=slot.delete).start()  # it may have thousands of files
    return sorted(found, key=lambda work: work.at, reverse=True)


def _holds_the_same(home: Path, copy: Path) -> bool:
    """Whether a world's folder is known to have all that its autosave has."""
    try:
        saved = scan_world(home).files
        return not changed_paths(saved, encode_world(open_world(copy), saved))
    except InputError:
        return False
