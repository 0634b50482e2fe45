"""Turning a world into its files."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from pyrelago.world.assets.files import AssetFile
from pyrelago.world.assets.prototype import Prototype
from pyrelago.world.assets.sources.model import SourceModel
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.ids import NamedRecord, with_distinct_ids
from pyrelago.world.core.limits import MAX_ISLAND_PLANTS, MAX_TEXT_BYTES
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.model.art import art_in_use
from pyrelago.world.model.island import Island
from pyrelago.world.model.species import species_id_of
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.kinds.pad import Pad
from pyrelago.world.modifiers.stack import MODIFIERS_GROUP
from pyrelago.world.objects.item import IslandItem, with_unique_ids
from pyrelago.world.storage.files.layout import (
    ART_FOLDER,
    FORMAT,
    FORMAT_VERSION,
    GROWTH_FILE,
    ISLANDS_FOLDER,
    RASTER_LIST_SUFFIX,
    WORLD_FILE,
    is_art_path,
    mesh_path,
    raster_path,
    thing_path,
)
from pyrelago.world.storage.files.legends import IdLegend
from pyrelago.world.storage.files.text_file import Fields, encode_text, parse_text
from pyrelago.world.storage.files.world_files import FileContent, WorldFiles
from pyrelago.world.storage.format.art import copied_art
from pyrelago.world.storage.format.links import linked_fields
from pyrelago.world.storage.format.ordering import order_numbers
from pyrelago.world.storage.format.raster_lists import encode_raster_list
from pyrelago.world.storage.format.region_encoding import encode_regions
from pyrelago.world.storage.format.schema import ORDER_KEY, IslandEntry, PrototypeEntry, WorldEntry

_SHARED_KINDS = "species", "prefabs"
"""Two people may add the same one of these from the kit. One that joins a saved world has no order, so they agree."""


def world_legend(world: World) -> IdLegend:
    """Return the ids that the indices in a world's cells and plants stand for."""
    materials = (material.id for material in with_distinct_ids(world.palette))
    return IdLegend(materials, (prototype.traits.id for prototype in world.prototypes))


def encode_world(world: World, previous: WorldFiles, progress: Progress = no_progress) -> dict[str, FileContent]:
    """Return a world's files, or raise `InputError` if it is past a limit.

    They differ from the `previous` ones, which may be none, no more than the world does.
    """
    legend = world_legend(world)
    material_ids = dict(zip((material.name for material in world.palette), legend.materials, strict=True))
    files: dict[str, FileContent] = {
        WORLD_FILE: encode_text(_settings(world)),
        GROWTH_FILE: encode_text(
            {"rules": [_with_material_ids(rule.model_dump(), ["material"], material_ids) for rule in world.growth]}
        ),
    }
    for kind, things in _world_things(world).items():
        files.update(_text_files(kind, "", things, previous))
    for island in track_progress(world.islands, "Saving", progress):
        if isinstance(island.base.plants.chunks, dict) and island.base.plants.count > MAX_ISLAND_PLANTS:
            raise InputError(f"{island.name!r} has more than the limit of {MAX_ISLAND_PLANTS:,} plants. Remove some.")
        for kind, things in _island_things(island, material_ids).items():
            files.update(_text_files(kind, island.id, things, previous))
        files.update((encoded.file.path, encoded.file) for encoded in encode_regions(island, legend))
        files.update(_raster_lists(island, files))
    if sum(len(content) for content in files.values() if isinstance(content, bytes)) > MAX_TEXT_BYTES:
        raise InputError(
            f"The world's JSON files would pass the limit of {MAX_TEXT_BYTES // 2**20} MB. Split the world."
        )
    files.update(asset_files(world))
    if unused := {path for path in previous.keys() - files.keys() if is_art_path(path)}:
        files.update((path, previous[path]) for path in unused - copied_art(previous))  # the team's own
    return files


def asset_files(world: World) -> Iterator[tuple[str, AssetFile]]:
    """Yield the path and the content of each mesh and image that a world uses."""
    for prototype in world.prototypes:
        if isinstance(prototype.mesh, AssetFile):
            yield mesh_path("species", species_id_of(prototype.traits.id), prototype.mesh.checksum), prototype.mesh
    for prefab in world.prefabs.entries:
        for checksum in prefab.model_checksums:
            if isinstance(model := world.prefabs.models[checksum], AssetFile):
                yield mesh_path("prefabs", prefab.id, checksum), model
    for path, file in art_in_use(world).items():
        yield f"{ART_FOLDER}/{path}", file


def _settings(world: World) -> Fields:
    settings = {"home": world.home, "fire": world.fire, "presentation": world.presentation, "budgets": world.budgets}
    return WorldEntry.create(format=FORMAT, format_version=FORMAT_VERSION, game=world.game, **settings).model_dump()


