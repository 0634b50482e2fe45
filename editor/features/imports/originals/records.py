"""Where each file in a world's art folder was imported from. That is kept in the user's state, never in the world."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from pyrelago.editor.app.session.autosave.recovery import state_folder
from pyrelago.world.assets.files import ArtFiles
from pyrelago.world.core.errors import explain_os_errors
from pyrelago.world.io.atomic_writes import write_atomically

FileStatus = tuple[int, int]
"""A file's size, and the time of its last change in nanoseconds."""


class Original(BaseModel):
    """The file on the designer's disk that a file in the art folder came from."""

    model_config = ConfigDict(frozen=True)
    path: str
    checksums: tuple[str, ...] = Field(min_length=1)
    """The versions that have come from it, the latest last. A world's copy that is none of them is someone else's."""
    status: FileStatus | None = None
    """How it was when it was last dealt with."""

    def with_version(self, checksum: str, status: FileStatus | None) -> "Original":
        """Return the record once the file has been dealt with as it is now."""
        earlier = (other for other in self.checksums if other != checksum)
        return Original(path=self.path, checksums=(*earlier, checksum), status=status)

    def as_saved_with(self, art_checksum: str | None) -> "Original":
        """Return the record without the versions that only an undo could bring back."""
        kept = tuple(one for one in self.checksums if one in (art_checksum, self.checksums[-1]))
        return Original(path=self.path, checksums=kept, status=self.status)


Originals = dict[str, Original]
"""By their copies' paths within the art folder."""
_ORIGINALS = TypeAdapter(Originals)


def load_originals(folder: Path) -> Originals:
    """Return what is known for the world in a folder. A damaged record is as good as none."""
    try:
        return _ORIGINALS.validate_python(json.loads(_record_path(folder).read_bytes()))
    except (OSError, ValueError):
        return {}


def store_originals(folder: Path, originals: Mapping[str, Original], art: ArtFiles) -> None:
    """Keep what is known for the world in a folder, which has this art, or raise `InputError`."""
    path = _record_path(folder)
    kept = {name: one.as_saved_with(art[name].checksum if name in art else None) for name, one in originals.items()}
    with explain_os_errors("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, json.dumps({name: one.model_dump() for name, one in kept.items()}).encode())


def _record_path(folder: Path) -> Path:
    return state_folder("originals") / f"{hashlib.sha256(os.fsencode(os.path.realpath(folder))).hexdigest()[:16]}.json"
