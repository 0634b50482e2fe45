"""2D textures and arrays of them, with mipmaps that can be uploaded a band at a time."""

from __future__ import annotations

from typing import Literal, NamedTuple, TypedDict

import numpy as np
from OpenGL import GL
from PIL import Image

from pyrelago.editor.render.gl.calls import gl
from pyrelago.editor.render.gl.gl_object import GlObject
from pyrelago.world.core.arrays import Array

Wrapping = Literal["clamp_to_edge", "repeat", "mirrored_repeat"]


class _TexelFormat(NamedTuple):
    internal: int
    layout: int
    channels: int
    nbytes: int


_FORMATS = {
    "r8": _TexelFormat(GL.GL_R8, GL.GL_RED, 1, 1),
    "rg8": _TexelFormat(GL.GL_RG8, GL.GL_RG, 2, 2),
    "rgba8": _TexelFormat(GL.GL_RGBA8, GL.GL_RGBA, 4, 4),
    "srgb8_alpha8": _TexelFormat(GL.GL_SRGB8_ALPHA8, GL.GL_RGBA, 4, 4),
    "r8ui": _TexelFormat(GL.GL_R8UI, GL.GL_RED_INTEGER, 1, 1),
    "rgba8ui": _TexelFormat(GL.GL_RGBA8UI, GL.GL_RGBA_INTEGER, 4, 4),
    "rg16f": _TexelFormat(GL.GL_RG16F, GL.GL_RG, 2, 4),
    "rgba16f": _TexelFormat(GL.GL_RGBA16F, GL.GL_RGBA, 4, 8),
    "r32f": _TexelFormat(GL.GL_R32F, GL.GL_RED, 1, 4),
    "rg32f": _TexelFormat(GL.GL_RG32F, GL.GL_RG, 2, 8),
    "rgba32f": _TexelFormat(GL.GL_RGBA32F, GL.GL_RGBA, 4, 16),
    "depth24": _TexelFormat(GL.GL_DEPTH_COMPONENT24, GL.GL_DEPTH_COMPONENT, 1, 4),
}
_WRAPPINGS = {"clamp_to_edge": GL.GL_CLAMP_TO_EDGE, "repeat": GL.GL_REPEAT, "mirrored_repeat": GL.GL_MIRRORED_REPEAT}
_FILTERS = {
    "nearest": (GL.GL_NEAREST, GL.GL_NEAREST_MIPMAP_NEAREST),
    "linear": (GL.GL_LINEAR, GL.GL_LINEAR_MIPMAP_NEAREST),
    "trilinear": (GL.GL_LINEAR, GL.GL_LINEAR_MIPMAP_LINEAR),
}
"""For each kind of interpolation: the filter within a level, and the one for a texture that has mipmaps."""
_TEXTURE_MAX_ANISOTROPY = 0x84FE
_MAX_TEXTURE_MAX_ANISOTROPY = 0x84FF


class TextureOptions(TypedDict, total=False):
    """The optional arguments of `GpuTexture`."""

    interpolation: Literal["nearest", "linear", "trilinear"]
    wrapping: Wrapping | tuple[Wrapping, Wrapping]
    levels: int
    layers: int | None
    anisotropy: float


def odd_size(count: int) -> int:
    """Return an odd texture size of at least `count`, and at least 3.

    Mesa compiles every shader again for a texture whose side is a power of two.
    """
    return max(count | 1, 3)


def mip_level_count(shape: tuple[int, ...]) -> int:
    """Return how many levels a texture with these rows and columns has, down to a single texel."""
    return max(shape[:2]).bit_length()


def max_texture_size() -> int:
    """Return the longest side that the driver allows a texture, in texels."""
    return int(GL.glGetIntegerv(GL.GL_MAX_TEXTURE_SIZE))


def max_anisotropy() -> float:
    """Return the most anisotropy that the driver can filter with, which is 1 if it lacks the extension."""
    limit = np.ones(1, np.float32)
    gl.GetFloatv(_MAX_TEXTURE_MAX_ANISOTROPY, limit.ctypes.data)
    gl.GetError()  # without the extension, the name is unknown and `limit` is left as it was
    return float(limit[0])


