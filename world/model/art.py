"""A world's art folder: which of its files are in use, and where new ones go."""

from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import chain, count
from typing import NamedTuple

from pyrelago.world.assets.files import ArtFiles, AssetFile
from pyrelago.world.assets.sources.model import SourceAsset, SourceModel
from pyrelago.world.core.record import unused_id
from pyrelago.world.model.world import World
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


def art_in_use(world: World) -> dict[str, AssetFile]:
    """Return the files that a world's materials, species and prefabs use."""
    return {path: file for _, files in _art_by_user(world) for path, file in files.items()}


def add_kit(world: World, name: str, files: ArtFiles, replacing: Container[ArtUser] = ()) -> tuple[World, str]:
    """Return the world with some files in a kit's folder within its art, and that folder's name.

    It is the first one like `name` where they change no other file, but for those that only `replacing` use.
    """
    users = list(_art_by_user(world))
    kept = {path for user, own in users if user not in replacing for path in own}
    freed = {path for user, own in users if user in replacing for path in own} - kept
    art = {**world.art, **art_in_use(world)}
    taken = {path.casefold(): path for path in art}

    def fits(path: str, file: AssetFile) -> bool:
        other = taken.get(path.casefold())
        return other is None or (other == path and (path in freed or art[path].checksum == file.checksum))

    stem = unused_id(name, lambda id: False)
    kits = chain([stem], (f"{stem}-{number}" for number in count(2)))
    kit = next(kit for kit in kits if all(fits(f"{kit}/{path}", file) for path, file in files.items()))
    for path, file in files.items():
        if (old := art.get(f"{kit}/{path}")) is None or old.checksum != file.checksum:
            art[f"{kit}/{path}"] = file
    return replace(world, art=art), kit


def borrow_asset(world: World, asset: SourceAsset) -> tuple[World, SourceAsset]:
    """Return the world with a copy of the files of another world's source, and that source as it is there."""
    world, kit = add_kit(world, asset.source.kit, {path: file.copy() for path, file in asset.files.items()})
    return world, SourceAsset.in_art(asset.source.replace(kit=kit), world.art)


def borrow_texture(world: World, texture: GroundTexture | None, art: ArtFiles) -> tuple[World, GroundTexture | None]:
    """Return the world with a copy of the images of another world's texture, and that texture as it is there."""
    for field in ("colour", "normal"):
        if texture and (path := getattr(texture, field)) in art:
            folder, _, name = path.rpartition("/")
            world, kit = add_kit(world, folder, {name: art[path].copy()})
            texture = texture.replace(**{field: f"{kit}/{name}"})
    return world, texture


def _art_by_user(world: World) -> Iterator[tuple[ArtUser, ArtFiles]]:
    for material in world.palette:
        paths = material.texture.art_paths if material.texture else ()
        yield ArtUser("material", material.id), {path: world.art[path] for path in paths if path in world.art}
    for user, asset in source_assets(world):
        yield user, asset.art
