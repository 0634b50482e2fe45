"""Recognising the untouched files of an export by the first release, which listed them without checksums."""

import json
import struct
from pathlib import Path

import zstandard

from pyrelago import resources
from pyrelago.editor.export.record import ExportFolderRecord, ExportRecord, file_checksum
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.world.core.region import checksum_of
from pyrelago.world.io.mesh.plain_glb import read_plain_glb, write_plain_glb

_GODOT_INDEX = "level/level.res"
_JSON_INDEX = "level.json"
_RESOURCE_CONTAINER = struct.Struct("<4s4I")
_RESOURCE_MAGIC = b"RSCC"
_RESOURCE_HEADER_BYTES = 173
_RESOURCE_HEADER_CHECKSUM = "ffd212ec2985e11b"
"""Every resource that the first release wrote starts alike. One that Godot saves has a UID there."""


def record_from_names(folder: Path, names: list[str]) -> ExportFolderRecord:
    """Make a folder's record from the first release's list of names.

    A file gets a checksum only where there is proof of what was written. The others count as edited.
    """
    shipped: dict[str, str] = json.loads(resources.read_text("first-export.json"))
    godot_export = ExportRecord()
    json_export = ExportRecord()
    for name in names:
        path = folder / name
        is_resource = name.endswith(".res")
        export = godot_export if is_resource or (name in shipped and name != "import.gd") else json_export
        if is_resource and path.is_file() and _is_exported_resource(path.read_bytes()):
            export.files[name] = file_checksum(path)
        else:
            export.files[name] = shipped.get(name)
        if path.name in ("overview.res", "combustion.exr"):
            export.islands[name.rpartition("/")[0]] = None
    game = {name: checksum for name, checksum in shipped.items() if name.startswith("game/")}
    if any((folder / name).is_file() and file_checksum(folder / name) == game[name] for name in game):
        godot_export.files |= game  # the first release wrote the small game without listing it
    return ExportFolderRecord(format_version=1, exports={_GODOT_INDEX: godot_export, _JSON_INDEX: json_export})


def old_mesh_checksums(staging: StagingFolder) -> dict[str, str]:
    """Return the checksums that the first release's versions of the staged meshes had, where the record lacks them.

    It wrote the same meshes without normals. A file that has such a checksum is no edit, and may be replaced.
    """
    return {
        name: checksum_of(_without_normals(staging.path / name))
        for name, checksum in staging.previous.files.items()
        if checksum is None and name.endswith(".glb") and (staging.path / name).is_file()
    }


def _without_normals(glb_path: Path) -> bytes:
    """Return a mesh's file as the first release wrote it, or as it is now if that could not have written it."""
    data = glb_path.read_bytes()
    nodes = read_plain_glb(data)
    return write_plain_glb(nodes) if nodes else data


def _is_exported_resource(data: bytes) -> bool:
    """Return whether a Godot resource is as an export wrote it. Godot's own have small blocks and another header."""
    try:
        magic, _, block_size, size, packed_size = _RESOURCE_CONTAINER.unpack_from(data)
        end = _RESOURCE_CONTAINER.size + packed_size
        if (magic, block_size, data[end:]) != (_RESOURCE_MAGIC, size + 1, _RESOURCE_MAGIC):
            return False
        unpacked = zstandard.decompress(data[_RESOURCE_CONTAINER.size : end])
    except (struct.error, zstandard.ZstdError):
        return False
    return checksum_of(unpacked[:_RESOURCE_HEADER_BYTES]) == _RESOURCE_HEADER_CHECKSUM