class GpuTexture(GlObject):
    """A 2D texture, or with `layers` an array of them. Uploads happen at once, and the first row is at v = 0."""

    def __init__(
        self,
        shape: tuple[int, ...],
        format: str = "rgba8",
        *,
        interpolation: Literal["nearest", "linear", "trilinear"] = "linear",
        wrapping: Wrapping | tuple[Wrapping, Wrapping] = "clamp_to_edge",
        levels: int = 1,
        layers: int | None = None,
        anisotropy: float = 1,
    ) -> None:
        """Allocate every level of every layer, with undefined contents. A pair of wrappings is for u and v."""
        self.handle = int(GL.glGenTextures(1))
        self.target = int(GL.GL_TEXTURE_2D if layers is None else GL.GL_TEXTURE_2D_ARRAY)
        self.shape = shape[0], shape[1]
        """The rows and columns of level 0."""
        self.format = format
        self.levels = levels
        self.layers = layers or 1
        self.base_level = 0
        self._filters = _FILTERS[interpolation]
        self._allocate()
        wrap_u, wrap_v = (wrapping, wrapping) if isinstance(wrapping, str) else wrapping
        self._set_parameter(GL.GL_TEXTURE_WRAP_S, _WRAPPINGS[wrap_u])
        self._set_parameter(GL.GL_TEXTURE_WRAP_T, _WRAPPINGS[wrap_v])
        if anisotropy > 1 and (limit := max_anisotropy()) > 1:
            self._set_parameter(_TEXTURE_MAX_ANISOTROPY, round(min(anisotropy, limit)))

    @property
    def nbytes(self) -> int:
        """The GPU memory of all the levels and layers, in bytes."""
        texels = sum(rows * columns for rows, columns in map(self.level_shape, range(self.levels)))
        return texels * self.layers * _FORMATS[self.format].nbytes

    @property
    def internal_format(self) -> int:
        """GL's name for its format."""
        return _FORMATS[self.format].internal

    def level_shape(self, level: int) -> tuple[int, int]:
        """Return the rows and columns of a mipmap level."""
        return max(self.shape[0] >> level, 1), max(self.shape[1] >> level, 1)

    def write(self, texels: Array, top: int = 0, left: int = 0, *, level: int = 0, layer: int = 0) -> None:
        """Upload a block of bytes or floats into one level of one layer, starting at this row and column."""
        is_bytes = texels.dtype == np.uint8
        texels = np.ascontiguousarray(texels, np.uint8 if is_bytes else np.float32)
        rows, columns = texels.shape[:2]
        texel_format = _FORMATS[self.format]
        if texels.size != rows * columns * texel_format.channels:
            raise ValueError(f"A block of shape {texels.shape} does not have the channels of {self.format}")
        data = texel_format.layout, GL.GL_UNSIGNED_BYTE if is_bytes else GL.GL_FLOAT, texels.ctypes.data
        gl.BindTexture(self.target, self.handle)
        gl.PixelStorei(GL.GL_UNPACK_ALIGNMENT, 1)
        if self.target == GL.GL_TEXTURE_2D:
            gl.TexSubImage2D(self.target, level, left, top, columns, rows, *data)
        else:
            gl.TexSubImage3D(self.target, level, left, top, layer, columns, rows, 1, *data)
        if error := gl.GetError():
            raise RuntimeError(f"OpenGL error {error:#x} on writing {texels.shape} at {top, left} of {self.shape}")

    def set_base_level(self, level: int) -> None:
        """Sample no level finer than this, in any layer, so that the finer ones can still be on their way."""
        self.base_level = level
        self._set_parameter(GL.GL_TEXTURE_BASE_LEVEL, level)

    def compare_depths(self) -> None:
        """Make a depth texture one for a shadow sampler, which gives the share of its texels that hide nothing."""
        self._set_parameter(GL.GL_TEXTURE_COMPARE_MODE, GL.GL_COMPARE_REF_TO_TEXTURE)

    def replace(self, texels: Array) -> None:
        """Replace the whole texture with an image of any size."""
        self.resize(texels.shape[:2])
        self.write(texels)

    def resize(self, shape: tuple[int, ...], format: str | None = None) -> None:
        """Change the rows and columns, and perhaps the format. If any differs, the contents are lost."""
        if shape != self.shape or format not in (None, self.format):
            self.shape = shape[0], shape[1]
            self.format = format or self.format
            self._allocate()

    def make_mipmaps(self, levels: int) -> None:
        """Add this many levels below level 0 of a 2D RGBA8 texture, built on the CPU.

        A software renderer would first compile a shader to build them, which takes longer.
        """
        texels = np.empty((*self.shape, 4), np.uint8)
        gl.BindTexture(self.target, self.handle)
        GL.glGetTexImage(self.target, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, texels)
        picture = Image.frombuffer("RGBa", self.shape[::-1], texels.tobytes())
        self.levels = levels + 1
        self._allocate()
        for level in range(self.levels):
            picture = picture.resize(self.level_shape(level)[::-1], Image.Resampling.BOX)
            self.write(np.asarray(picture), level=level)

    def delete(self) -> None:
        """Free the texture."""
        GL.glDeleteTextures([self.handle])

    def _set_parameter(self, name: int, value: int) -> None:
        gl.BindTexture(self.target, self.handle)
        gl.TexParameteri(self.target, name, value)

    def _set_filters(self) -> None:
        """Call this before allocating, since a driver goes by them in deciding whether to leave room for mipmaps."""
        self._set_parameter(GL.GL_TEXTURE_MAG_FILTER, self._filters[0])
        self._set_parameter(GL.GL_TEXTURE_MIN_FILTER, self._filters[self.levels > 1])
        self._set_parameter(GL.GL_TEXTURE_MAX_LEVEL, self.levels - 1)

    def _allocate(self) -> None:
        self._set_filters()
        internal, layout, _, _ = _FORMATS[self.format]
        no_data = 0, layout, GL.GL_UNSIGNED_BYTE, None
        for level in range(self.levels):
            rows, columns = self.level_shape(level)
            if self.target == GL.GL_TEXTURE_2D:
                GL.glTexImage2D(self.target, level, internal, columns, rows, *no_data)
            else:
                GL.glTexImage3D(self.target, level, internal, columns, rows, self.layers, *no_data)
