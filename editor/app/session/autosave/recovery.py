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
from pyrelago.world.io.atomic_writes import write_atomically
from pyrelago.world.model.world import World
from pyrelago.world.storage.backup import save_copy
from pyrelago.world.storage.manifest import MANIFEST_NAME, read_manifest_stamp

_NOTE = "origin.json"


class AutosaveOrigin(BaseModel):
    """Where the work belongs, and what was there when it was last opened or saved."""

    folder: Path | None = None
    stamp: str | None = None


def state_folder(name: str) -> Path:
    return platformdirs.user_state_path("pyrelago") / name


class AutosaveSlot:
    """A whole world, held by one editor. It holds unsaved work for as long as it has a manifest."""

    def __init__(self, folder: Path) -> None:
        """Raises `filelock.Timeout` if a running editor holds it."""
        self.folder = folder
        self._lock_path = folder.with_suffix(".lock")
        self._lock = filelock.FileLock(self._lock_path, thread_local=False)
        self._lock.acquire(blocking=False)

    @classmethod
    def new(cls) -> AutosaveSlot:
        """The folder is made once it is locked, or a starting editor could take it for an empty leftover."""
        parent = state_folder("recovery")
        with explain_os_errors("write to", parent):
            parent.mkdir(parents=True, exist_ok=True)
            return cls(parent.resolve() / uuid.uuid4().hex)

    @property
    def holds_work(self) -> bool:
        return (self.folder / MANIFEST_NAME).is_file()

    @property
    def origin(self) -> AutosaveOrigin:
        try:
            return AutosaveOrigin.model_validate_json((self.folder / _NOTE).read_bytes())
        except (OSError, ValidationError):
            return AutosaveOrigin()

    def keep(self, world: World, origin: AutosaveOrigin, progress: Progress) -> list[InputError]:
        with explain_os_errors("write to", self.folder):
            self.folder.mkdir(exist_ok=True)
            if origin != self.origin:
                write_atomically(self.folder / _NOTE, origin.model_dump_json().encode())
        return save_copy(world, self.folder, progress)

    def clear(self) -> None:
        """Its other files stay, for the next copy and for the undo history."""
        with suppress(OSError):
            (self.folder / MANIFEST_NAME).unlink()

    def release(self) -> None:
        self._lock.release()

    def delete(self) -> None:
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
        return (
            f"{self.origin.folder.name if self.origin.folder else 'An untitled world'}, as of {self.at:%H:%M on %d %b}"
        )

    def take(self) -> AutosaveSlot:
        try:
            return AutosaveSlot(self.folder)
        except filelock.Timeout as error:
            raise InputError("Another Pyrelago window has recovered that work.") from error

    def discard(self) -> None:
        self.take().delete()


def find_unsaved_work() -> list[UnsavedWork]:
    """Newest first. Leftovers that hold nothing unsaved are cleared away."""
    found = []
    for folder in state_folder("recovery").resolve().glob("*/"):
        with suppress(filelock.Timeout, OSError):
            slot = AutosaveSlot(folder)
            home = slot.origin.folder
            if slot.holds_work and not (home and _holds_the_same(home, folder)):
                found.append(
                    UnsavedWork(datetime.fromtimestamp((folder / MANIFEST_NAME).stat().st_mtime), folder, slot.origin)
                )
                slot.release()
            else:
                threading.Thread(target=slot.delete).start()  # it may have thousands of files
    return sorted(found, key=lambda work: work.at, reverse=True)


def _holds_the_same(home: Path, copy: Path) -> bool:
    """Whether a world's folder is known to have all that its autosave has."""
    try:
        return read_manifest_stamp(home) == read_manifest_stamp(copy)
    except InputError:
        return False
