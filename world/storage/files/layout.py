"""The paths of the files in a world's folder. Each is relative to the folder, with forward slashes."""

import os
import re
from pathlib import Path
from typing import NamedTuple, get_args

from pyrelago.world.core.art_paths import is_portable
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.layer import LAYER_KINDS, MATERIAL, LayerKind
from pyrelago.world.core.record import is_reserved_name
from pyrelago.world.core.region import CHECKSUM_DIGITS
from pyrelago.world.io.mesh.reader import MODEL_SUFFIXES
from pyrelago.world.io.mesh.referenced_files import REFERENCED_SUFFIXES
from pyrelago.world.io.raster.formats.detection import READ_SUFFIXES
from pyrelago.world.modifiers.core.ground import PLANTS_GROUP
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.kinds import AnyModifier
from pyrelago.world.modifiers.stack import MODIFIERS_GROUP

FORMAT = "pyrelago-world"
FORMAT_VERSION = 10
FIRST_FOLDER_VERSION = 9
"""The first format in which each thing has a file of its own."""
WORLD_FILE = "world.json"
GROWTH_FILE = "growth.json"
UPGRADE_FILE = "upgrade.txt"
ISLANDS_FOLDER = "islands"
CACHE_FOLDER = "cache"
TEXT_SUFFIX = ".json"
ARRAY_SUFFIX = ".npy.zst"
MESH_SUFFIX = ".glb"
RASTER_LIST_SUFFIX = ".regions.txt"
ART_FOLDER = "art"
ART_SUFFIXES = *MODEL_SUFFIXES, *REFERENCED_SUFFIXES, *READ_SUFFIXES
WORLD_KINDS = "materials", "scenarios", "species", "prefabs", "assemblies"
"""The kinds of thing that a world has. Each is the name of a folder."""
PATHS_GROUP = "paths"
"""The folder in which format 9 had an island's paths."""
ISLAND_KINDS = "objects", "markers", "lines", "zones", MODIFIERS_GROUP, PATHS_GROUP, "instances"
"""The kinds of thing that an island has. Each is the name of a folder in the island's."""
REGION_GROUPS = *LAYER_KINDS, PLANTS_GROUP
"""The folders of an island that have a file for each region."""
MODIFIER_TYPES: dict[str, type[Modifier]] = {
    record.model_fields["kind"].default: record for record in get_args(get_args(AnyModifier)[0])
}
RASTER_KINDS = {kind.name: kind for record in MODIFIER_TYPES.values() for kind in record.raster_kinds}

_ID = "[a-z0-9][a-z0-9-]{0,39}"
_ISLAND = f"{ISLANDS_FOLDER}/(?P<island>{_ID})_?"
_NUMBER = "(?:0|[1-9][0-9]{0,3})"
_KEY = f"{_NUMBER}_{_NUMBER}"
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        rf"{_ISLAND}/(?P<kind>{'|'.join(ISLAND_KINDS)})/(?P<id>{_ID})_?\.json",
        rf"{_ISLAND}/(?P<kind>{'|'.join(REGION_GROUPS)})/(?P<id>{_KEY})\.npy\.zst",
        rf"{_ISLAND}/(?P<kind>{MODIFIERS_GROUP})/(?P<id>{_ID})_?\.({'|'.join(RASTER_KINDS)})\.{_KEY}\.npy\.zst",
        rf"{_ISLAND}/{MODIFIERS_GROUP}/(?P<id>{_ID})_?\.(?P<kind>regions)\.txt",
        rf"{_ISLAND}/(?P<kind>{PATHS_GROUP})/(?P<id>{_ID})_?\.npy\.zst",
        rf"(?P<kind>{ISLANDS_FOLDER})/(?P<island>(?P<id>{_ID}))_?/island\.json",
        rf"(?P<island>)(?P<kind>{'|'.join(WORLD_KINDS)})/(?P<id>{_ID})_?\.json",
        rf"(?P<island>)(?P<kind>species|prefabs)/(?P<id>{_ID})_?\.[0-9a-f]{{{CHECKSUM_DIGITS}}}\.glb",
        r"(?P<island>)(?P<id>)(?P<kind>world|growth)\.json",
    )
]
_LEGACY_PATTERN = re.compile(
    rf"({ISLANDS_FOLDER}/{_ID}_?/[a-z]+/([0-9]+_[0-9]+|overview)\.[0-9a-f]{{{CHECKSUM_DIGITS}}}\.npy\.zst"
    rf"|{ISLANDS_FOLDER}/{_ID}_?/{MODIFIERS_GROUP}/{_ID}_?\.npy\.zst"  # where git moves a path's file of format 9
    rf"|prototypes/{_ID}_?\.[0-9a-f]{{{CHECKSUM_DIGITS}}}\.glb)(\.partial)?"
)


class PathParts(NamedTuple):
    """What a file's path says about the file."""

    island: str
    """The id of the island that it belongs to, or "" if it belongs to the whole world."""
    kind: str
    """The name of its folder; "islands", "world" or "growth"; or "regions" for the list of a modifier's rasters."""
    id: str
    """The id of the thing that owns it, a region's `ROW_COLUMN`, or a path within the art folder."""