def _world_things(world: World) -> dict[str, list[Fields]]:
    scenarios = with_distinct_ids(world.scenarios)
    return {
        "materials": _named_fields(world.palette),
        "scenarios": [{"id": scenario.id, **linked_fields(scenario, world)} for scenario in scenarios],
        "species": _species_fields(world.prototypes),
        "prefabs": [prefab.model_dump() for prefab in world.prefabs.entries],
        "assemblies": [assembly.model_dump() for assembly in world.assemblies],
        ISLANDS_FOLDER: [_island_entry(island).model_dump() for island in world.islands],
    }


def _island_things(island: Island, material_ids: Mapping[str, str]) -> dict[str, list[Fields]]:
    lines = with_unique_ids(island.lines)
    line_ids = {line.name: line.id for line in lines}
    objects = _item_fields(island.objects.placements)
    for fields in objects:
        if (line := fields.pop("line", None)) in line_ids:
            fields["line"] = line_ids[line]
    modifiers = [
        {"id": one.id, "kind": one.kind, **_with_material_ids(one.model_dump(), one.material_fields, material_ids)}
        for one in _saved_modifiers(island)
    ]
    return {
        "objects": objects,
        "markers": _item_fields(with_unique_ids(island.markers)),
        "lines": _item_fields(lines),
        "zones": _named_fields(island.zones),
        MODIFIERS_GROUP: modifiers,
        "instances": [{"id": one.id, **one.model_dump()} for one in island.instances.values()],
    }


def _saved_modifiers(island: Island) -> tuple[Modifier, ...]:
    """Return an island's modifiers, but for any pad whose object is gone. It does nothing, and would not open."""
    modifiers = (one for one in island.stack.modifiers if not isinstance(one, Pad) or one.placement(island.objects))
    return with_distinct_ids(modifiers)


def _raster_lists(island: Island, files: WorldFiles) -> Iterator[tuple[str, bytes]]:
    for modifier in island.stack.modifiers:
        if modifier.raster_kinds:
            keys = island.grid.regions_in(island.grid.rect)
            possible = (
                raster_path(island.id, modifier.id, kind, key) for kind in modifier.raster_kinds for key in keys
            )
            path = thing_path(MODIFIERS_GROUP, modifier.id, island.id, RASTER_LIST_SUFFIX)
            yield path, encode_raster_list(possible, files)


def _island_entry(island: Island) -> IslandEntry:
    grid = island.grid
    size = {"rows": grid.rows, "columns": grid.columns, "spacing_m": grid.spacing_m}
    return IslandEntry.create(
        id=island.id, name=island.name, origin=grid.origin, georeference=island.georeference, crop=island.crop, **size
    )


def _named_fields(records: Sequence[NamedRecord]) -> list[Fields]:
    return [{"id": record.id, **record.model_dump()} for record in with_distinct_ids(records)]


def _item_fields(items: Sequence[IslandItem]) -> list[Fields]:
    return [{"id": item.id, **item.model_dump(exclude_defaults=True)} for item in items]


def _species_fields(prototypes: Sequence[Prototype]) -> list[Fields]:
    variants = defaultdict(list)
    for prototype in prototypes:
        model = prototype.mesh
        source = model.asset.source if isinstance(model, SourceModel) else None
        entry = PrototypeEntry.model_construct(**dict(prototype.traits), mesh=model.checksum, source=source)
        variants[species_id_of(prototype.traits.id)].append(entry.model_dump())
    return [{"id": id, "prototypes": entries} for id, entries in variants.items()]


def _with_material_ids(fields: Fields, names: Sequence[str], material_ids: Mapping[str, str]) -> Fields:
    return fields | {name: material_ids.get(fields[name], fields[name]) for name in names if name in fields}


def _text_files(kind: str, island_id: str, things: list[Fields], previous: WorldFiles) -> Iterator[tuple[str, bytes]]:
    """Yield the path and the bytes of each of a list of things, with the numbers that keep them in order."""
    paths = {fields["id"]: thing_path(kind, fields["id"], island_id) for fields in things}
    old_numbers = {id: _order_in(previous.get(path)) for id, path in paths.items()}
    ids = list(paths)
    if kind in _SHARED_KINDS and GROWTH_FILE in previous:
        ids = [id for id in ids if math.isfinite(old_numbers[id])]
    numbers = dict(zip(ids, order_numbers(ids, old_numbers), strict=True))
    for fields in things:
        id = fields["id"]
        yield paths[id], encode_text(fields | {ORDER_KEY: numbers[id]} if id in numbers else fields)


def _order_in(content: FileContent | None) -> float:
    """Return the number that a text file gives its thing, or infinity if it gives none."""
    if isinstance(content, bytes):
        with suppress(InputError):
            number = parse_text("", content).get(ORDER_KEY)
            return number if isinstance(number, int | float) else math.inf
    return math.inf
