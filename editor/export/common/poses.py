"""An island's plants and objects, as tables."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.fire.solver.inputs.trees import plants_in_block
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.terrain.surface import heights_at


class InstancePoses(NamedTuple):
    """In metres from the island's origin, with a turn in radians that is clockwise from above."""

    x: Array
    y: Array
    z: Array
    turn: Array
    scale: Array


def plant_poses(part: ExportedIsland, progress: Progress) -> Iterator[tuple[Array, InstancePoses]]:
    """Region by region, with each one's prototype."""
    grid = part.island.grid
    for key in track_progress(
        grid.regions_in(grid.rect) if part.island.plants.chunks else (), "Writing plants", progress
    ):
        plants, _ = plants_in_block(part.conditions, grid.region_rect(key))
        x, z, turn, scale = (plants[name].astype(float) for name in ("x", "z", "turn", "scale"))
        yield plants["prototype"], InstancePoses(x, heights_at(part.island, x, z), z, turn, scale)


def object_poses(part: ExportedIsland) -> InstancePoses:
    """One for each placement."""
    x, z, lift_m, turn_deg = part.conditions.parts.poses.T
    return InstancePoses(x, heights_at(part.island, x, z) + lift_m, z, np.radians(turn_deg), np.ones(len(x)))


def write_plant_records(part: ExportedIsland, stage: StagingFolder, progress: Progress) -> dict[str, object]:
    """Six float32 for each."""
    name = f"{part.folder}/plants.bin"
    count = 0
    with stage.path_for(name).open("wb") as stream:
        for prototypes, poses in plant_poses(part, progress):
            stream.write(np.column_stack([*poses, prototypes]).astype("<f4").tobytes())
            count += len(prototypes)
    return {"raw": name, "count": count, "fields": [*InstancePoses._fields, "prototype"]}


def write_csv(name: str, header: Sequence[str], rows: Iterable[Iterable[object]], stage: StagingFolder) -> str:
    with stage.path_for(name).open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(header)
        writer.writerows(rows)
    return name


def numbers(*columns: Array, decimals: int = 4) -> list[list[float]]:
    """Each column as plain floats."""
    return [(column.round(decimals) + 0.0).tolist() for column in columns]
