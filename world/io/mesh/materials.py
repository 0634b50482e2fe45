"""The metallic-roughness materials of meshes, as glTF defines them."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.io.images import ImageFile

GAMMA = 2.2


class Wrap(StrEnum):
    """What a texture does beyond its edge."""

    REPEAT = "repeat"
    CLAMP = "clamp"
    MIRROR = "mirror"


GL_WRAPS = {Wrap.REPEAT: 10497, Wrap.CLAMP: 33071, Wrap.MIRROR: 33648}
"""The numbers by which OpenGL and glTF know them."""
GL_NEAREST = 9728


class AlphaMode(StrEnum):
    """What the base colour's alpha means."""

    OPAQUE = "OPAQUE"
    MASK = "MASK"
    BLEND = "BLEND"


class Texture(NamedTuple):
    """An image, and how it is sampled."""

    image: ImageFile
    wrap: tuple[Wrap, Wrap] = Wrap.REPEAT, Wrap.REPEAT
    """Across, and down."""
    nearest: bool = False
    """Whether its texels stay square when it is magnified."""

    def sample(self, uv: Array, *, averaged: bool = True) -> Array:
        """Return the RGBA bytes at some (across, down) coordinates, from the image's thumbnail or else its samples."""
        texels = self.image.thumbnail if averaged else self.image.samples
        column, row = (_texel_indices(uv[..., axis], texels.shape[1 - axis], self.wrap[axis]) for axis in (0, 1))
        return np.asarray(texels[row, column])


class SurfaceMaterial(NamedTuple):
    """How a surface looks. Colours are linear, and each texture is multiplied by its factor."""

    name: str = ""
    colour: tuple[float, float, float, float] = 1.0, 1.0, 1.0, 1.0
    colour_texture: Texture | None = None
    """sRGB, with alpha."""
    metallic: float = 0.0
    roughness: float = 1.0
    metallic_roughness_texture: Texture | None = None
    """Roughness is in green, and metalness in blue."""
    normal_texture: Texture | None = None
    """In tangent space, with green up the image."""
    normal_scale: float = 1.0
    occlusion_texture: Texture | None = None
    """In red."""
    emission: tuple[float, float, float] = 0.0, 0.0, 0.0
    emission_texture: Texture | None = None
    alpha_mode: AlphaMode = AlphaMode.OPAQUE
    alpha_cutoff: float = 0.5
    """With `AlphaMode.MASK`, there is a hole where the alpha is below this."""
    double_sided: bool = False

    @property
    def textures(self) -> list[Texture]:
        """The textures that it has."""
        return [value for value in self if isinstance(value, Texture)]


PLAIN = SurfaceMaterial()
"""The material of a mesh that has only vertex colours."""


def _texel_indices(coordinates: Array, count: int, wrap: Wrap) -> Array:
    indices = np.floor(np.nan_to_num(coordinates).clip(-1e6, 1e6) * count).astype(np.int64)
    if wrap is Wrap.MIRROR:
        return np.asarray(np.minimum(indices % (2 * count), 2 * count - 1 - indices % (2 * count)))
    return np.asarray(indices.clip(0, count - 1) if wrap is Wrap.CLAMP else indices % count)
