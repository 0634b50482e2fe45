"""Choosing which islands an export writes, and which it carries over from the previous export."""

from collections.abc import Sequence
from dataclasses import replace

from pyrelago.editor.export.exporter import Exporter
from pyrelago.editor.export.islands import SCENARIO_FIELDS_WITHOUT_EFFECT, ExportedIsland, scenarios_by_island
from pyrelago.editor.export.record import ExportedIslandRecord
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.editor.export.stamps import code_stamp
from pyrelago.world.assets.ground.images import ground_source, source_checksum
from pyrelago.world.core.region import checksum_of
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World


def select_islands(
    world: World, exporter: Exporter, chosen: Sequence[Island], staging: StagingFolder, *, keep_others: bool
) -> tuple[ExportedIsland, ...]:
    """Return the islands that the level is to have, and note them in the staging folder for the new record.

    `keep_others` adds those that the folder already has. Each is carried over if its files still fit the level, and
    is otherwise written again.
    """
    scenarios = scenarios_by_island(world)
    chosen_ids = {island.id for island in chosen}
    layout = exporter.layout_for(world)
    prefix = layout.islands_prefix if layout else ""
    other_folders = set(staging.previous.islands) if keep_others else set()
    can_carry = bool(
        layout
        and other_folders
        and staging.is_previous_index_intact()
        and all(map(staging.is_previous_complete, layout.shared_folders))
    )
    selected = []
    for island in world.islands:
        exported = ExportedIsland(world, island, scenarios[island.id])
        folder = prefix + exported.folder
        own_folders = other_folders & {folder, prefix + island.id}  # older exports always used the bare id
        other_folders -= own_folders
        if island.id not in chosen_ids:
            if not own_folders:
                continue
            if layout and can_carry and _files_still_fit(exported, exporter, folder, staging):
                staging.islands[folder] = staging.previous.islands[folder]
                staging.carried.update(*map(staging.previous_files_in, [folder, *layout.shared_folders]))
                selected.append(replace(exported, is_carried=True))
                continue
            reason = "its old files no longer fit the level" if layout else "this target always writes the whole level"
            staging.warn(f"{island.name} was exported too, since {reason}.")
        staging.islands[folder] = _new_record(exported, exporter)
        selected.append(exported)
    for folder in sorted(other_folders) if layout else ():
        staging.islands[folder] = None
        staging.carried |= staging.previous_files_in(folder)
        staging.warn(f"The world no longer has the island in {folder}. Export all islands to remove its files.")
    return tuple(selected)


def _new_record(exported: ExportedIsland, exporter: Exporter) -> ExportedIslandRecord:
    materials = len(exported.world.palette)
    prototypes = len(exported.world.prototypes)
    prefabs = sorted({placement.prefab for placement in exported.island.objects.placements})
    checksum = _shared_checksum(exported, exporter, materials, prototypes, prefabs)
    return ExportedIslandRecord(materials=materials, prototypes=prototypes, prefabs=prefabs, checksum=checksum)


def _files_still_fit(exported: ExportedIsland, exporter: Exporter, folder: str, staging: StagingFolder) -> bool:
    """Return whether an island's previous files are all there, and agree with the rest of the level as it is now."""
    record = staging.previous.islands.get(folder)
    if record is None:
        return False
    checksum = _shared_checksum(exported, exporter, record.materials, record.prototypes, record.prefabs)
    return checksum == record.checksum and staging.is_previous_complete(folder)


def _shared_checksum(
    exported: ExportedIsland, exporter: Exporter, materials: int, prototypes: int, prefabs: list[str]
) -> str:
    """Return a checksum of all that goes into an island's files, apart from the island's own content."""
    world = exported.world
    grid = exported.island.grid
    inputs = (
        exporter.id,
        code_stamp(),
        exported.island.id,
        exported.island.name,
        [float(number) for number in (*grid.origin, *grid.shape, grid.spacing_m)],
        world.fire.model_dump_json(),
        [scenario.model_dump_json(exclude=SCENARIO_FIELDS_WITHOUT_EFFECT) for scenario in exported.scenarios],
        [material.model_dump_json() for material in world.palette[:materials]],
        [source_checksum(ground_source(material, world.art)) for material in world.palette[:materials]],
        [(prototype.traits.model_dump_json(), prototype.mesh.checksum) for prototype in world.prototypes[:prototypes]],
        sorted(prefab.model_dump_json() for prefab in world.prefabs.entries if prefab.id in prefabs),
    )
    return checksum_of(repr(inputs).encode())
