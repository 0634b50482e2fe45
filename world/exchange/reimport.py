"""Importing a world's models again from its art folder, with other options, or from the game's scenes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from pyrelago.world.assets.burn_presets import BurnPreset
from pyrelago.world.assets.files import AssetFile
from pyrelago.world.assets.game_scenes import scene_file
from pyrelago.world.assets.sources.model import ModelOptions, SourceAsset
from pyrelago.world.assets.sources.shapes import read_nodes, read_shapes
from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.edits.asset_batches import apply_burn_preset
from pyrelago.world.edits.assets import edit_prefab, edit_species
from pyrelago.world.edits.game_scenes import linked_project, set_prefab_scene, set_species_scene
from pyrelago.world.edits.imported_assets import import_note, imported_asset, imported_assets, user_for
from pyrelago.world.edits.sources import put_prefab, put_species, rebuild_asset
from pyrelago.world.exchange.model_files import ReadModel, choose_texture, files_by_name
from pyrelago.world.exchange.models import ImportedModel, ModelRequest, import_requested
from pyrelago.world.exchange.scene_files import convert_scene
from pyrelago.world.io.godot.program import find_godot
from pyrelago.world.io.mesh.referenced_files import read_limited
from pyrelago.world.model.art import ArtUser, source_asset
from pyrelago.world.model.world import World


class ReimportRequest(NamedTuple):
    """A species or a prefab, and what is to be made of its source now."""

    user: ArtUser
    name: str
    options: ModelOptions
    preset: BurnPreset | None = None
    tags: Sequence[str] = ()


def reimport_models(
    world: World,
    requests: Sequence[ReimportRequest],
    *,
    texture_folder: Path | None = None,
    imported: Callable[[ImportedModel], object] = lambda model: None,
    warn: Warn = ignore_warning,
    progress: Progress = no_progress,
) -> World:
    """Return the world with some of its models made again, and with those of their missing textures that a folder has.

    A thing that is split from a pack, a plant that becomes a prefab, and the reverse, are added beside the old asset.
    """
    textures = files_by_name(texture_folder)
    for request in track_progress(requests, "Rebuilding the models", progress):
        user = request.user
        asset = source_asset(world, user)
        found = {f"{asset.source.kit}/{path}": file for path, file in _found_textures(asset, textures).items()}
        if found:
            world = replace(world, art={**{path: _read(file) for path, file in found.items()}, **world.art})
        options = request.options
        note = ""
        if options.root == asset.source.root and (options.use == "plant") == (user.kind == "species"):
            if found or options != asset.source.options:
                world = rebuild_asset(world, user, warn, **dict(options))
        else:
            note = import_note(world, user_for(world, options.use, request.name), request.name, options.use)
            world, user = _with_copy(rebuild_asset(world, user) if found else world, request, warn)
        edit = edit_species if user.kind == "species" else edit_prefab
        world = edit(world, user.id, name=request.name, tags=request.tags)
        if request.preset:
            world = apply_burn_preset(world, [user], request.preset)
        imported(ImportedModel(user, request.name, found, note))
    return world


def reload_scenes(
    world: World,
    users: Collection[ArtUser],
    godot: str = "",
    warn: Warn = ignore_warning,
    progress: Progress = no_progress,
) -> World:
    """Return the world with some assets made again from the scenes that they stand for, and all else of theirs kept."""
    project = linked_project(world)
    if project is None:
        raise InputError("The world is linked to no Godot project, so its scenes cannot be found. Link it to one.")
    assets = [one for one in imported_assets(world) if one.user in users and one.source.from_scene]
    requests = []
    with TemporaryDirectory() as folder:
        for path in dict.fromkeys(one.scene for one in assets if one.scene):
            world, file, scene = convert_scene(
                world, scene_file(project, path), Path(folder), find_godot(godot), warn, progress
            )
            requests += [
                ModelRequest(
                    file._replace(name=one.name), one.source.options, scene=scene._replace(path=path), user=one.user
                )
                for one in assets
                if one.scene == path
            ]
        return import_requested(world, requests, warn=warn, progress=progress) if requests else world


def read_again(asset: SourceAsset, texture_folder: Path | None, warn: Warn, progress: Progress) -> ReadModel:
    """Read a world's source as `reimport_models` would, with those of its missing textures that a folder has."""
    found = _found_textures(asset, files_by_name(texture_folder)) if asset.source.missing else {}
    asset = SourceAsset(asset.source, {**{path: _read(file) for path, file in found.items()}, **asset.files})
    nodes = read_nodes(f"art/{asset.source.art_paths[0]}", asset.read_file(), asset.read_referenced, warn, progress)
    found_names = {file.name.casefold() for file in found.values()}
    missing = [name for name in asset.source.missing if name.casefold() not in found_names]
    return ReadModel(nodes, asset.source.file, [*asset.source.references, *found], missing)


def _with_copy(world: World, request: ReimportRequest, warn: Warn) -> tuple[World, ArtUser]:
    """Return the world with another asset that is made from the same files, and that asset."""
    old = source_asset(world, request.user)
    asset = SourceAsset(old.source.replace(**dict(request.options)), old.files)
    user = user_for(world, request.options.use, request.name)
    original = imported_asset(world, request.user)
    if user.kind == "species":
        world = put_species(world, user.id, request.name, asset, read_shapes(asset))
    else:
        world = put_prefab(world, user.id, request.name, asset, read_shapes(asset), warn)
    if original and asset.source.from_scene:
        world = (set_species_scene if user.kind == "species" else set_prefab_scene)(world, user.id, original.scene)
    return world, user


def _found_textures(asset: SourceAsset, textures: Mapping[str, list[Path]]) -> dict[str, Path]:
    """Return the files for a source's missing names, by the paths within its kit where they belong."""
    found = {}
    for name in asset.source.missing:
        with suppress(ValueError):
            path, file = choose_texture(textures, asset.source.file, name)
            found[path] = file.absolute()
    return found


def _read(path: Path) -> AssetFile:
    try:
        return AssetFile.from_bytes(read_limited(path))
    except ValueError as error:
        raise InputError(f"{path} cannot be used: {error}.") from error
