"""Importing models' files into a world, as plants, props or buildings."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, get_args

import numpy as np

from pyrelago.world.assets.burn_presets import BurnPreset
from pyrelago.world.assets.sources.levels import derive_levels
from pyrelago.world.assets.sources.model import ModelOptions, ModelSource, ModelUse, SourceAsset, missing_names
from pyrelago.world.assets.sources.shapes import NodeLevels, plant_surfaces, shape_nodes
from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.core.limits import MAX_KIT_MODELS
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.core.record import unused_name
from pyrelago.world.edits.asset_batches import apply_burn_preset
from pyrelago.world.edits.assets import edit_prefab, edit_species
from pyrelago.world.edits.game_scenes import set_prefab_scene, set_species_scene
from pyrelago.world.edits.imported_assets import (
    asset_from_scene,
    import_note,
    imported_asset,
    is_same_source,
    name_for_scene,
    user_for,
    with_kept_options,
)
from pyrelago.world.edits.sources import put_prefab, put_species, with_chosen_height
from pyrelago.world.exchange.model_files import KitReader, ModelFile, ReadModel, find_model_files
from pyrelago.world.exchange.scene_files import ConvertedScene, convert_scene, is_scene_file
from pyrelago.world.io.godot.program import find_godot
from pyrelago.world.io.mesh.reader import ModelNode
from pyrelago.world.model.art import ArtUser, add_kit
from pyrelago.world.model.world import World
from pyrelago.world.storage.files.layout import lies_in_art

_READING_SHARE = 0.5
_MAX_NAMED = 5


class ImportedModel(NamedTuple):
    """A species or a prefab that an import has made."""

    user: ArtUser
    name: str
    originals: dict[str, Path]
    """Where each of its files was read from, by its path within the world's art folder."""
    note: str = ""
    """What a designer must know: that it has replaced an asset, or why it has another name or id than expected."""


class ModelRequest(NamedTuple):
    """A model's file, and what is to be made of it. Several may name one file, each with another `root` of it."""

    file: ModelFile
    options: ModelOptions
    split: bool = False
    burns: float | BurnPreset | None = None
    tags: Sequence[str] = ()
    scene: ConvertedScene | None = None
    given: Collection[str] | None = None
    """The options that were chosen, if not all. The others are those of the same source's earlier import."""
    user: ArtUser | None = None
    """The asset that it replaces, if that is not found by its name."""


class _Incoming(NamedTuple):
    request: ModelRequest
    name: str
    read: ReadModel
    options: ModelOptions
    shapes: NodeLevels
    warn: Warn


def import_model(world: World, use: str, file: Path | str, **options: Any) -> World:
    """Return the world with a model's file added as a "plant", a "prop" or a "building". See `import_models`."""
    return import_models(world, use, [file], **options)


def import_models(
    world: World,
    use: str,
    files: Iterable[Path | str],
    *,
    name: str | None = None,
    scale: float | None = None,
    height_m: float | None = None,
    burns: float | None = None,
    z_up: bool | None = None,
    split: bool = False,
    vertex_colours: bool | None = None,
    leaves: Sequence[str] = (),
    wood: Sequence[str] = (),
    texture_folder: Path | str | None = None,
    tags: Sequence[str] = (),
    godot: str = "",
    skip_unusable: bool = False,
    imported: Callable[[ImportedModel], object] | None = None,
    warn: Warn = ignore_warning,
    progress: Progress = no_progress,
) -> World:
    """Return the world with some files' models, and all those in some folders, added as plants, props or buildings.

    A model that was imported earlier under the same name, or from the same scene, takes the new shape. If its file has
    the same name too, it keeps the options that are not given. One that cannot be used stops the
    import, unless it was found in a folder or `skip_unusable` is given: then it is left out, with a warning.
    A Godot scene is read by the program `godot`, unless `GODOT` names another; with neither, by one on the PATH.
    """
    if use not in get_args(ModelUse):
        raise InputError(f"A mesh cannot be a {use!r}. It can be a {', a '.join(get_args(ModelUse))}.")
    if scale is not None and height_m is not None:
        raise InputError("Give a scale or a height, and not both.")
    chosen = {"scale": scale, "height_m": height_m, "z_up": z_up, "vertex_colours": vertex_colours}
    chosen_surfaces = {"leaves": leaves or None, "wood": wood or None}
    given = {option: value for option, value in (chosen | chosen_surfaces).items() if value is not None}
    options = ModelOptions.create(use=use, **given)
    paths = list(dict.fromkeys(map(Path, files)))
    scenes = list(filter(is_scene_file, paths))
    others = [path for path in paths if not is_scene_file(path)]
    found = find_model_files(others, progress) if others or not scenes else []
    if name and (len(found) + len(scenes) > 1 or split):
        raise InputError("A name is for one model, and this would import several. Leave it out.")
    if scenes and (split or z_up or height_m is not None):
        raise InputError(
            "A scene comes in as it stands in Godot, at a --scale. Leave out --split, --z-up and --height."
        )
    requests = [ModelRequest(file, options, split, burns, tags, given=given) for file in found]
    with TemporaryDirectory() as folder:
        for path in scenes:
            world, file, scene = convert_scene(world, path, Path(folder), find_godot(godot), warn, progress)
            old = None if name else asset_from_scene(world, scene.project, scene.path, use)
            old = None if old and any(one.user == old.user for one in requests) else old
            own_name = old.name if old else name_for_scene(world, scene.path, [one.file.name for one in requests])
            request = ModelRequest(file._replace(name=own_name), options.replace(from_scene=True), False, burns, tags)
            requests.append(request._replace(scene=scene, given=given, user=old.user if old else None))
        return import_requested(
            world,
            [one._replace(file=one.file._replace(name=name.strip())) if name else one for one in requests],
            texture_folder=texture_folder,
            skip_unusable=skip_unusable,
            imported=imported,
            warn=warn,
            progress=progress,
        )


