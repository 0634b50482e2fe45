"""Turning a world's files into a world. No region or mesh is read until its content is wanted."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from pyrelago.world.assets.files import ArtFiles, AssetFile
from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.assets.prototype import Prototype, PrototypeTraits
from pyrelago.world.assets.sources.model import Model, SourceAsset, SourceModel
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.layer import LAYER_KINDS, Layer
from pyrelago.world.core.limits import MAX_ISLAND_PLANTS
from pyrelago.world.core.record import check_unique
from pyrelago.world.model.island import Island
from pyrelago.world.model.provenance import Provenance
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.ground import PLANTS_GROUP, Ground
from pyrelago.world.modifiers.core.tiles import tiling_of
from pyrelago.world.modifiers.stack import MODIFIERS_GROUP, ModifierStack
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.storage.files.array_file import ArrayFile
from pyrelago.world.storage.files.layout import (
    ISLANDS_FOLDER,
    PATHS_GROUP,
    REGION_GROUPS,
    WORLD_FILE,
    mesh_path,
    path_parts,
)
from pyrelago.world.storage.files.legends import IdLegend
from pyrelago.world.storage.files.stored_file import StoredFile
from pyrelago.world.storage.files.world_files import WorldFiles, art_files
from pyrelago.world.storage.format.agreement import DisagreementError, find_disagreements
from pyrelago.world.storage.format.consistency import check_world_contents
from pyrelago.world.storage.format.links import with_links_followed
from pyrelago.world.storage.format.region_decoding import SavedRegions, saved_rasters, saved_regions
from pyrelago.world.storage.format.schema import IslandEntry, WorldEntry
from pyrelago.world.storage.format.things import WorldThings
from pyrelago.world.vegetation.plants import Plants

_TRAIT_NAMES = tuple(PrototypeTraits.model_fields)


def decode_world(files: WorldFiles, folder: Path, provenance: Provenance | None = None) -> World:
    """Return the world in some files, or raise `InputError`. `folder` is where they are from, or would be.

    Files that disagree with each other raise `DisagreementError`.
    """
    things = WorldThings(files, folder)
    if disagreements := find_disagreements(files, things):
        raise DisagreementError(folder, disagreements)
    settings: WorldEntry = things.by_path[WORLD_FILE].record
    legend = saved_legend(things)
    material_names = {thing.id: thing.record.name for thing in things.of("materials")}
    growth = (rule for entry in things.records("growth") for rule in entry.rules)
    art = art_files(files)
    used: set[str] = set()
    try:
        islands = tuple(
            _island(entry, files, folder, things, legend, material_names, used)
            for entry in things.records(ISLANDS_FOLDER)
        )
        _check_regions_within(files, islands, used)
        world = World(
            islands,
            things.records("materials"),
            tuple(with_links_followed(thing, things) for thing in things.of("scenarios")),
            settings.fire,
            tuple(_prototypes(files, folder, things, art)),
            settings.budgets,
            settings.home,
            _prefabs(files, folder, things, art),
            settings.presentation,
            tuple(rule.replace(material=material_names.get(rule.material, rule.material)) for rule in growth),
            provenance or Provenance(),
            things.records("assemblies"),
            art,
            settings.game,
        )
        check_world_contents(world)
        return world.with_scenarios_placed()
    except InputError as error:
        raise InputError(f"{folder}: {error}") from error


def saved_legend(things: WorldThings) -> IdLegend:
    """Return the ids that the indices in the cells and plants of an opened world stand for."""
    prototype_ids = (prototype.id for species in things.records("species") for prototype in species.prototypes)
    return IdLegend((thing.id for thing in things.of("materials")), prototype_ids)


def _island(
    entry: IslandEntry,
    files: WorldFiles,
    folder: Path,
    things: WorldThings,
    legend: IdLegend,
    material_names: Mapping[str, str],
    used: set[str],
) -> Island:
    """Return an island, and add the paths of its rasters' files to `used`."""
    grid = entry.grid
    groups = {group: saved_regions(files, folder, entry.id, grid, group, legend) for group in REGION_GROUPS}
    if sum(file.summary.length for file in groups[PLANTS_GROUP].files.values()) > MAX_ISLAND_PLANTS:
        raise InputError(f"{entry.name!r} has more than the limit of {MAX_ISLAND_PLANTS:,} plants. Remove some files.")
    lines = things.records("lines", entry.id)
    line_names = {line.id: line.name for line in lines}
    placements = (
        one.model_copy(update={"line": line_names.get(one.line)}) if one.line else one
        for one in things.records("objects", entry.id)
    )
    island = Island(
        entry.id,
        entry.name,
        Ground(
            grid,
            {name: Layer(kind, grid, groups[name]) for name, kind in LAYER_KINDS.items()},
            Plants(groups[PLANTS_GROUP]),
        ),
        _stack(entry, files, folder, things, legend, material_names, used),
        IslandObjects(placements),
        things.records("zones", entry.id),
        entry.georeference,
        things.records("markers", entry.id),
        lines,
        crop=entry.crop,
    )
    instances = things.records("instances", entry.id)
    return replace(island, instances={one.path: one for one in instances if one.path in island.groups})


