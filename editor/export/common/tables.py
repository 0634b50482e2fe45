"""Writing plants, objects and markers as tables, in binary or as CSV."""

import csv
import json
from collections.abc import Iterable, Sequence

import numpy as np

from pyrelago.editor.export.common.poses import InstancePoses, plant_poses
from pyrelago.editor.export.exporter import ExportJob
from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.world.core.arrays import Array
from pyrelago.world.io.table.cells import escape_formula
from pyrelago.world.objects.item import IslandItem
from pyrelago.world.objects.poses import angles_of


def write_binary_plants(job: ExportJob, exported: ExportedIsland) -> dict[str, object]:
    """Write an island's `plants.bin`, with six float32 for each plant, and return its entry for `level.json`."""
    name = f"{exported.folder}/plants.bin"
    count = 0
    with job.staging.path_for(name).open("wb") as stream:
        for prototypes, poses in plant_poses(exported, job.progress):
            stream.write(np.column_stack([*poses, prototypes]).astype("<f4").tobytes())
            count += len(prototypes)
    return {"raw": name, "count": count, "fields": [*InstancePoses._fields, "prototype"]}


def write_csv(staging: StagingFolder, name: str, header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Write a CSV file in UTF-8, and return its name."""
    with staging.path_for(name).open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(header)
        writer.writerows(rows)
    return name


def rounded_columns(*columns: Array, decimals: int = 4) -> list[list[float]]:
    """Return each column as a list of rounded floats, with no negative zero."""
    return [(column.round(decimals) + 0.0).tolist() for column in columns]


def angle_columns(rotations: Array) -> Array:
    """Return three rows, of the turns, the pitches and the rolls in degrees that give some rotation matrices."""
    angles = map(angles_of, rotations)
    return np.reshape([(one["turn_deg"], one["pitch_deg"], one["roll_deg"]) for one in angles], (-1, 3)).T


def item_cells(item: IslandItem) -> tuple[str, str, str]:
    """Return the cells for an item's id, its group, and its properties as JSON."""
    return item.id, escape_formula(item.group or ""), json.dumps(item.properties, ensure_ascii=False)
