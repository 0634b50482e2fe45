"""The record of what exports have written into a folder, by which a later export tells its own files from edits."""

import hashlib
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, TypeAdapter, ValidationError

from pyrelago.world.core.errors import InputError, check_file
from pyrelago.world.core.limits import MAX_TEXT_BYTES
from pyrelago.world.core.record import describe_validation_error
from pyrelago.world.core.region import CHECKSUM_DIGITS

RECORD_NAME = ".pyrelago-export.json"
NEW_VERSION_SUFFIX = ".new"
"""Added to the name of an edited file for the export's new version of it."""
_BINARY_SUFFIXES = ".bin", ".exr", ".glb", ".jpg", ".png", ".raw", ".res"
_BLOCK_BYTES = 2**20
_GODOT_IDS = re.compile(rb' (?:uid="uid://\w+"|unique_id=\d+)(?=[ \]])')


def is_inside_folder(name: str) -> bool:
    """Return whether a name is a relative path, with forward slashes, that cannot leave its folder on any system."""
    return not ({"", ".", ".."} & set(name.split("/")) or {"\\", ":", "\0"} & set(name))


def _validate_name(name: str) -> str:
    if not is_inside_folder(name):
        raise ValueError("it is not a path inside the folder")
    return name


FileName = Annotated[str, AfterValidator(_validate_name)]


class _StrictExportModel(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class ExportedIslandRecord(_StrictExportModel):
    """What an island's files share with the rest of the level. They can be carried over while that is the same."""

    materials: int
    prototypes: int
    """How many materials and prototypes the world had. Adding more later changes no index in the island's files."""
    prefabs: list[str]
    checksum: str


class StepRecord(_StrictExportModel):
    """One step of an export: the stamp of all its inputs, and what it made of them."""

    stamp: str
    files: dict[FileName, str] = {}
    """The checksum of each file that it wrote."""
    inner: dict[str, str] = {}
    """The stamp of each step within it, by name."""
    facts: dict[str, str] = {}
    notes: list[str] = []


class ExportRecord(_StrictExportModel):
    """The files and islands that one export wrote."""

    world: str = ""
    """The path from the folder to the world, if that is linked to it."""
    files: dict[FileName, str | None] = {}
    """Each file's checksum as it was written, or None if that is not known."""
    pending: dict[FileName, str] = {}
    """The checksums of files that were being moved in, if that export was killed."""
    islands: dict[FileName, ExportedIslandRecord | None] = {}
    """Each island's record, by its folder."""
    steps: dict[str, StepRecord] = {}

    def with_pending_resolved(self, folder: Path) -> "ExportRecord":
        """Return the record with the pending files that did arrive in the folder counted as written."""
        files = dict(self.files)
        for name, checksum in self.pending.items():
            if (folder / name).is_file() and file_checksum(folder / name) == checksum:
                files[name] = checksum
        return self.model_copy(update={"files": files, "pending": {}})

    def with_files_of(self, other: "ExportRecord", folder: str) -> "ExportRecord":
        """Return the record with another's files in a folder, in place of its own."""
        files = {name: checksum for name, checksum in self.files.items() if not name.startswith(f"{folder}/")}
        files |= {name: checksum for name, checksum in other.files.items() if name.startswith(f"{folder}/")}
        return self.model_copy(update={"files": dict(sorted(files.items()))})

    def has_files_in(self, folder: str) -> bool:
        """Return whether the export wrote any file in a folder."""
        return any(name.startswith(f"{folder}/") for name in self.files)


class ExportFolderRecord(_StrictExportModel):
    """The contents of `.pyrelago-export.json`: a record for each export that shares a folder."""

    format_version: Literal[1]
    exports: dict[str, ExportRecord]
    """Each export's record, by its index file."""

    def previous(self, index_file: str, common_folder: str) -> ExportRecord:
        """Return an export's record. A new one starts with the files that the others have in common."""
        others = (export for export in self.exports.values() if export.has_files_in(common_folder))
        new = ExportRecord().with_files_of(next(others, ExportRecord()), common_folder)
        return self.exports.get(index_file, new)

    def encode_with(self, index_file: str, export: ExportRecord, common_folder: str = "") -> bytes:
        """Return the record's JSON, with one export's entry replaced. The others take its files in a common folder."""
        others = {
            name: other.with_files_of(export, common_folder) if other.has_files_in(common_folder) else other
            for name, other in self.exports.items()
        }
        exports = dict(sorted((others | {index_file: export}).items()))
        text = ExportFolderRecord(format_version=1, exports=exports).model_dump_json(indent=2, exclude_defaults=True)
        return f"{text}\n".encode()


def read_record(folder: Path) -> ExportFolderRecord | list[str]:
    """Read a folder's record, or the bare list of names that the first release kept."""
    path = folder / RECORD_NAME
    if not path.exists():
        return ExportFolderRecord(format_version=1, exports={})
    check_file(path, MAX_TEXT_BYTES)
    data = path.read_bytes().removeprefix(b"\xef\xbb\xbf").lstrip()
    try:
        if data.startswith(b"["):
            return TypeAdapter(list[FileName]).validate_json(data)
        return ExportFolderRecord.model_validate_json(data)
    except ValidationError as error:
        raise InputError(
            f"{path} is damaged, or from a later Pyrelago: {describe_validation_error(error)}. "
            "It tells an export's files from your edits. Restore it from version control, "
            "or delete it and export again."
        ) from error


def file_checksum(path: Path) -> str:
    """Return a file's checksum. A text file has the same one with either line ending, since git converts them.

    A Godot scene has the same one with the ids that Godot's editor adds whenever it saves one.
    """
    is_binary = path.name.removesuffix(NEW_VERSION_SUFFIX).endswith(_BINARY_SUFFIXES)
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        while block := stream.read(_BLOCK_BYTES):
            data = block if is_binary else (block + stream.readline()).replace(b"\r\n", b"\n")
            digest.update(_GODOT_IDS.sub(b"", data) if path.suffix == ".tscn" else data)
    return digest.hexdigest()[:CHECKSUM_DIGITS]
