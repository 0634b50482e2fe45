"""The record of what exports have written into a folder, by which a later export tells its own files from edits."""

import hashlib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, TypeAdapter, ValidationError

from pyrelago.world.core.errors import InputError, check_file
from pyrelago.world.core.limits import MAX_MANIFEST_BYTES
from pyrelago.world.core.record import describe_validation_error
from pyrelago.world.core.region import CHECKSUM_DIGITS

RECORD_NAME = ".pyrelago-export.json"
NEW_VERSION_SUFFIX = ".new"
"""Of the fresh version of an edited file, which lies beside it."""
GODOT_INDEX = "level/level.res"
LEVEL_INDEX = "level.json"
"""An index names an export's other files. Targets that have the same one take each other's place in a folder."""
_BINARY_SUFFIXES = ".bin", ".exr", ".glb", ".png", ".raw", ".res"
_BLOCK_BYTES = 2**20


def _inside(name: str) -> str:
    if {"", ".", ".."} & set(name.split("/")) or {"\\", ":", "\0"} & set(name):
        raise ValueError("it is not a path inside the folder")
    return name


FileName = Annotated[str, AfterValidator(_inside)]


class _StrictExportModel(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class ExportedIslandRecord(_StrictExportModel):
    """What an island's files share with the rest of the level: they fit it for as long as that is the same."""

    materials: int
    prototypes: int
    """How many of the world's there were. Adding more changes no index."""
    prefabs: list[str]
    checksum: str


class ExportRecord(_StrictExportModel):
    files: dict[FileName, str | None] = {}
    """Each file's checksum as it was written, or None if that is not known."""
    pending: dict[FileName, str] = {}
    """The checksums of files that were being moved in, if that export was killed."""
    islands: dict[FileName, ExportedIslandRecord | None] = {}
    """By the island's folder."""

    def settled(self, folder: Path) -> "ExportRecord":
        """The record with those of the pending files that did arrive."""
        files = dict(self.files)
        for name, checksum in self.pending.items():
            if (folder / name).is_file() and file_checksum(folder / name) == checksum:
                files[name] = checksum
        return ExportRecord(files=files, islands=self.islands)


class ExportFolderRecord(_StrictExportModel):
    format_version: Literal[1]
    exports: dict[str, ExportRecord]
    """By the index."""

    def bytes_with(self, index: str, export: ExportRecord) -> bytes:
        exports = dict(sorted((self.exports | {index: export}).items()))
        text = ExportFolderRecord(format_version=1, exports=exports).model_dump_json(indent=2, exclude_defaults=True)
        return f"{text}\n".encode()


def read_record(folder: Path) -> ExportFolderRecord | list[str]:
    """The first release kept only a list of names."""
    path = folder / RECORD_NAME
    if not path.exists():
        return ExportFolderRecord(format_version=1, exports={})
    check_file(path, MAX_MANIFEST_BYTES)
    data = path.read_bytes().removeprefix(b"\xef\xbb\xbf").lstrip()
    try:
        if data.startswith(b"["):
            return TypeAdapter(list[FileName]).validate_json(data)
        return ExportFolderRecord.model_validate_json(data)
    except ValidationError as error:
        raise InputError(
            f"{path} is damaged, or from a later Pyrelago: {describe_validation_error(error)}. "
            "It tells an export's files from your "
            "edits. Restore it from version control, or delete it and export again."
        ) from error


def file_checksum(path: Path) -> str:
    """A text file has the same checksum with either line ending, since git converts them."""
    is_binary = path.name.removesuffix(NEW_VERSION_SUFFIX).endswith(_BINARY_SUFFIXES)
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        while block := stream.read(_BLOCK_BYTES):
            digest.update(block if is_binary else (block + stream.readline()).replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:CHECKSUM_DIGITS]
