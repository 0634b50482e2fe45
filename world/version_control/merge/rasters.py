"""Merging the files of modifiers' rasters, which are sparse, and of which some mean nothing without another."""

from collections.abc import Iterator
from pathlib import Path

from pyrelago.world.core.grid import Grid
from pyrelago.world.core.layer import LayerKind
from pyrelago.world.modifiers.kinds.layers import (
    FLAMMABILITY_COVER,
    MATERIAL_COVER,
    PAINTED_FLAMMABILITY,
    PAINTED_MATERIAL,
)
from pyrelago.world.modifiers.stack import MODIFIERS_GROUP
from pyrelago.world.storage.files.array_file import ArrayFile
from pyrelago.world.storage.files.layout import (
    ARRAY_SUFFIX,
    RASTER_LIST_SUFFIX,
    holds_materials,
    layer_kind_of,
    path_parts,
    raster_path,
    region_key_of,
)
from pyrelago.world.storage.files.legends import IdLegend
from pyrelago.world.storage.files.world_files import FileContent, WorldFiles
from pyrelago.world.storage.format.raster_lists import encode_raster_list, listed_paths
from pyrelago.world.storage.format.things import WorldThings
from pyrelago.world.version_control.merge.questions import Sides

_PAIRS: tuple[tuple[LayerKind, ...], ...] = (
    (MATERIAL_COVER, PAINTED_MATERIAL),
    (FLAMMABILITY_COVER, PAINTED_FLAMMABILITY),
)
"""A sample of these is taken from one side in both, or it could be one side's paint under the other's stroke."""


def is_raster_path(path: str) -> bool:
    """Return whether one of a world's files is a region of a modifier's raster."""
    return path.endswith(ARRAY_SUFFIX) and path_parts(path).kind == MODIFIERS_GROUP


def merged_together(path: str) -> tuple[str, ...]:
    """Return the paths of the raster files that are merged as one with this, itself among them."""
    island_id, _, id = path_parts(path)
    pair = next((pair for pair in _PAIRS if layer_kind_of(path) in pair), ())
    return tuple(raster_path(island_id, id, kind, region_key_of(path)) for kind in pair) or (path,)


def raster_versions(path: str, versions: Sides[WorldFiles], grid: Grid) -> Sides[ArrayFile]:
    """Return the three versions of a raster's file. One that was never painted there is blank."""

    def version(files: WorldFiles) -> ArrayFile:
        if isinstance(file := files.get(path), ArrayFile):
            return file
        legend = _materials_of(files or versions.mine) if holds_materials(layer_kind_of(path)) else IdLegend()
        return ArrayFile.blank(path, grid.region_rect(region_key_of(path)).shape, legend)

    return Sides(*map(version, versions))


def lists_of_lost_rasters(versions: Sides[WorldFiles], merged: WorldFiles) -> Iterator[tuple[str, FileContent]]:
    """Yield each list of a modifier's rasters with only the files that a version has lost, and the merge lacks too.

    A file that is there needs no listing until the merged world is saved.
    """
    for path in [path for path in merged if path.endswith(RASTER_LIST_SUFFIX)]:
        lost = {own for files in versions for own in listed_paths(files, path) if own not in files} - merged.keys()
        yield path, encode_raster_list(sorted(lost), lost)


def _materials_of(files: WorldFiles) -> IdLegend:
    materials = {path: content for path, content in files.items() if path.startswith("materials/")}
    return IdLegend(thing.id for thing in WorldThings(materials, Path()).of("materials"))
