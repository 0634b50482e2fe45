"""The names and paths of the files in a world's folder.

A file is named for its content, so a new file never overwrites an old one that differs.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.record import is_reserved_name
from pyrelago.world.core.region import CHECKSUM_DIGITS
from pyrelago.world.io.atomic_writes import PARTIAL_SUFFIX

FORMAT_VERSION = 8
ISLANDS_FOLDER = "islands"
PROTOTYPES_FOLDER = "prototypes"
PART_MESH_ID = "part"
"""Takes the place of a prototype's id in the file name of a prefab's mesh."""
_CHECKSUM = f"[0-9a-f]{{{CHECKSUM_DIGITS}}}"
_SAVED_FILE_PATTERNS = {
    f"{ISLANDS_FOLDER}/*/*/*": re.compile(rf"(\d+_\d+|overview)\.{_CHECKSUM}\.npy\.zst"),
    f"{PROTOTYPES_FOLDER}/*": re.compile(rf"[a-z0-9-]+_?\.{_CHECKSUM}\.glb"),
}


def file_stem(id: str, format_version: int = FORMAT_VERSION) -> str:
    """Return an id as it is spelled in a path. From format 7 on, a name that Windows reserves gains an underscore."""
    return f"{id}_" if format_version >= 7 and is_reserved_name(id) else id


def regions_folder(folder: Path, island_id: str, group: str, format_version: int = FORMAT_VERSION) -> Path:
    """Return the folder of one group of an island's regions: a layer, its plants, or what its paths cover."""
    return folder / ISLANDS_FOLDER / file_stem(island_id, format_version) / group


def region_key_name(key: TileKey) -> str:
    """Return a region's row and column as `ROW_COLUMN`, as in the manifest and in the region's file name."""
    return f"{key[0]}_{key[1]}"


def region_file_name(key: TileKey, checksum: str) -> str:
    """Return the name of the file of a region or a chunk."""
    return f"{region_key_name(key)}.{checksum}.npy.zst"


def overview_file_name(digest: str) -> str:
    """Return the name of an overview's file, given the digest of the regions that it summarises."""
    return f"overview.{digest}.npy.zst"


def mesh_path(folder: Path, prototype_id: str, checksum: str, format_version: int = FORMAT_VERSION) -> Path:
    """Return the path of a mesh's GLB file in a world's folder."""
    return folder / PROTOTYPES_FOLDER / f"{file_stem(prototype_id, format_version)}.{checksum}.glb"


def list_saved_files(folder: Path) -> Iterator[Path]:
    """Yield every region, overview and mesh file in a folder that a save may have written, whole or partial."""
    for pattern, name in _SAVED_FILE_PATTERNS.items():
        yield from (path for path in folder.glob(pattern) if name.fullmatch(path.name.removesuffix(PARTIAL_SUFFIX)))


def check_inside(folder: Path, path: Path) -> None:
    """Raise `InputError` if a path leads, through a link, out of a world's resolved folder.

    Strings are compared, since doing this with `Path` takes longer than reading a small file.
    """
    prefix = os.path.normcase(folder).rstrip(os.sep) + os.sep
    if not (os.path.normcase(os.path.realpath(path)) + os.sep).startswith(prefix):
        raise InputError(f"{path} is a link that leads out of the world's folder. Put the file itself there.")
