"""Writing `level.json` and the meshes that it names. docs/export.md defines the file."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from pyrelago.editor.export.common.ground_textures import TEXTURES_FOLDER
from pyrelago.editor.export.common.maps import UNBURNT_S
from pyrelago.editor.export.common.meshes import MESHES_FOLDER, MeshFiles
from pyrelago.editor.export.common.poses import marker_transforms
from pyrelago.editor.export.common.tables import rounded_columns
from pyrelago.editor.export.common.water import write_water
from pyrelago.editor.export.exporter import ExportJob, LevelLayout
from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.editor.export.stamps import stamp_of
from pyrelago.editor.export.steps import StepFacts
from pyrelago.fire.fuel.materials import rothermel_values
from pyrelago.world.core.arrays import Array
from pyrelago.world.model.island import Island
from pyrelago.world.objects.item import IslandItem
from pyrelago.world.objects.poses import bases, origins
from pyrelago.world.terrain.palette import Material
from pyrelago.world.terrain.surface import SEA_LEVEL_M

LEVEL_VERSION = 1
LEVEL_JSON_LAYOUT = LevelLayout(index_file="level.json", meshes_folder=MESHES_FOLDER, textures_folder=TEXTURES_FOLDER)

IslandJson = dict[str, Any]
"""An island's entry in `level.json`."""


def write_islands(job: ExportJob, write_island: Callable[[ExportJob, ExportedIsland], IslandJson]) -> list[IslandJson]:
    """Write each island's files, and return the islands' entries.

    `write_island` returns the keys that are the exporter's own. An island that is carried, or has not changed, keeps
    the previous export's entry.
    """
    previous = {}
    if job.staging.previous.steps or any(exported.is_carried for exported in job.islands):
        level = json.loads(job.staging.read_previous_index()) if job.staging.is_previous_index_intact() else {}
        previous = {entry["id"]: entry for entry in level.get("islands", ())}
    return [_export_island(job, one, write_island, previous.get(one.island.id, {})) for one in job.islands]


def _export_island(
    job: ExportJob,
    exported: ExportedIsland,
    write_island: Callable[[ExportJob, ExportedIsland], IslandJson],
    previous: IslandJson,
) -> IslandJson:
    entry = previous

    def facts() -> StepFacts:
        return {"in the index": stamp_of(json.dumps(entry))}

    def write() -> StepFacts:
        nonlocal entry
        entry = _describe_island(exported.island) | write_water(job, exported) | write_island(job, exported)
        return facts()

    if exported.is_carried:
        job.steps.carry(exported.folder)
    else:
        default_wind = () if exported.scenarios else job.world.scenarios[:1]  # that of an unlit island's flow map
        inputs = job.definitions_stamp, exported.inputs, default_wind
        job.steps.run(exported.folder, inputs, write, lambda recorded: recorded if recorded == facts() else None)
    return entry


def write_level_json(
    job: ExportJob,
    islands: list[IslandJson],
    unburnt_s: float = UNBURNT_S,
    meshes: MeshFiles | None = None,
    **extra_keys: object,
) -> None:
    """Write the meshes of all plants and prefabs, and then `level.json`."""
    world = job.world
    level = {
        "format": "pyrelago-level",
        "format_version": LEVEL_VERSION,
        "sea_level_m": SEA_LEVEL_M,
        "unburnt_s": unburnt_s,
        "palette": [_describe_material(material) for material in world.palette],
        "fire": world.fire.model_dump(),
        "presentation": world.presentation.model_dump(),
        "scenarios": [scenario.model_dump() | {"pace": scenario.pace} for scenario in world.scenarios],
        "islands": islands,
        "prefabs": [prefab.model_dump(mode="json") for prefab in world.prefabs.entries],
        **(meshes or MeshFiles(job)).write_all(),
        **extra_keys,
    }
    job.staging.write(LEVEL_JSON_LAYOUT.index_file, json.dumps(level, indent=2, ensure_ascii=False) + "\n")


def _describe_material(material: Material) -> dict[str, Any]:
    """Return a material's fields, with the numbers that an engine needs to spread a standard fuel."""
    rothermel = {"rothermel": rothermel_values(material)} if material.standard_fuel else {}
    return material.model_dump(exclude={"texture"}) | rothermel


def _describe_island(island: Island) -> IslandJson:
    poses = island.objects.poses
    markers = marker_transforms(island)
    return {
        "id": island.id,
        "name": island.name,
        "origin": island.grid.origin,
        "rows": island.grid.rows,
        "columns": island.grid.columns,
        "spacing_m": island.grid.spacing_m,
        "objects": _describe_items(island.objects.placements, origins(poses, island), bases(poses)),
        "markers": _describe_items(island.markers, markers.positions, markers.rotations),
    }


def _describe_items(items: Sequence[IslandItem], positions: Array, matrices: Array) -> list[dict[str, Any]]:
    """Return each object's or marker's fields, with the position and the matrix that follow from them."""
    return [
        item.model_dump() | {"position": position, "basis": basis}
        for item, position, basis in zip(items, *rounded_columns(positions, matrices, decimals=9), strict=True)
    ]