def parse_path(path: str) -> PathParts | None:
    """Return what a path says, or None if no file of a world has such a path."""
    if is_art_path(path):
        return PathParts("", ART_FOLDER, path.partition("/")[2])
    for pattern in _PATTERNS:
        if match := pattern.fullmatch(path):
            return PathParts(*match.group("island", "kind", "id"))
    return None


def path_parts(path: str) -> PathParts:
    """Return what the path of one of a world's files says."""
    parts = parse_path(path)
    assert parts is not None, path
    return parts


def is_art_path(path: str) -> bool:
    """Return whether a path is that of a model, an image or the like in the art folder."""
    return path.startswith(f"{ART_FOLDER}/") and path.lower().endswith(ART_SUFFIXES) and is_portable(path)


def lies_in_art(file: Path, art_path: str) -> bool:
    """Return whether a file on the disk is the one that has this path within the art folder of a saved world."""
    names = ART_FOLDER, *art_path.split("/")
    parts = Path(os.path.realpath(file)).parts
    return parts[-len(names) :] == names and Path(*parts[: -len(names)], WORLD_FILE).is_file()


def is_asset_path(path: str) -> bool:
    """Return whether one of a world's files is a mesh or an image, which no fire needs."""
    return path.endswith(MESH_SUFFIX) or is_art_path(path)


def is_legacy_path(path: str) -> bool:
    """Return whether a path is that of a region, an overview or a mesh of formats 1 to 8."""
    return bool(_LEGACY_PATTERN.fullmatch(path))


def file_stem(id: str) -> str:
    """Return an id as it is spelled in a path, where a name that Windows reserves gains an underscore."""
    return f"{id}_" if is_reserved_name(id) else id


def island_folder(island_id: str) -> str:
    """Return the path of an island's folder, with a slash at its end."""
    return f"{ISLANDS_FOLDER}/{file_stem(island_id)}/"


def thing_path(kind: str, id: str, island_id: str = "", suffix: str = TEXT_SUFFIX) -> str:
    """Return the path of a thing's file. `island_id` counts only for the kinds that an island has."""
    if kind == ISLANDS_FOLDER:
        return f"{island_folder(id)}island{suffix}"
    return f"{island_folder(island_id) if kind in ISLAND_KINDS else ''}{kind}/{file_stem(id)}{suffix}"


def mesh_path(kind: str, id: str, checksum: str) -> str:
    """Return the path of one of the meshes of a species or a prefab."""
    return thing_path(kind, id, suffix=f".{checksum}{MESH_SUFFIX}")


def region_path(island_id: str, group: str, key: TileKey) -> str:
    """Return the path of one region of a layer, or of an island's plants."""
    return f"{island_folder(island_id)}{group}/{key_name(key)}{ARRAY_SUFFIX}"


def raster_path(island_id: str, modifier_id: str, kind: LayerKind, key: TileKey) -> str:
    """Return the path of one region of one of a modifier's rasters."""
    return thing_path(MODIFIERS_GROUP, modifier_id, island_id, f".{kind.name}.{key_name(key)}{ARRAY_SUFFIX}")


def array_group(path: str) -> str:
    """Return what an array file is part of: a layer or a raster by its kind's name, "plants" or "paths"."""
    folder, name = path.split("/")[-2:]
    return name.split(".")[1] if folder == MODIFIERS_GROUP else folder


def layer_kind_of(path: str) -> LayerKind | None:
    """Return the kind of the layer or the raster that an array file is a region of, or None if it has records."""
    return (RASTER_KINDS if path.split("/")[-2] == MODIFIERS_GROUP else LAYER_KINDS).get(array_group(path))


def holds_materials(kind: LayerKind | None) -> bool:
    """Return whether a layer's or a raster's values are indices of materials."""
    return kind is not None and kind.dtype == MATERIAL.dtype


def region_key_of(path: str) -> TileKey:
    """Return the row and the column of the region in an array file."""
    return parse_key(path.rpartition("/")[2].removesuffix(ARRAY_SUFFIX).rpartition(".")[2])


def overview_path(island_id: str, group: str) -> str:
    """Return the path of the overview of one of an island's layers, or of its plants."""
    return f"{CACHE_FOLDER}/{file_stem(island_id)}/{group}.overview"


def result_folder(island_id: str) -> str:
    """Return the path of the folder in which an island's result is cached, with a slash at its end."""
    return f"{CACHE_FOLDER}/{file_stem(island_id)}/result/"


def key_name(key: TileKey) -> str:
    """Return a row and a column as `ROW_COLUMN`."""
    return f"{key[0]}_{key[1]}"


def parse_key(name: str) -> TileKey:
    """Return the row and the column in `ROW_COLUMN`."""
    row, column = name.split("_")
    return int(row), int(column)


def world_folder(path: Path | str) -> Path:
    """Return a world's folder, given either that folder or its `world.json`."""
    path = Path(path)
    return path.parent if path.name == WORLD_FILE else path


def check_inside(folder: Path, path: Path | str) -> None:
    """Raise `InputError` if a path leads, through a link, out of a world's resolved folder.

    Strings are compared, since doing this with `Path` takes longer than reading a small file.
    """
    prefix = os.path.normcase(folder).rstrip(os.sep) + os.sep
    if not (os.path.normcase(os.path.realpath(path)) + os.sep).startswith(prefix):
        raise InputError(f"{path} is a link that leads out of the world's folder. Put the file itself there.")
