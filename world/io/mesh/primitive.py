"""What every reader returns: triangles that share a material, in the file's own frame."""

import io
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_MESH_TRIANGLES, MAX_TEXTURE_SIDE

GAMMA = 2.2
DEFAULT_COLOUR = (0.5, 0.5, 0.5)
_IMAGE_FORMATS = "PNG", "JPEG", "WEBP", "TGA", "BMP", "TIFF"
_KEPT_SIDE = 1024
_SMALL_SIDE = 128
_MOST_LARGE = 48


class MeshPrimitive(NamedTuple):
    node: str
    material: str
    corners: Array
    """Triangles × 3 × (x, y, z), anticlockwise from outside."""
    colours: Array
    """Triangles × 3 × linear (red, green, blue). A texture is multiplied by them."""
    texture: Array | None = None
    """RGBA bytes."""
    uv: Array | None = None
    """Triangles × 3 × (across, down), where the texture runs from 0 to 1 and then repeats."""
    alpha_cutoff: float = 0.0
    """Where the texture's alpha is below this, there is a hole."""
    two_sided: bool = False
    ancestors: tuple[str, ...] = ()
    """The names of the nodes above its own."""


def check_triangle_count(count: int) -> None:
    if count > MAX_MESH_TRIANGLES:
        raise ValueError(f"it has more than the limit of {MAX_MESH_TRIANGLES:,} triangles")


class TextureDecoder:
    """Decodes the pictures of one file. With very many, the later ones are kept small."""

    def __init__(self) -> None:
        self._count = 0

    def decode(self, data: bytes, mask: bytes | None = None) -> Array:
        self._count += 1
        return _decode_texture(data, mask, _KEPT_SIDE if self._count <= _MOST_LARGE else _SMALL_SIDE)


def _decode_texture(data: bytes, mask: bytes | None, most: int) -> Array:
    """`mask` is a picture whose alpha, or else whose grey, is the texture's alpha. Raises `ValueError`."""
    texels = _decode_image(data, most)
    if mask is not None:
        cover = _decode_image(mask, most, texels.shape[1::-1])
        texels[..., 3] = cover[..., 3] if cover[..., 3].min() < 255 else cover[..., 0]
    return texels


def _decode_image(data: bytes, most: int, size: tuple[int, ...] = ()) -> Array:
    from PIL import Image

    try:
        picture = Image.open(io.BytesIO(data), formats=_IMAGE_FORMATS)
        if max(picture.size) <= MAX_TEXTURE_SIDE:
            grey = picture.mode.startswith("I")  # Pillow would clip 16 bits to 8, and not scale them
            rgba = (Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8)) if grey else picture).convert("RGBA")
            width, height = size or (min(side, most) for side in rgba.size)
            # Channel by channel, or Pillow would blacken what has no alpha.
            return np.dstack([np.asarray(band.resize((width, height), Image.Resampling.BOX)) for band in rgba.split()])
    except Exception as error:  # the decoders have no error of their own
        raise ValueError("it is damaged, or is not a PNG, JPEG, WebP, TGA, BMP or TIFF picture") from error
    raise ValueError(f"it is wider than the limit of {MAX_TEXTURE_SIDE:,} pixels")
