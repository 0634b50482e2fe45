"""Building species and prefabs from their sources, and building them again when those change."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pyrelago.world.assets.files import ArtFiles
from pyrelago.world.assets.model_parts import BURNS_BY_USE, build_parts
from pyrelago.world.assets.prefab import Prefab
from pyrelago.world.assets.prototype import Prototype, PrototypeTraits
from pyrelago.world.assets.sources.model import Model, ModelSource, SourceAsset, SourceModel, missing_names
from pyrelago.world.assets.sources.shapes import NodeLevels, joined, read_nodes, shape_nodes, size_of
from pyrelago.world.core.art_paths import portable_name
from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.core.limits import MAX_PART_M
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.edits.line_pieces import lay_lines_again
from pyrelago.world.model.art import ArtUser, source_asset, source_assets
from pyrelago.world.model.world import World


def put_species(world: World, id: str, name: str, asset: SourceAsset, shapes: NodeLevels) -> World:
    """Return the world with a species that is made from a source, in place of any with that id."""
    old = next((prototype.traits for prototype in world.prototypes if prototype.traits.id == id), None)
    asset = _measured(asset, shapes)
    traits = old or PrototypeTraits.create(id=id, name=name, combustibility=BURNS_BY_USE["plant"])
    traits = traits.replace(name=name, height_m=min(asset.source.size_m[1], MAX_PART_M))
    return world.with_prototype(Prototype(traits, SourceModel.of(asset)))


def put_prefab(world: World, id: str, name: str, asset: SourceAsset, shapes: NodeLevels, warn: Warn) -> World:
    """Return the world with a prefab made from a source, in place of any with that id, and its copies refitted."""
    old = world.prefabs.by_id.get(id)
    asset = _measured(asset, shapes)
    parts = build_parts(asset, shapes, old, warn)
    part_ids = {part.id for part in parts}
    rooms = [room for room in (old.rooms if old else ()) if part_ids.issuperset(room.shell)]
    kept = {"tags": old.tags, "scene": old.scene} if old else {}
    prefab = Prefab.create(id=id, name=name, parts=parts, rooms=rooms, source=asset.source, **kept)
    world = replace(world, prefabs=world.prefabs.with_prefab(prefab, prefab.source_models(asset)))
    return with_copies_refitted(world, id) if old and old.part_boxes != prefab.part_boxes else world


def with_copies_refitted(world: World, id: str) -> World:
    """Return the world with the lines of a prefab that has another shape laid again.

    A placement becomes whole again if it was missing a part that the prefab now lacks, or all that it has.
    """
    part_ids = {part.id for part in world.prefabs[id].parts}
    for island in world.islands:
        broken = (one for one in island.objects.placements if one.prefab == id and not set(one.missing) < part_ids)
        if whole := {one.name: one.replace(missing=()) for one in broken}:
            world = world.with_island(replace(island, objects=island.objects.with_replaced(whole)))
    for island_id in [island.id for island in world.islands]:
        island = world.island_with_id(island_id)
        world = lay_lines_again(world, island, [line for line in island.lines if line.prefab == id])
        world.island_with_id(island_id).objects.check(world.prefabs, island.grid.extent_m)
    return world


def rebuild_asset(
    world: World, user: ArtUser, warn: Warn = ignore_warning, progress: Progress = no_progress, **options: Any
) -> World:
    """Return the world with a species or a prefab made again from the art folder, with any changes to its options."""
    source = source_asset(world, user).source.replace(**options)
    prefix = f"{source.kit}/"
    art = world.art
    kit = SourceAsset(source, {path.removeprefix(prefix): art[path] for path in art if path.startswith(prefix)})
    references: dict[str, None] = {}
    missing: dict[str, None] = {}

    def read_referenced(name: str) -> bytes:
        missing[name] = None
        data = kit.read_referenced(name)
        del missing[name]
        references[str(kit.find(name))] = None
        return data

    label = f"art/{source.art_paths[0]}"
    shapes = shape_nodes(label, read_nodes(label, kit.read_file(), read_referenced, warn, progress), source, warn)
    found = source.replace(references=sorted(references), missing=missing_names(missing))
    asset = SourceAsset.in_art(found, art)
    if user.kind == "prefab":
        return put_prefab(world, user.id, world.prefabs[user.id].name, asset, shapes, warn)
    old = next(prototype.traits for prototype in world.prototypes if prototype.traits.id == user.id)
    return with_chosen_height(put_species(world, user.id, old.name, asset, shapes), old, source)


def with_chosen_height(world: World, old: PrototypeTraits, source: ModelSource) -> World:
    """Return the world with a species that has been made again as much taller than its source as it was before."""
    new = next(prototype for prototype in world.prototypes if prototype.traits.id == old.id)
    chosen_scale = old.height_m / (source.size_m[1] or old.height_m)
    height_m = min(max(round(new.traits.height_m * chosen_scale, 3), 0.01), MAX_PART_M)
    return world.with_prototype(replace(new, traits=new.traits.replace(height_m=height_m)))


def replace_art(world: World, files: ArtFiles, warn: Warn = ignore_warning, progress: Progress = no_progress) -> World:
    """Return the world with new versions of some files in its art folder, and all that uses them made again."""
    world = replace(world, art={**world.art, **files})
    users = [user for user, asset in source_assets(world) if not files.keys().isdisjoint(asset.source.art_paths)]
    for user in track_progress(users, "Rebuilding the models", progress):
        world = rebuild_asset(world, user, warn, progress)
    return world


def with_stale_assets_rebuilt(world: World) -> World:
    """Return a world that has just been read, with each species and prefab whose source has changed made again.

    One whose source cannot be used stays as it was, and says why when its mesh is read.
    """
    stale = {ArtUser("species", one.traits.id) for one in world.prototypes if _is_stale(one.mesh)}
    for prefab in world.prefabs.entries:
        if any(_is_stale(world.prefabs.models[checksum]) for checksum in prefab.model_checksums):
            stale.add(ArtUser("prefab", prefab.id))
    for user in sorted(stale | users_of_found_files(world, world.art)):
        with suppress(InputError):
            world = rebuild_asset(world, user)
    return world


def users_of_found_files(world: World, paths: Iterable[str]) -> set[ArtUser]:
    """Return the species and prefabs that were missing a file which may be among some in the art folder."""
    found = {(path.partition("/")[0], path.rpartition("/")[2].casefold()) for path in paths}
    return {
        user
        for user, asset in source_assets(world)
        if any((asset.source.kit, portable_name(name).casefold()) in found for name in asset.source.missing)
    }


def _is_stale(model: Model) -> bool:
    return isinstance(model, SourceModel) and model.is_stale


def _measured(asset: SourceAsset, shapes: NodeLevels) -> SourceAsset:
    """A plant's height is that of its top, and a scene's may have roots under its origin."""
    size_m = size_of(shapes)
    if asset.source.from_scene and asset.source.use == "plant":
        size_m[1] = joined(shapes).corners[..., 1].max()
    return SourceAsset(asset.source.replace(size_m=size_m.round(3).tolist()), asset.files)
