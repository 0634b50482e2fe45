"""The two images that any material is drawn with: colour with height, and normals with roughness."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pyrelago.world.assets.files import ArtFiles, AssetFile
from pyrelago.world.assets.ground.fields import PATTERN_SIDE
from pyrelago.world.assets.ground.image_cache import cached_arrays
from pyrelago.world.assets.ground.maps import height_from_brightness, normal_texels, rebuilt_blue
from pyrelago.world.assets.ground.patterns import PATTERN_MEAN, GroundPattern, pattern_of
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.region import checksum_of
from pyrelago.world.io.images import ImageFile
from pyrelago.world.io.texels import linear_to_srgb, resize_texels, srgb_to_linear
from pyrelago.world.terrain.palette import GroundTexture, Material

COARSE_SIDE = 512
DEFAULT_ROUGHNESS = 0.9
_OPAQUE = 250
"""An alpha that is nowhere lower than this was not meant to hold anything."""
_GUESSED_RELIEF_PX = 2.0
"""With no normal map, the heights are taken to span this many texels."""
_REMEDY = "Restore it, or give the material another texture."


class GroundImages(NamedTuple):
    """A material's square RGBA8 images, top row first, and how they are laid. The top is north, or up a cliff."""

    colour: Array
    """sRGB, with height in alpha."""
    normal: Array
    """With green up the image, and roughness in alpha."""
    tile_m: float
    tile_depth_m: float
    """The width and the depth of the ground that they cover. These differ if the team's image is not square."""
    turns: bool
    """Whether copies may be turned, to hide that they repeat."""
    regular: bool
    """Whether copies must lie side by side, neither turned nor shifted."""


@dataclass(frozen=True)
class ArtImage:
    """An image in a world's art folder. Two are equal if they have the same path and bytes."""

    path: str
    checksum: str | None
    file: AssetFile | None = field(compare=False)

    @classmethod
    def in_art(cls, path: str, art: ArtFiles) -> ArtImage:
        """Look an image up, without reading it. It may be missing."""
        file = art.get(path)
        return cls(path, file.checksum if file else None, file)

    @contextmanager
    def opened(self) -> Iterator[ImageFile]:
        """Read it. If it is missing, or proves damaged within the block, raise an `InputError` that names it."""
        if self.file is None:
            raise InputError(f"art/{self.path} is missing. {_REMEDY}")
        try:
            yield ImageFile(self.path.rpartition("/")[2], self.file.read())
        except ValueError as error:
            raise InputError(f"art/{self.path} cannot be used: {error}. {_REMEDY}") from error

    def decode(self) -> Array:
        """Return its RGBA8 texels, or raise `InputError`."""
        with self.opened() as image:
            return image.decode()


class TeamImages(NamedTuple):
    """All that the texels of a team's texture follow from."""

    colour: ArtImage
    normal: ArtImage | None
    green_down: bool

    @classmethod
    def in_art(cls, texture: GroundTexture, art: ArtFiles) -> TeamImages:
        """Look a texture's images up, without reading them."""
        normal = ArtImage.in_art(texture.normal, art) if texture.normal else None
        return cls(ArtImage.in_art(texture.colour, art), normal, texture.green_down)


class SourceTexels(NamedTuple):
    """A source's two images as `GroundImages` has them, but that a pattern is still grey."""

    colour: Array
    normal: Array
    aspect: float
    """The colour image's own height over its width."""
    full_side: int
    """The longest side of the source's own images."""

    def resized(self, side: int) -> SourceTexels:
        """Return the images with another side."""
        colour = resize_texels(self.colour, (side, side), srgb=True)
        return self._replace(colour=colour, normal=resize_texels(self.normal, (side, side), srgb=False))


GroundSource = GroundPattern | TeamImages


def ground_source(material: Material, art: ArtFiles) -> GroundSource:
    """Return what a material's images are made from. Materials with equal sources can share them."""
    return TeamImages.in_art(material.texture, art) if material.texture else pattern_of(material)


def source_checksum(source: GroundSource) -> str:
    """Return a checksum of what a material's images are made from, without reading them."""
    if isinstance(source, TeamImages):
        inputs = source.colour.checksum, source.normal and source.normal.checksum, source.green_down
        return checksum_of(repr(inputs).encode())
    return checksum_of(source.name.encode())