def _stack(
    entry: IslandEntry,
    files: WorldFiles,
    folder: Path,
    things: WorldThings,
    legend: IdLegend,
    material_names: Mapping[str, str],
    used: set[str],
) -> ModifierStack:
    """Return an island's modifiers. Any paths of format 9 come last, and are still in the ground."""
    saved = *things.records(MODIFIERS_GROUP, entry.id), *things.records(PATHS_GROUP, entry.id)
    check_unique("modifier ids", (one.id for one in saved))
    rasters = {}
    for modifier in saved:
        if modifier.raster_kinds:
            own, paths = saved_rasters(files, folder, entry.id, tiling_of(entry.grid).grid, modifier, legend)
            used |= paths
            if own:
                rasters[modifier.id] = own
    return ModifierStack(tuple(one.with_materials(lambda id: material_names.get(id, id)) for one in saved), rasters)


def _check_regions_within(files: WorldFiles, islands: tuple[Island, ...], rasters: set[str]) -> None:
    groups = (regions for island in islands for regions in island.base.region_groups.values())
    within = {file.path for regions in groups if isinstance(regions, SavedRegions) for file in regions.files.values()}
    for path in files.keys() - within - rasters:
        if isinstance(files[path], ArrayFile):
            _, kind, id = path_parts(path)
            if kind in REGION_GROUPS:
                raise InputError(f"The region {id} lies outside its island. Remove {path}, or restore island.json.")
            if kind == MODIFIERS_GROUP:
                raise InputError(f"The modifier {id!r} has no such raster or region as {path}. Remove that file.")


def _prototypes(files: WorldFiles, folder: Path, things: WorldThings, art: ArtFiles) -> Iterator[Prototype]:
    for species in things.records("species"):
        for entry in species.prototypes:
            traits = PrototypeTraits(**{name: getattr(entry, name) for name in _TRAIT_NAMES})
            if entry.source:
                yield Prototype(traits, SourceModel(SourceAsset.in_art(entry.source, art), None, entry.mesh))
            else:
                yield Prototype(traits, _mesh(files, folder, mesh_path("species", species.id, entry.mesh), entry.mesh))


def _prefabs(files: WorldFiles, folder: Path, things: WorldThings, art: ArtFiles) -> PrefabLibrary:
    prefabs = things.records("prefabs")
    models: dict[str, Model] = {}
    for prefab in prefabs:
        if prefab.source:
            models |= prefab.source_models(SourceAsset.in_art(prefab.source, art))
        else:
            for checksum in prefab.model_checksums:
                models[checksum] = _mesh(files, folder, mesh_path("prefabs", prefab.id, checksum), checksum)
    return PrefabLibrary(prefabs, models)


def _mesh(files: WorldFiles, folder: Path, path: str, checksum: str) -> AssetFile:
    """Return the mesh at a path. If there is none, the result says so when it is read."""
    content = files.get(path)
    return content if isinstance(content, AssetFile) else AssetFile.from_source(checksum, StoredFile.at(folder, path))
