"""Writing an island's plants, objects and markers as Data Tables: X is east, Y is south and Z is up, in centimetres."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from pyrelago.editor.export.common.poses import marker_transforms, object_transforms, plant_poses
from pyrelago.editor.export.common.tables import angle_columns, item_cells, rounded_columns, write_csv
from pyrelago.editor.export.exporter import ExportJob
from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.progress import Progress
from pyrelago.world.io.table.cells import escape_formula
from pyrelago.world.model.island import Island

_POSE_HEADER = "X", "Y", "Z", "Yaw"
_ITEM_HEADER = "Id", "Group", "Properties"
_PLANT_HEADER = "Name", "Prototype", *_POSE_HEADER, "Scale"
_TILT_AND_SCALE_HEADER = "Pitch", "Roll", "ScaleX", "ScaleY", "ScaleZ"
_OBJECT_HEADER = "Name", "Label", "Prefab", *_POSE_HEADER, "Scale", *_TILT_AND_SCALE_HEADER, *_ITEM_HEADER
_MARKER_HEADER = "Name", "Label", "Kind", *_POSE_HEADER, "Size", *_ITEM_HEADER
_FRONT_TO_EAST = np.array([(0, 0, 1), (0, 1, 0), (-1, 0, 0)])
"""The quarter turn that takes a prefab's front to its east side, which is the axis that Unreal calls forward."""


def write_data_tables(job: ExportJob, exported: ExportedIsland) -> dict[str, str]:
    """Write an island's tables of plants, objects and markers, and return their entries for `level.json`."""
    tables = {
        "plants": (_PLANT_HEADER, _plant_rows(exported, job.progress)),
        "objects": (_OBJECT_HEADER, _object_rows(exported.island)),
        "markers": (_MARKER_HEADER, _marker_rows(exported.island)),
    }
    return {name: write_csv(job.staging, f"{exported.folder}/{name}.csv", *table) for name, table in tables.items()}


def _plant_rows(exported: ExportedIsland, progress: Progress) -> Iterator[tuple[object, ...]]:
    ids = [prototype.traits.id for prototype in exported.world.prototypes]
    row_numbers = count()
    for prototypes, poses in plant_poses(exported, progress):
        columns = _pose_columns(poses.x, poses.y, poses.z, np.degrees(poses.turn), exported.island.grid)
        columns += rounded_columns(poses.scale, decimals=6)
        for prototype, *numbers in zip(prototypes.tolist(), *columns, strict=True):
            yield next(row_numbers), ids[prototype], *numbers


def _object_rows(island: Island) -> Iterator[tuple[object, ...]]:
    """A Rotator pitches and rolls the X axis as a placement's angles do its front."""
    placements = island.objects.placements
    positions, rotations, scales = object_transforms(island)
    turn_deg, pitch_deg, roll_deg = angle_columns(rotations @ _FRONT_TO_EAST)
    x, y, z = positions.T
    columns = (
        *_pose_columns(x, y, z, (turn_deg + 90) % 360, island.grid),
        [placement.scale for placement in placements],
        *rounded_columns(pitch_deg, roll_deg, decimals=2),
        *rounded_columns(*scales.T[[0, 2, 1]], decimals=6),
    )
    for row, (placement, *numbers) in enumerate(zip(placements, *columns, strict=True)):
        yield row, escape_formula(placement.name), placement.prefab, *numbers, *item_cells(placement)


def _marker_rows(island: Island) -> Iterator[tuple[object, ...]]:
    """A marker has no mesh, so its yaw points X the way that it faces."""
    x, y, z = marker_transforms(island).positions.T
    yaw_deg = np.array([(marker.turn_deg + 90) % 360 for marker in island.markers])
    sizes_cm = rounded_columns(np.array([100 * marker.size_m for marker in island.markers]), decimals=2)
    columns = _pose_columns(x, y, z, yaw_deg, island.grid) + sizes_cm
    for row, (marker, *numbers) in enumerate(zip(island.markers, *columns, strict=True)):
        yield row, escape_formula(marker.name), escape_formula(marker.kind), *numbers, *item_cells(marker)


def _pose_columns(east_m: Array, up_m: Array, south_m: Array, yaw_deg: Array, grid: Grid) -> list[list[float]]:
    """Return the columns of `_POSE_HEADER`, from offsets to the island's origin. Unreal's yaw is clockwise too."""
    west, north = grid.origin
    return rounded_columns(100 * (east_m + west), 100 * (south_m + north), 100 * up_m, yaw_deg, decimals=2)