def read_source(source: GroundSource, side: int | None = None) -> SourceTexels:
    """Return a source's images with this side, or else with their own longest. It may raise `InputError`."""
    if isinstance(source, GroundPattern):
        colour, normal = cached_arrays(source.name, source.generate)
        return SourceTexels(colour, normal, 1.0, PATTERN_SIDE).resized(side or PATTERN_SIDE)
    colour = source.colour.decode()
    given = source.normal.decode() if source.normal else None
    aspect = colour.shape[0] / colour.shape[1]
    full_side = max(colour.shape[:2] + (() if given is None else given.shape[:2]))
    size = (side or full_side,) * 2
    has_height = colour[..., 3].min() < min(_OPAQUE, colour[..., 3].max())
    colour = np.array(resize_texels(colour, size, srgb=True))
    if not has_height:
        colour[..., 3] = height_from_brightness(colour)
    if given is None:
        normal = normal_texels(colour[..., 3] * np.float32(_GUESSED_RELIEF_PX / 255), DEFAULT_ROUGHNESS)
    else:
        normal = _completed_normal(given, size, green_down=source.green_down)
    return SourceTexels(colour, normal, aspect, full_side)


def read_coarse(source: GroundSource, side: int) -> SourceTexels:
    """Return what `read_source` would for a side of up to `COARSE_SIDE`, which after the first time is quick."""

    def make() -> list[Array]:
        texels = read_source(source, COARSE_SIDE)
        return [texels.colour, texels.normal, np.array([texels.aspect, texels.full_side])]

    if isinstance(source, GroundPattern):
        return read_source(source, side)
    identity = source.colour.checksum, source.normal and [source.normal.checksum], source.green_down
    colour, normal, (aspect, full_side) = cached_arrays(checksum_of(repr(identity).encode()), make)
    return SourceTexels(colour, normal, float(aspect), int(full_side)).resized(side)


def ground_images(material: Material, art: ArtFiles, side: int | None = None) -> GroundImages:
    """Return any material's images, the team's or generated, with this side or else with their own longest.

    `art` is `World.art`. An image that is missing or damaged raises `InputError`.
    """
    colour, normal, aspect, _ = read_source(ground_source(material, art), side)
    if texture := material.texture:
        return GroundImages(
            colour, normal, texture.tile_m, texture.tile_m * aspect, not texture.regular, texture.regular
        )
    pattern = pattern_of(material)
    colour = coloured_pattern(colour, material)
    turns = pattern.turns and not pattern.regular
    return GroundImages(colour, normal, pattern.tile_m, pattern.tile_m, turns, pattern.regular)


def ground_side(material: Material, art: ArtFiles) -> int:
    """Return the side that `ground_images` gives by default, without decoding them."""
    source = ground_source(material, art)
    if isinstance(source, GroundPattern):
        return PATTERN_SIDE
    sides: list[int] = []
    for art_image in filter(None, (source.colour, source.normal)):
        with art_image.opened() as image:
            sides += image.size
    return max(sides)


def coloured_pattern(texels: Array, material: Material) -> Array:
    """Return a pattern's colour image with a material's colour as its mean."""
    light = srgb_to_linear(texels[..., :3]) * (srgb_to_linear(np.array(material.rgb)) / PATTERN_MEAN)
    return np.dstack([linear_to_srgb(light), texels[..., 3]])


def ground_files(material: Material, art: ArtFiles) -> tuple[ImageFile | None, ImageFile | None]:
    """Return the untouched files of a material's colour and normal images, each None if it has none.

    They may lack the height, roughness and way up that `ground_images` gives. A missing one raises `InputError`.
    """

    def read(path: str | None) -> ImageFile | None:
        if path is None:
            return None
        with ArtImage.in_art(path, art).opened() as image:
            return image

    return (read(material.texture.colour), read(material.texture.normal)) if material.texture else (None, None)


def _completed_normal(given: Array, size: tuple[int, int], *, green_down: bool) -> Array:
    normal = np.array(resize_texels(given, size, srgb=False))
    if green_down:
        normal[..., 1] = 255 - normal[..., 1]
    if normal[..., 2].max() < 128:
        normal[..., 2] = rebuilt_blue(normal)
    if given[..., 3].min() >= _OPAQUE or not given[..., 3].any():
        normal[..., 3] = round(255 * DEFAULT_ROUGHNESS)
    return normal
