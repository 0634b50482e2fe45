"""`ImageFile`: a texture's image as it was saved, which is decoded only to be drawn."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_TEXTURE_SIDE
from pyrelago.world.core.region import checksum_of

if TYPE_CHECKING:
    from PIL import Image

IMAGE_SUFFIXES = ".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp", ".tif", ".tiff"
_FORMATS = "PNG", "JPEG", "WEBP", "TGA", "BMP", "TIFF"
_THUMBNAIL_PX = 256
_SAMPLES_PX = 512
_live_images: WeakValueDictionary[tuple[str, str], ImageFile] = WeakValueDictionary()


@dataclass(frozen=True)
class ImageFile:
    """The untouched bytes of an image. Two with the same bytes are equal, whatever their names.

    What reads it raises `ValueError` with a cause that can follow its name in a message.
    """

    name: str = field(compare=False)
    data: bytes = field(repr=False)

    @classmethod
    def shared(cls, name: str, data: bytes) -> ImageFile:
        """Return an image with these bytes. A kit's models get one object for their one atlas, while any holds it."""
        return _live_images.setdefault((name, checksum_of(data)), cls(name, data))

    @cached_property
    def checksum(self) -> str:
        """The checksum of its bytes."""
        return checksum_of(self.data)

    @cached_property
    def size(self) -> tuple[int, int]:
        """Its width and height, from its header."""
        with self._opened() as image:
            return image.size

    @cached_property
    def format(self) -> str:
        """Its format as Pillow names it, such as "PNG" or "JPEG"."""
        with self._opened() as image:
            return str(image.format)

    @cached_property
    def thumbnail(self) -> Array:
        """Its texels, at up to 256 a side, for looking up colours on the CPU."""
        width, height = (min(side, _THUMBNAIL_PX) for side in self.size)
        return self.decode((width, height))

    @cached_property
    def samples(self) -> Array:
        """Up to 512 × 512 of its texels, evenly spaced and not averaged, so that as many are holes as in the whole."""
        rows, columns = (
            (np.arange(min(side, _SAMPLES_PX)) + 0.5) * max(side / _SAMPLES_PX, 1) for side in self.size[::-1]
        )
        return np.asarray(self.decode()[np.ix_(rows.astype(int), columns.astype(int))])

    def decode(self, size: tuple[int, int] | None = None) -> Array:
        """Return rows × columns × RGBA bytes, top row first, at its own size or at another width and height."""
        from PIL import Image

        with self._opened() as image:
            rgba = _with_eight_bits(image).convert("RGBA")
            if size in (None, rgba.size):
                return np.asarray(rgba)
            assert size
            method = Image.Resampling.BOX if size[0] < rgba.width else Image.Resampling.BILINEAR
            # Channel by channel, or Pillow would blacken what has no alpha.
            return np.dstack([np.asarray(band.resize(size, method)) for band in rgba.split()])

    @contextmanager
    def _opened(self) -> Iterator[Image.Image]:
        from PIL import Image

        try:
            image = Image.open(io.BytesIO(self.data), formats=_FORMATS)
            if max(image.size) <= MAX_TEXTURE_SIDE:
                yield image
                return
        except Image.DecompressionBombError:
            pass
        except Exception as error:  # the decoders have no error of their own
            raise ValueError("it is damaged, or is not a PNG, JPEG, WebP, TGA, BMP or TIFF picture") from error
        raise ValueError(f"it is wider than the limit of {MAX_TEXTURE_SIDE:,} pixels")


def encode_png(texels: Array) -> bytes:
    """Return rows × columns × RGBA bytes as a PNG file, which has no alpha if they are all opaque."""
    from PIL import Image

    stream = io.BytesIO()
    Image.fromarray(texels if texels[..., 3].min() < 255 else texels[..., :3]).save(stream, "PNG", compress_level=3)
    return stream.getvalue()


def _with_eight_bits(image: Image.Image) -> Image.Image:
    """Scale 16-bit grey, or floats from 0 to 1, to bytes. Pillow would clip them instead."""
    from PIL import Image

    if image.mode == "F":
        return Image.fromarray(np.asarray(np.nan_to_num(np.asarray(image)).clip(0, 1) * 255 + 0.5, np.uint8))
    return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)) if image.mode.startswith("I") else image