def import_requested(
    world: World,
    requests: Sequence[ModelRequest],
    *,
    texture_folder: Path | str | None = None,
    skip_unusable: bool = False,
    imported: Callable[[ImportedModel], object] | None = None,
    warn: Warn = ignore_warning,
    progress: Progress = no_progress,
) -> World:
    """Return the world with one or more models added as `import_models` does, each with options of its own."""
    if texture_folder is not None and not Path(texture_folder).is_dir():
        raise InputError(f"{texture_folder} is not a folder. Give the one that holds the textures.")
    folder = None if texture_folder is None else Path(texture_folder)
    readers = {root: KitReader(root, folder) for root in dict.fromkeys(one.file.root for one in requests)}
    reads: dict[Path, ReadModel] = {}
    kits: dict[KitReader, list[_Incoming]] = {reader: [] for reader in readers.values()}
    names: set[str] = set()
    skipped = []
    for index, request in enumerate(requests):
        file = request.file
        own_progress = _within(progress, f"Reading {file.path.name}", index, len(requests), 0, _READING_SHARE)
        own_warn = warn if len(requests) == 1 else _naming(warn, file.path)
        own_progress("", 0)
        try:
            if file.path not in reads:
                reads[file.path] = readers[file.root].read(file.path, own_warn, own_progress)
            models = list(_shaped(world, request, reads[file.path], own_warn))
        except InputError as error:
            if not (skip_unusable or file.was_found):
                raise
            skipped.append(error)
            continue
        for model in models:
            is_taken = model.name.casefold() in names and not request.user
            name = unused_name(model.name, names, str.casefold) if is_taken else model.name
            names.add(name.casefold())
            kits[readers[file.root]].append(model._replace(name=name))
    if not names:
        raise skipped[0]
    if len(names) > MAX_KIT_MODELS:
        raise InputError(f"That is more than the limit of {MAX_KIT_MODELS:,} models at once. Import fewer.")
    _check_surfaces([model for models in kits.values() for model in models])
    for problem in skipped:
        warn(f"Left out: {problem}")
    done = 0
    for reader, models in kits.items():
        used = {path: reader.files[path] for model in models for path in (model.read.file, *model.read.references)}
        replaced = {_user(world, model.request, model.name) for model in models}
        world, kit = add_kit(world, reader.folder.name, used, replaced)
        for model in models:
            own_progress = _within(
                progress, f"Building {model.name}", done, sum(map(len, kits.values())), _READING_SHARE, 1
            )
            user = _user(world, model.request, model.name)
            note = _note(world, user, model)
            in_place = lies_in_art(reader.originals[model.read.file], f"{kit}/{model.read.file}")
            world, source = _with_model(world, user, model, kit, own_progress, in_place=in_place)
            world = _with_settings(world, user, model.request.burns, model.request.tags)
            if scene := model.request.scene:
                world = (set_species_scene if user.kind == "species" else set_prefab_scene)(world, user.id, scene.path)
            done += 1
            if imported:
                originals = zip(source.art_paths, map(reader.originals.__getitem__, source.paths), strict=True)
                imported(ImportedModel(user, model.name, {} if scene else dict(originals), note))
    return world


def separate_things(nodes: Sequence[ModelNode], *, z_up: bool = False) -> list[str]:
    """Return the names of a file's top-level things if they stand apart from each other, as in a pack, or else none."""
    points: dict[str, list[Any]] = {}
    for node in nodes:
        points.setdefault(node.root, []).append(node.levels[0].corners.reshape(-1, 3)[:, (0, 1 if z_up else 2)])
    if not 1 < len(points) <= MAX_KIT_MODELS:
        return []
    low, high = (np.array([bound(np.concatenate(own), 0) for own in points.values()]) for bound in (np.min, np.max))
    overlaps = ((low[:, None] <= high) & (low <= high[:, None])).all(2)
    return list(points) if overlaps.sum() == len(points) else []


