"""Which of a world's assets an import takes the place of, what it keeps of that one, and what it says of it."""

from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pyrelago.world.assets.game_scenes import scene_file
from pyrelago.world.assets.kit import frontier_kit
from pyrelago.world.assets.sources.model import ModelOptions, ModelSource, SourceModel
from pyrelago.world.core.art_paths import portable_name
from pyrelago.world.core.record import unused_id, unused_name
from pyrelago.world.model.art import ArtUser, source_assets
from pyrelago.world.model.species import all_species, is_built_in
from pyrelago.world.model.world import World


class ImportedAsset(NamedTuple):
    """A species or a prefab that has a source."""

    user: ArtUser
    name: str
    source: ModelSource
    scene: str | None
    """The game's scene that it stands for."""


def imported_assets(world: World) -> Iterator[ImportedAsset]:
    """Yield each of a world's species and prefabs that has a source."""
    traits = {prototype.traits.id: prototype.traits for prototype in world.prototypes}
    for user, asset in source_assets(world):
        record = traits[user.id] if user.kind == "species" else world.prefabs[user.id]
        yield ImportedAsset(user, record.name, asset.source, record.scene)


def imported_asset(world: World, user: ArtUser) -> ImportedAsset | None:
    """Return one species or prefab, if the world has it and it has a source."""
    if user.kind == "prefab":
        prefab = world.prefabs.by_id.get(user.id)
        return ImportedAsset(user, prefab.name, prefab.source, prefab.scene) if prefab and prefab.source else None
    plant = next((one for one in world.prototypes if one.traits.id == user.id), None)
    if plant and isinstance(plant.mesh, SourceModel):
        return ImportedAsset(user, plant.traits.name, plant.mesh.asset.source, plant.traits.scene)
    return None


def user_for(world: World, use: str, name: str) -> ArtUser:
    """Return the imported species or prefab that has a name, or else a new one."""
    if use == "plant":
        names = {one.traits.id: one.traits.name for one in world.prototypes if not is_built_in(one.traits.id)}
        new_id = unused_id(name, lambda id: is_built_in(id) or id in names)
    else:
        names = {prefab.id: prefab.name for prefab in world.prefabs.entries if prefab.model_checksums}
        new_id = unused_id(name, lambda id: id in world.prefabs.by_id or id in frontier_kit().by_id)
    id = next((id for id, other in names.items() if other.casefold() == name.casefold()), new_id)
    return ArtUser("species" if use == "plant" else "prefab", id)


def asset_from_scene(world: World, project: Path, scene: str, use: str | None = None) -> ImportedAsset | None:
    """Return the asset that was made from a scene, whatever it is called now, or from that scene before it was moved.

    With a `use`, it is a species for a plant, and otherwise a prefab.
    """
    path = PurePosixPath(scene)
    assets = [
        asset
        for asset in imported_assets(world)
        if asset.source.from_scene and (use is None or (use == "plant") == (asset.user.kind == "species"))
    ]
    assets.sort(key=lambda asset: asset.name.casefold() != path.stem.casefold())
    same = (asset for asset in assets if asset.scene == scene)
    namesakes = (one for one in assets if one.scene and PurePosixPath(one.scene).stem == path.stem)
    moved = (one for one in namesakes if not scene_file(project, str(one.scene)).is_file())
    return next(same, None) or next(moved, None)


def name_for_scene(world: World, scene: str, taken: Collection[str]) -> str:
    """Return the name of a scene's file, with its folder's if that is `taken`, or is that of another scene's asset."""
    path = PurePosixPath(scene)
    others = [*taken, *(asset.name for asset in imported_assets(world) if asset.scene not in (None, scene))]
    name = path.stem[:80].strip() or "Scene"
    if name.casefold() in map(str.casefold, others) and path.parent.name != "res:":
        name = f"{name[:50]} ({path.parent.name[:20]})"
    return unused_name(name, others, str.casefold)


def is_same_source(old: ModelSource, file: Path, options: ModelOptions) -> bool:
    """Return whether a file is a version of a source, going by its name."""
    if old.from_scene or options.from_scene:
        return old.from_scene == options.from_scene
    return PurePosixPath(old.file).name.casefold() == portable_name(file.name).casefold()


def with_kept_options(options: ModelOptions, given: Collection[str], old: ModelSource) -> ModelOptions:
    """Return some options, with an earlier import's in place of those that were not given."""
    kept = {"z_up", "vertex_colours"}.difference(given)
    for together in ("scale", "height_m"), ("leaves", "wood"):
        kept.update(together if set(together).isdisjoint(given) else ())
    return options.replace(**{name: getattr(old, name) for name in kept})


def import_note(world: World, user: ArtUser, name: str, use: str) -> str:
    """Return a sentence if an import into this world replaces an asset or has to take another id, or else ""."""
    if user.kind == "species":
        own = {id: species.name for id, species in all_species(world.prototypes).items()}
    else:
        own = {prefab.id: prefab.name for prefab in world.prefabs.entries}
    if user.id in own:
        old = imported_asset(world, user)
        if old and old.source.use != use:
            return (
                f"“{name}” replaces the {old.source.use} of that name wherever it is placed. "
                f"As a {use} it has other parts, so their fire settings start afresh."
            )
        return f"“{name}” replaces the {use} of that name wherever it is placed, and keeps its fire settings."
    wanted = unused_id(name, lambda _: False)
    if user.id == wanted:
        return ""
    built_in = frontier_kit().by_id.get(wanted) if user.kind == "prefab" else None
    other = built_in.name if built_in else own.get(wanted, wanted)
    which = "the built-in " if built_in or (user.kind == "species" and is_built_in(wanted)) else ""
    return f"“{name}” has the id {user.id}, since {which}“{other}” has {wanted}, and stays as it is."
