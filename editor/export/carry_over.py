"""Which islands an export writes, and which it carries over from the export before."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version

from pyrelago.editor.export.godot.scripts import addon_checksum
from pyrelago.editor.export.islands import ExportedIsland, fires_by_island
from pyrelago.editor.export.record import GODOT_INDEX, ExportedIslandRecord
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.world.core.region import checksum_of
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World

_NOT_OF_THE_FIRE = {"view", "guards", "crowds", "rules", "variation"}


def select_parts(
    world: World, target: str, chosen: Sequence[Island], stage: StagingFolder, *, with_others: bool
) -> Iterator[ExportedIsland]:
    """The level's islands, each made when it is wanted, so that it can be let go of.

    `with_others` adds those that the folder already has. Each is carried over if its files still fit the level.
    """
    fires = fires_by_island(world)
    chosen_ids = {island.id for island in chosen}
    others = set(stage.previous.islands) if with_others else set()
    within, meshes = ("level/", "level/models") if stage.index == GODOT_INDEX else ("", "meshes")
    can_carry = bool(others) and stage.is_index_intact() and stage.is_complete(meshes)
    for island in world.islands:
        part = ExportedIsland(world, island, fires[island.id])
        folder = within + part.folder
        was_there = bool(others & {folder, within + island.id})
        others -= {folder, within + island.id}
        old = stage.previous.islands.get(folder)
        if island.id in chosen_ids:
            stage.islands[folder] = _record(part, target)
        elif was_there and can_carry and old and _fits(part, target, old) and stage.is_complete(folder):
            stage.islands[folder] = old
            stage.carried |= stage.previous_in(folder) | stage.previous_in(meshes)
            part = ExportedIsland(world, island, part.fires, is_carried=True)
        elif was_there:
            stage.islands[folder] = _record(part, target)
            stage.notes.append(f"{island.name} was exported too, since its old files no longer fit the level.")
        else:
            continue
        yield part
    for folder in sorted(others):
        stage.islands[folder] = None
        stage.carried |= stage.previous_in(folder)
        stage.notes.append(f"The world no longer has the island in {folder}. Export all islands to remove its files.")


def _record(part: ExportedIsland, target: str) -> ExportedIslandRecord:
    materials = len(part.world.palette)
    prototypes = len(part.world.prototypes)
    prefabs = sorted({one.prefab for one in part.island.objects.placements})
    checksum = _shared_checksum(part, target, materials, prototypes, prefabs)
    return ExportedIslandRecord(materials=materials, prototypes=prototypes, prefabs=prefabs, checksum=checksum)


def _fits(part: ExportedIsland, target: str, old: ExportedIslandRecord) -> bool:
    return old.checksum == _shared_checksum(part, target, old.materials, old.prototypes, old.prefabs)


def _shared_checksum(part: ExportedIsland, target: str, materials: int, prototypes: int, prefabs: list[str]) -> str:
    """Of all that goes into an island's files and is not the island's own content."""
    world = part.world
    inputs = (
        target,
        version("pyrelago"),
        addon_checksum(),
        part.island.name,
        [float(number) for number in (*part.island.grid.origin, *part.island.grid.shape, part.island.grid.spacing_m)],
        world.fire.model_dump_json(),
        [scenario.model_dump_json(exclude=_NOT_OF_THE_FIRE) for scenario in part.fires],
        [material.model_dump_json() for material in world.palette[:materials]],
        [(one.traits.model_dump_json(), one.mesh.checksum) for one in world.prototypes[:prototypes]],
        sorted(prefab.model_dump_json() for prefab in world.prefabs.entries if prefab.id in prefabs),
    )
    return checksum_of(repr(inputs).encode())