def _shaped(world: World, request: ModelRequest, read: ReadModel, warn: Warn) -> Iterator[_Incoming]:
    """Yield the one model in a file, or with `split`, each of its top-level things."""
    file = request.file
    roots = list(dict.fromkeys(node.root for node in read.nodes))
    if request.split and len(roots) > 1:
        for root in roots:
            name = root[:80].strip() or file.name
            own = _options(world, request, name).replace(root=root)
            shapes = shape_nodes(f"{root!r} in {file.path}", read.nodes, own, warn)
            yield _Incoming(request, name, read, own, shapes, warn)
        return
    options = _options(world, request, file.name)
    is_whole = options.root is None and not options.from_scene
    if is_whole and options.use != "building" and (things := separate_things(read.nodes, z_up=options.z_up)):
        listed = ", ".join(things[:_MAX_NAMED]) + (" and more" if len(things) > _MAX_NAMED else "")
        warn(
            f"{file.path} has {len(things):,} things side by side ({listed}), which came in as one. --split parts them."
        )
    yield _Incoming(request, file.name, read, options, shape_nodes(file.path, read.nodes, options, warn), warn)


def _check_surfaces(models: Sequence[_Incoming]) -> None:
    for options in {
        model.request.options for model in models if model.request.options.leaves or model.request.options.wood
    }:
        named = {*options.leaves, *options.wood}
        if options.use != "plant":
            raise InputError("Only a plant has leaves and wood. Leave those out.")
        sharing = (model for model in models if model.request.options == options)
        known = [surface.name for model in sharing for surface in plant_surfaces(model.shapes, options)]
        if unknown := named.difference(known):
            raise InputError(f"There is no surface called {min(unknown)!r}. There is {', '.join(map(repr, known))}.")


def _user(world: World, request: ModelRequest, name: str) -> ArtUser:
    return request.user or user_for(world, request.options.use, name)


def _earlier_source(world: World, request: ModelRequest, name: str) -> ModelSource | None:
    """Return the source of the asset that a model replaces, if the model is a version of that."""
    old = imported_asset(world, _user(world, request, name))
    return old.source if old and is_same_source(old.source, request.file.path, request.options) else None


def _options(world: World, request: ModelRequest, name: str) -> ModelOptions:
    if request.given is not None and (old := _earlier_source(world, request, name)):
        return with_kept_options(request.options, request.given, old)
    return request.options


def _note(world: World, user: ArtUser, model: _Incoming) -> str:
    note = import_note(world, user, model.name, model.options.use)
    scene = model.request.scene
    old = imported_asset(world, user)
    if scene and old and old.scene not in (None, scene.path):
        return f"{note} It stood for {old.scene}, and now stands for {scene.path}."
    stem = Path(scene.path).stem if scene and not old else model.name
    if model.name.startswith((f"{stem} (", f"{stem}-")):
        return f"“{model.name}” is a new asset, beside “{stem}”. {note}".strip()
    return note


def _with_model(
    world: World, user: ArtUser, model: _Incoming, kit: str, progress: Progress, *, in_place: bool
) -> tuple[World, ModelSource]:
    read = model.read
    files = {"file": read.file, "references": read.references, "missing": missing_names(read.missing)}
    source = ModelSource.create(**dict(model.options), kit=kit, in_place=in_place, **files)
    if scene := model.request.scene:
        source = source.replace(scene_checksum=scene.checksum, scene_variables=scene.variables)
    asset = SourceAsset.in_art(source, world.art)
    progress("", 0)
    derive_levels(asset, model.shapes, progress)
    if user.kind == "species":
        earlier = _earlier_source(world, model.request, model.name)
        old = next((one.traits for one in world.prototypes if one.traits.id == user.id), None)
        world = put_species(world, user.id, model.name, asset, model.shapes)
        keeps_height = "height_m" not in (model.request.given or ())
        return with_chosen_height(world, old, earlier) if old and earlier and keeps_height else world, asset.source
    return put_prefab(world, user.id, model.name, asset, model.shapes, model.warn), asset.source


def _with_settings(world: World, user: ArtUser, burns: float | BurnPreset | None, tags: Sequence[str]) -> World:
    if isinstance(burns, BurnPreset):
        return _with_settings(apply_burn_preset(world, [user], burns), user, None, tags)
    if user.kind == "species":
        return edit_species(world, user.id, combustibility=burns, tags=tags or None)
    world = edit_prefab(world, user.id, tags=tags) if tags else world
    return world if burns is None else edit_prefab(world, user.id, flammability=burns)


def _within(progress: Progress, stage: str, index: int, count: int, start: float, end: float) -> Progress:
    """Return the `Progress` of one of some items, which together take the share of the whole from `start` to `end`."""
    return lambda _, share: progress(stage, start + (end - start) * (index + share) / count)


def _naming(warn: Warn, path: Path) -> Warn:
    return lambda text: warn(text if str(path) in text else f"{path.name}: {text}")
