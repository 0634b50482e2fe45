"""Giving a material the team's own images, and taking them off."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from pyrelago.world.assets.files import AssetFile
from pyrelago.world.assets.ground.images import ArtImage
from pyrelago.world.assets.ground.maps import has_green_down, is_normal_map
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.art_paths import portable_name
from pyrelago.world.core.errors import InputError, Warn, check_file, explain_os_errors, ignore_warning
from pyrelago.world.core.limits import MAX_MESH_BYTES
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.io.images import IMAGE_SUFFIXES, ImageFile
from pyrelago.world.io.texels import mean_colour
from pyrelago.world.model.art import ArtUser, add_kit
from pyrelago.world.model.world import World
from pyrelago.world.storage.files.layout import lies_in_art
from pyrelago.world.terrain.palette import GroundTexture, Material, material_index

_KIT = "ground"


def import_texture(
    world: World,
    file: Path | str,
    *,
    material: str,
    normal: Path | str | None = None,
    tile_m: float | None = None,
    green: str | None = None,
    regular: bool = False,
    warn: Warn = ignore_warning,
    progress: Progress = no_progress,
) -> World:
    """Return the world with a material drawn with a colour image, and with a normal map if one is given.

    They take the place of any that it had, whose tile size stays unless `tile_m` is given. `green` is "up" for an
    OpenGL normal map and "down" for a DirectX one; without it, the map's own slopes decide.
    """
    old = _material(world, material)
    if green and normal is None:
        raise InputError("--green says which way a normal map's green points. Give --normal too, or leave it out.")
    if tile_m is None and old.texture:
        tile_m = old.texture.tile_m
    sizing = {} if tile_m is None else {"tile_m": tile_m}
    texture = GroundTexture.create(colour="unread.png", regular=regular, **sizing)
    world = _with_colour_image(world, old, texture, Path(file), warn, progress)
    if normal is None:
        return world
    return import_normal_map(world, normal, material=material, green=green, warn=warn, progress=progress)


def import_colour_image(
    world: World, file: Path | str, *, material: str, warn: Warn = ignore_warning, progress: Progress = no_progress
) -> World:
    """Return the world with another colour image for a material, which keeps any normal map and tile size."""
    old = _material(world, material)
    texture = old.texture or GroundTexture(colour="unread.png")
    return _with_colour_image(world, old, texture, Path(file), warn, progress)


def import_normal_map(
    world: World,
    file: Path | str,
    *,
    material: str,
    green: str | None = None,
    warn: Warn = ignore_warning,
    progress: Progress = no_progress,
) -> World:
    """Return the world with another normal map for a material that has a colour image."""
    if green not in (None, "up", "down"):
        raise InputError(f"--green is {green!r}. Give up for an OpenGL normal map, or down for a DirectX one.")
    old, texture = _textured_material(world, material)
    path = Path(file)
    progress("Reading the normal map", 0.5)
    stored, texels = _read_image(path)
    if not is_normal_map(texels):
        raise InputError(f"{path} is not a normal map, which is light blue on the whole. Give one, or leave it out.")
    green_down = green == "down" if green else has_green_down(texels)
    if green_down and not green:
        warn(f"{path.name} has the slopes of a DirectX normal map, so its green is taken to point down.")
    progress("Reading the normal map", 1)
    world, art_path = _with_image(world, old, path, stored, beside=texture.colour)
    in_place = texture.in_place or lies_in_art(path, art_path)
    return edit_texture(world, material, normal=art_path, green_down=green_down, in_place=in_place)


def edit_texture(world: World, material: str, **changes: Any) -> World:
    """Return the world with changes to the `tile_m`, `regular` or `green_down` of a material's texture.

    `normal=None` takes its normal map off.
    """
    old, texture = _textured_material(world, material)
    texture = texture.replace(**changes)
    return world.with_material(old.replace(texture=texture if texture.normal else texture.replace(green_down=False)))


def remove_texture(world: World, material: str) -> World:
    """Return the world with a material's images taken off. It keeps their mean colour."""
    old, _ = _textured_material(world, material)
    return world.with_material(old.replace(texture=None))


def with_texture_colours_updated(world: World, known: dict[str | None, str] | None = None) -> World:
    """Return the world with a new mean colour for each material whose image has been replaced in the art folder.

    `known` has the mean colours of images by their checksums, and is added to.
    """
    known = {} if known is None else known
    for material in world.palette:
        if (texture := material.texture) and texture.colour_checksum:
            image = ArtImage.in_art(texture.colour, world.art)
            if image.checksum != texture.colour_checksum:
                with suppress(InputError):  # it is named when it is drawn or checked
                    if image.checksum not in known:
                        known[image.checksum] = mean_colour(image.decode())
                    texture = texture.replace(colour_checksum=image.checksum)
                    world = world.with_material(material.replace(colour=known[image.checksum], texture=texture))
    return world


def _material(world: World, name: str) -> Material:
    return world.palette[material_index(world.palette, name)]


def _textured_material(world: World, name: str) -> tuple[Material, GroundTexture]:
    material = _material(world, name)
    if material.texture is None:
        raise InputError(f"{name!r} has no texture. Give it a colour image first.")
    return material, material.texture


def _with_colour_image(
    world: World, material: Material, texture: GroundTexture, path: Path, warn: Warn, progress: Progress
) -> World:
    progress("Reading the colour image", 0)
    stored, texels = _read_image(path)
    progress("Reading the colour image", 0.4)
    colour = mean_colour(texels)
    if is_normal_map(texels) and texels[..., 2].min() > 100 and texels[..., 2].mean() > 225:
        warn(f"{path.name} looks like a normal map, and is used as the colour image.")
    world, art_path = _with_image(world, material, path, stored, beside=texture.normal or "")
    in_place = (texture.in_place and texture.normal is not None) or lies_in_art(path, art_path)
    texture = texture.replace(colour=art_path, colour_checksum=stored.checksum, in_place=in_place)
    return world.with_material(material.replace(colour=colour, texture=texture))


def _read_image(path: Path) -> tuple[AssetFile, Array]:
    with explain_os_errors("read", path):
        check_file(path, MAX_MESH_BYTES)
        if path.suffix.lower() not in IMAGE_SUFFIXES:
            raise InputError(f"{path} is not a {', '.join(IMAGE_SUFFIXES)} file. Save it as one of those.")
        data = path.read_bytes()
    try:
        return AssetFile.from_bytes(data), ImageFile(path.name, data).decode()
    except ValueError as error:
        raise InputError(f"{path} cannot be used: {error}. Save it again, or give another image.") from error


def _with_image(world: World, material: Material, path: Path, file: AssetFile, *, beside: str) -> tuple[World, str]:
    """Return the world with an image in its art folder, and its path there.

    It may take the place of a file that only this material uses, but not of `beside`, the image that is to stay.
    """
    name = portable_name(path.name)
    replacing = beside.rpartition("/")[2] != name
    world, kit = add_kit(world, _KIT, {name: file}, [ArtUser("material", material.id)] if replacing else [])
    return world, f"{kit}/{name}"
