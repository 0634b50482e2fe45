"""A world's art folder: which of its files are in use, and where new ones go."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain, count
from typing import NamedTuple

from pyrelago.world.assets.files import ArtFiles, AssetFile
from pyrelago.world.assets.sources.model import ModelSource, SourceAsset, SourceModel
from pyrelago.world.assets.stamps.image import StampFile
from pyrelago.world.core.record import is_reserved_name, unused_id
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.kinds.stamp import Stamp
from pyrelago.world.terrain.palette import GroundTexture


class ArtUser(NamedTuple):
    """A thing that uses files in the art folder."""

    kind: str
    """Either "species", "prefab" or "material"."""
    id: str


def source_assets(world: World) -> Iterator[tuple[ArtUser, SourceAsset]]:
    """Yield each species and prefab that has a source, with that."""
    for prototype in world.prototypes:
        if isinstance(prototype.mesh, SourceModel):
            yield ArtUser("species", prototype.traits.id), prototype.mesh.asset
    for prefab in world.prefabs.entries:
        if asset := world.prefabs.asset_of(prefab):
            yield ArtUser("prefab", prefab.id), asset


def source_asset(world: World, user: ArtUser) -> SourceAsset:
    """Return the source of one species or prefab, which must have one."""
    if user.kind == "prefab":
        model = world.prefabs.models[world.prefabs[user.id].model_checksums[0]]
    else:
        model = next(prototype.mesh for prototype in world.prototypes if prototype.traits.id == user.id)
    assert isinstance(model, SourceModel)
    return model.asset


def stamps_of(world: World) -> Iterator[Stamp]:
    """Yield the stamps of all a world's islands."""
    return (one for island in world.islands for one in island.stack.modifiers if isinstance(one, Stamp))


def art_in_use(world: World) -> dict[str, AssetFile]:
    """Return the files that a world's materials, modifiers, species and prefabs use."""
    models = (asset.art for _, asset in source_assets(world))
    return {
        path: file for files in (world.texture_files(), world.modifier_files(), *models) for path, file in files.items()
    }


def add_kit(
    world: World, name: str, files: ArtFiles, replacing: Collection[ArtUser] = (), *, copy: bool = False
) -> tuple[World, str]:
    """Return the world with some files in a kit's folder within its art, and that folder's name.

    It is the first one like `name` where they change no other file, but for copies that only `replacing` use.
    With `copy`, the files that the world lacks are read into memory, since they belong to another world.
    """
    art = dict(world.art)
    freed = _paths_freed_by(world, replacing) if replacing else set()
    taken = {path.casefold(): path for path in art}
    folders = {path.partition("/")[0] for path in art}
    unusable = {folder.casefold() for folder in folders} - folders  # on Windows, `houses` would be `Houses`

    def fits(path: str, file: AssetFile) -> bool:
        if path in art:
            return path in freed or art[path].checksum == file.checksum
        return path.casefold() not in taken

    stem = unused_id(name, is_reserved_name)
    kits = (kit for kit in chain([stem], (f"{stem}-{number}" for number in count(2))) if kit not in unusable)
    kit = next(kit for kit in kits if all(fits(f"{kit}/{path}", file) for path, file in files.items()))
    for path, file in files.items():
        if (old := art.get(f"{kit}/{path}")) is None or old.checksum != file.checksum:
            art[f"{kit}/{path}"] = file.copy() if copy else file
    return replace(world, art=art), kit


def borrow_asset(world: World, asset: SourceAsset) -> tuple[World, SourceAsset]:
    """Return the world with a copy of the files of another world's source, and that source as it is there."""
    world, kit = add_kit(world, asset.source.kit, asset.files, copy=True)
    return world, SourceAsset.in_art(asset.source.replace(kit=kit), world.art)


def borrow_texture(world: World, texture: GroundTexture | None, art: ArtFiles) -> tuple[World, GroundTexture | None]:
    """Return the world with a copy of the images of another world's texture, and that texture as it is there."""
    for field in ("colour", "normal"):
        if texture and (path := getattr(texture, field)) in art:
            folder, _, name = path.rpartition("/")
            world, kit = add_kit(world, folder, {name: art[path]}, copy=True)
            texture = texture.replace(**{field: f"{kit}/{name}"})
    return world, texture


def borrow_stamp(world: World, stamp: Stamp, art: ArtFiles) -> tuple[World, Stamp]:
    """Return the world with a copy of the image of another world's stamp, and that stamp as it is there."""
    if not (isinstance(stamp.image, StampFile) and stamp.image.path in art):
        return world, stamp
    folder, _, name = stamp.image.path.rpartition("/")
    world, kit = add_kit(world, folder, {name: art[stamp.image.path]}, copy=True)
    return world, stamp.replace(image=stamp.image.replace(path=f"{kit}/{name}", in_place=False))


def _paths_freed_by(world: World, users: Collection[ArtUser]) -> set[str]:
    """Return the paths that only some things use, but for those that were imported from where they lie."""
    textures = ((ArtUser("material", one.id), one.texture) for one in world.palette if one.texture)
    models = ((user, asset.source) for user, asset in source_assets(world))
    sources: list[tuple[ArtUser, GroundTexture | ModelSource]] = [*textures, *models]
    freed: set[str] = set()
    kept = {path for stamp in stamps_of(world) for path in stamp.art_paths}
    for user, source in sources:
        (freed if user in users and not source.in_place else kept).update(source.art_paths)
    return freed - kept
