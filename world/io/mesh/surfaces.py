"""What the readers of all formats do alike to a surface: its texture coordinates, its defaults and its packed maps."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import Warn
from pyrelago.world.io.images import ImageFile, encode_png
from pyrelago.world.io.mesh.materials import PLAIN, SurfaceMaterial, Texture
from pyrelago.world.io.mesh.triangles import Mesh

MID_GREY = 0.5, 0.5, 0.5
"""The linear colour of a surface that has no material, or whose colour texture is missing."""
NO_MATERIAL = SurfaceMaterial(colour=(*MID_GREY, 1.0))
MAX_EMISSION = 1000.0
_TEXTURE_FIELDS = [name for name in SurfaceMaterial._fields if name.endswith("_texture")]
_MAX_FLOAT = 1e9


class UvMapping(NamedTuple):
    """Which of a mesh's texture coordinates a texture uses, and how it transforms them."""

    uv_set: int | str
    matrix: tuple[tuple[float, float], ...] = (1, 0), (0, 1), (0, 0)
    """The rows by which u, v and 1 are multiplied."""

    def apply(self, uv: Array) -> Array:
        """Return transformed coordinates."""
        return np.asarray(uv @ np.array(self.matrix[:2]) + self.matrix[2])


class MappedTexture(NamedTuple):
    """A texture, with the coordinates that it asks for."""

    texture: Texture
    mapping: UvMapping


class MappedMaterial(NamedTuple):
    """A material, with the one mapping that is baked into the coordinates of its triangles."""

    material: SurfaceMaterial
    mapping: UvMapping | None = None


def with_textures(material: SurfaceMaterial, warn: Warn, **textures: MappedTexture | None) -> MappedMaterial:
    """Put textures in a material's fields. A mesh has one set of coordinates, so the first texture's mapping rules."""
    mapping = next((one.mapping for one in textures.values() if one), None)
    for field, one in textures.items():
        if one and mapping and one.mapping.uv_set == mapping.uv_set and np.allclose(one.mapping.matrix, mapping.matrix):
            material = material._replace(**{field: one.texture})  # type: ignore[arg-type]
        elif one:
            warn(f"The texture {one.texture.image.name} was left out: its UVs are not those of its material's colour.")
            material = without_texture(material, field)
    return MappedMaterial(material, mapping)


def without_texture(material: SurfaceMaterial, field: str) -> SurfaceMaterial:
    """Return a material that has lost a texture. Its factor alone would make it all white, metal or aglow."""
    material = material._replace(**{field: None})  # type: ignore[arg-type]
    if field == "colour_texture":
        return material._replace(colour=(*MID_GREY, material.colour[3]))
    if field == "metallic_roughness_texture":
        return material._replace(metallic=0.0)
    return material._replace(emission=(0.0, 0.0, 0.0)) if field == "emission_texture" else material


def build_surface(
    corners: Array,
    normals: Array | None,
    colours: Array | None,
    uv: Array | None,
    material: SurfaceMaterial | None,
    warn: Warn,
) -> Mesh:
    """Return triangles of one material as a mesh, with sound values where a file's attributes are not numbers."""
    if material is None:
        material = PLAIN if colours is not None else NO_MATERIAL
    for field in _TEXTURE_FIELDS if uv is None else ():
        if texture := getattr(material, field):
            warn(f"The texture {texture.image.name} was left out of a surface that has no UVs.")
            material = without_texture(material, field)
    corners = corners.astype(np.float32)
    leafy = np.zeros(len(corners), bool)
    colours = np.ones_like(corners) if colours is None else np.nan_to_num(colours, nan=1).clip(0, 1).astype(np.float32)
    if normals is not None:
        lengths = np.linalg.norm(normals.astype(np.float32, copy=False), axis=2, keepdims=True)
        is_sound = np.isfinite(lengths) & (lengths > 1e-6)
        flat = 0 if is_sound.all() else Mesh(corners, colours, leafy).corner_normals
        normals = np.where(is_sound, normals / lengths, flat).astype(np.float32)
    if uv is not None:
        uv = np.nan_to_num(uv).clip(-_MAX_FLOAT, _MAX_FLOAT).astype(np.float32)
    return Mesh(corners, colours, leafy, normals, uv, materials=(material,))


def factors(values: Iterable[float], count: int, highest: float = 1.0) -> tuple[float, ...]:
    """Return the first `count` of a material's numbers, between 0 and `highest`."""
    numbers = np.nan_to_num(np.array(list(values), float)[:count]).clip(0, highest)
    if numbers.shape != (count,):
        raise ValueError("it is damaged: a material's colour has too few numbers")
    return tuple(numbers.tolist())


class ImageChannel(NamedTuple):
    """One channel of an image, from 0 for red to 3 for alpha, which is multiplied and then added to."""

    image: ImageFile
    band: int
    scale: float = 1.0
    offset: float = 0.0


def pack_channels(purpose: str, *channels: ImageChannel | None) -> ImageFile:
    """Return a new image whose red, green, blue and alpha are these channels. One that is None is full."""
    stem = PurePosixPath(next(channel.image.name for channel in channels if channel)).stem
    return ImageFile.shared(f"{stem}-{purpose}.png", _packed_png(channels))


@lru_cache(maxsize=4)
def _packed_png(channels: tuple[ImageChannel | None, ...]) -> bytes:
    images = dict.fromkeys(channel.image for channel in channels if channel)
    width, height = (max(sides) for sides in zip(*(image.size for image in images), strict=True))
    packed = np.full((height, width, 4), 255, np.uint8)
    for image in images:
        texels = image.decode((width, height))
        for index, channel in enumerate(channels):
            if channel and channel.image == image:
                table = (np.arange(256) * channel.scale + 255 * channel.offset).round().clip(0, 255).astype(np.uint8)
                packed[..., index] = table[texels[..., channel.band]]
    return encode_png(packed)
