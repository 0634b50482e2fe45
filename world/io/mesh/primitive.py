"""The `MeshPrimitive` that every mesh reader returns, and the decoding of its texture."""

import io
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_MESH_TRIANGLES, MAX_TEXTURE_SIDE

GAMMA = 2.2
DEFAULT_COLOUR = (0.5, 0.5, 0.5)
"""The linear colour of triangles that have no material."""
_IMAGE_FORMATS = "PNG", "JPEG", "WEBP", "TGA", "BMP", "TIFF"
_LARGE_TEXTURE_PX = 1024
_SMALL_TEXTURE_PX = 128
_MAX_LARGE_TEXTURES = 48


class MeshPrimitive(NamedTuple):
    """The triangles of one node that share a material, in the file's own coordinates."""

    node: str
    material: str
    corners: Array
    """Triangles × 3 × (x, y, z), anticlockwise from outside."""
    colours: Array
    """Triangles × 3 × linear (red, green, blue). A texture is multiplied by them."""
    texture: Array | None = None
    """The base colour texture, as RGBA bytes."""
    uv: Array | None = None
    """Triangles × 3 × (across, down), where the texture runs from 0 to 1 and then repeats."""
    alpha_cutoff: float = 0.0
    """Where the texture's alpha is below this, there is a hole."""
    two_sided: bool = False
    ancestors: tuple[str, ...] = ()
    """The names of the nodes above the primitive's own, nearest first."""


def check_triangle_count(count: int) -> None:
    """Raise `ValueError` if a file has more triangles than the limit."""
    if count > MAX_MESH_TRIANGLES:
        raise ValueError(f"it has more than the limit of {MAX_MESH_TRIANGLES:,} triangles")


class TextureDecoder:
    """Decodes the textures of one mesh file, and shrinks the later ones further if there are very many."""

    def __init__(self) -> None:
        self._count = 0

    def decode(self, data: bytes, mask: bytes | None = None) -> Array:
        """Decode an image file's bytes as RGBA, or raise `ValueError`.

        `mask` is a second image, whose alpha, or else whose grey, becomes the texture's alpha.
        """
        self._count += 1
        return _decode_texture(
            data, mask, _LARGE_TEXTURE_PX if self._count <= _MAX_LARGE_TEXTURES else _SMALL_TEXTURE_PX
        )


def _decode_texture(data: bytes, mask: bytes | None, max_side: int) -> Array:
    """Decode an image of up to `max_side` pixels a side, with the alpha of its mask if it has one."""
    texels = _decode_image(data, max_side)
    if mask is not None:
        mask_texels = _decode_image(mask, max_side, texels.shape[1::-1])
        texels[..., 3] = mask_texels[..., 3] if mask_texels[..., 3].min() < 255 else mask_texels[..., 0]
    return texels


def _decode_image(data: bytes, max_side: int, size: tuple[int, ...] = ()) -> Array:
    from PIL import Image

    try:
        picture = Image.open(io.BytesIO(data), formats=_IMAGE_FORMATS)
        if max(picture.size) <= MAX_TEXTURE_SIDE:
            grey = picture.mode.startswith("I")  # Pillow would clip 16 bits to 8, and not scale them
            rgba = (Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8)) if grey else picture).convert("RGBA")
            width, height = size or (min(side, max_side) for side in rgba.size)
            # Channel by channel, or Pillow would blacken what has no alpha.
            return np.dstack([np.asarray(band.resize((width, height), Image.Resampling.BOX)) for band in rgba.split()])
    except Exception as error:  # the decoders have no error of their own
        raise ValueError("it is damaged, or is not a PNG, JPEG, WebP, TGA, BMP or TIFF picture") from error
    raise ValueError(f"it is wider than the limit of {MAX_TEXTURE_SIDE:,} pixels")
