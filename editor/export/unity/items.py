"""Writing the tables of an island's objects and markers, in Unity's axes: x is east, y is up and z is north."""

from collections.abc import Iterator

from pyrelago.editor.export.common.poses import ItemTransforms, marker_transforms, object_transforms
from pyrelago.editor.export.common.tables import angle_columns, item_cells, rounded_columns, write_csv
from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.world.core.grid import Grid
from pyrelago.world.io.table.cells import escape_formula
from pyrelago.world.model.island import Island

_POSE_HEADER = "x", "y", "z", "yaw"
_ITEM_HEADER = "id", "group", "properties"
_OBJECT_HEADER = "name", "prefab", *_POSE_HEADER, "pitch", "roll", "scaleX", "scaleY", "scaleZ", *_ITEM_HEADER
_MARKER_HEADER = "name", "kind", *_POSE_HEADER, "size", *_ITEM_HEADER


def write_item_tables(staging: StagingFolder, exported: ExportedIsland) -> dict[str, str]:
    """Write an island's tables of objects and of markers, and return their entries for `level.json`."""
    island = exported.island
    return {
        "objects": write_csv(staging, f"{exported.folder}/objects.csv", _OBJECT_HEADER, _object_rows(island)),
        "markers": write_csv(staging, f"{exported.folder}/markers.csv", _MARKER_HEADER, _marker_rows(island)),
    }


def _object_rows(island: Island) -> Iterator[tuple[object, ...]]:
    transforms = object_transforms(island)
    columns = *_pose_columns(transforms, island.grid), *rounded_columns(*transforms.scales.T, decimals=6)
    for placement, *numbers in zip(island.objects.placements, *columns, strict=True):
        yield escape_formula(placement.name), placement.prefab, *numbers, *item_cells(placement)


def _marker_rows(island: Island) -> Iterator[tuple[object, ...]]:
    columns = _pose_columns(marker_transforms(island), island.grid)[: len(_POSE_HEADER)]
    for marker, *numbers in zip(island.markers, *columns, strict=True):
        yield escape_formula(marker.name), escape_formula(marker.kind), *numbers, marker.size_m, *item_cells(marker)


def _pose_columns(transforms: ItemTransforms, grid: Grid) -> list[list[float]]:
    """Return the columns of x, y, z, yaw, pitch and roll. Unity too rolls first, then pitches and then turns.

    The land is mirrored in z and an imported mesh in x, which are half a turn apart. Unity's pitch lowers the front,
    and the mirror swaps the side that a roll raises.
    """
    x, y, z = transforms.positions.T
    turn_deg, pitch_deg, roll_deg = angle_columns(transforms.rotations)
    west, north = grid.origin
    return rounded_columns(x + west, y, -(z + north), (turn_deg + 180) % 360, -pitch_deg, -roll_deg)
