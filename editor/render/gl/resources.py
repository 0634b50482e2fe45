"""GL textures and buffers, and the pools that create them, count their memory and delete them together."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, TypeVar

import numpy as np
from OpenGL import GL
from PIL import Image
from vispy import gloo

from pyrelago.editor.render.gl.calls import gl
from pyrelago.streaming.budget import MemoryType, MemoryUse
from pyrelago.world.core.arrays import Array

_FORMATS = {
    "r32f": ("red", 1, 4),
    "rg32f": ("rg", 2, 8),
    "rg16f": ("rg", 2, 4),
    "rgba8": ("rgba", 4, 4),
    "rgba16f": ("rgba", 4, 8),
    "rgba32f": ("rgba", 4, 16),
}
"""For each texture format: vispy's name for its layout, its number of channels, and the bytes of a texel."""
_DEPTH_BYTES = 4
_MIN_INSTANCE_ROWS = 2048
"""A buffer of instances has room for this many from the start."""
_MAX_GAP_ROWS = 8
"""Changed rows that are no further apart than this are uploaded in one call, with those between them."""


def current_context() -> Any:
    """Return vispy's current GL context."""
    return gloo.get_current_canvas().context


def _handle_of(gloo_object: Any) -> int:
    """Return the GL handle of a vispy object, after running the commands that vispy has deferred."""
    current_context().glir.associate(gloo_object.glir)
    current_context().flush_commands()
    return int(current_context().shared.parser.get_object(gloo_object.id).handle)


def odd_size(count: int) -> int:
    """Return an odd texture size of at least `count`, and at least 3.

    Mesa compiles every shader again for a texture whose side is a power of two.
    """
    return max(count | 1, 3)


def max_texture_size() -> int:
    """Return the longest side that the driver allows a texture, in texels."""
    return int(gloo.gl.glGetParameter(gloo.gl.GL_MAX_TEXTURE_SIZE))


class GlObject:
    """A GL object that vispy creates and deletes. `gloo` is vispy's object, and `handle` is GL's name for it."""

    def __init__(self, gloo_object: Any) -> None:
        self.gloo = gloo_object
        self.handle = _handle_of(gloo_object)

    @property
    def nbytes(self) -> int:
        """The GPU memory that the object holds, in bytes."""
        return 0


T = TypeVar("T", bound=GlObject)


class GpuTexture(GlObject):
    """A 2D texture whose uploads happen at once, and are not deferred as vispy's are."""

    _mipmapped = False

    @property
    def nbytes(self) -> int:
        """The GPU memory of the texels and any mipmaps, in bytes."""
        nbytes = int(math.prod(self.gloo.shape[:2]) * _FORMATS[self.gloo.internalformat][2])
        return nbytes * 4 // 3 if self._mipmapped else nbytes

    def write(self, texels: Array, top: int = 0, left: int = 0) -> None:
        """Upload a block of texels, with its first texel at this row and column."""
        self.gloo.set_data(np.ascontiguousarray(texels), offset=(top, left))
        current_context().flush_commands()

    def replace(self, texels: Array) -> None:
        """Replace the whole texture with an image of any size."""
        self.resize(texels.shape[:2])
        self.write(texels)

    def resize(self, shape: tuple[int, ...]) -> None:
        """Change the rows and columns. If they differ from the present ones, the contents are lost."""
        if shape != self.gloo.shape[:2]:
            self.gloo.resize((*shape, self.gloo.shape[2]), self.gloo.format, self.gloo.internalformat)
            current_context().flush_commands()

    def make_mipmaps(self, levels: int) -> None:
        """Build mipmaps for an RGBA8 texture, on the CPU.

        A software renderer would first compile a shader to build them, which takes longer.
        """
        rows, columns, _ = self.gloo.shape
        GL.glBindTexture(GL.GL_TEXTURE_2D, self.handle)
        texels = np.empty((rows, columns, 4), np.uint8)
        GL.glGetTexImage(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, texels)
        picture = Image.frombuffer("RGBa", (columns, rows), texels.tobytes())
        for level in range(1, levels + 1):
            picture = picture.reduce(2)
            size = picture.size
            data = picture.tobytes()
            GL.glTexImage2D(GL.GL_TEXTURE_2D, level, GL.GL_RGBA8, *size, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, data)
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MAX_LEVEL, levels)
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_NEAREST)
        self._mipmapped = True


class DepthTexture(GpuTexture):
    """A 24-bit depth texture. vispy cannot ask for 24 bits, so the storage is allocated here."""

    _shape: tuple[int, ...] = (0, 0)

    @property
    def nbytes(self) -> int:
        """The GPU memory of the depth values, in bytes."""
        return math.prod(self._shape) * _DEPTH_BYTES

    def resize(self, shape: tuple[int, ...]) -> None:
        """Allocate new storage with these rows and columns."""
        self._shape = shape
        layout = (GL.GL_DEPTH_COMPONENT, GL.GL_UNSIGNED_INT)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self.handle)
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_DEPTH_COMPONENT24, *shape[::-1], 0, *layout, None)


class PixelBuffer(GlObject):
    """A buffer that GL copies pixels into asynchronously."""

    def __init__(self, nbytes: int) -> None:
        super().__init__(gloo.VertexBuffer())
        self._nbytes = nbytes
        GL.glBindBuffer(GL.GL_PIXEL_PACK_BUFFER, self.handle)
        GL.glBufferData(GL.GL_PIXEL_PACK_BUFFER, nbytes, None, GL.GL_STREAM_READ)
        GL.glBindBuffer(GL.GL_PIXEL_PACK_BUFFER, 0)

    @property
    def nbytes(self) -> int:
        """The buffer's fixed size, in bytes."""
        return self._nbytes


class GpuBuffer(GlObject):
    """A buffer of vertices, instances or indices. It only ever grows, so a steady frame allocates nothing."""

    def __init__(
        self, gloo_object: Any, attributes: dict[str, int], *, instanced: bool = False, min_rows: int = 0
    ) -> None:
        """`attributes` has the number of floats that each attribute takes of a row, in order. Indices have none."""
        super().__init__(gloo_object)
        self.instanced = instanced
        self.count = 0
        """How many rows the last `fill` gave it."""
        self._capacity = 0
        self._min_rows = min_rows
        offsets = [0, *accumulate(4 * floats for floats in attributes.values())]
        self.layout = {
            name: (floats, offset) for (name, floats), offset in zip(attributes.items(), offsets, strict=False)
        }
        """For each attribute, its number of floats and its offset in bytes."""
        self.stride = offsets[-1] or 4

    @property
    def nbytes(self) -> int:
        """The buffer's capacity, in bytes."""
        return self._capacity

    def fill(self, rows: Array) -> GpuBuffer:
        """Replace the contents with these rows, and return the buffer."""
        rows = np.ascontiguousarray(rows, np.float32 if self.layout else np.uint32)
        target = GL.GL_ARRAY_BUFFER if self.layout else GL.GL_ELEMENT_ARRAY_BUFFER
        self.count = rows.nbytes // self.stride
        if not self.count:
            return self
        gl.BindBuffer(target, self.handle)
        if rows.nbytes > self._capacity:
            self._capacity = max(2 * rows.nbytes, self._min_rows * self.stride) if self.instanced else rows.nbytes
            GL.glBufferData(target, self._capacity, None, GL.GL_DYNAMIC_DRAW)
        gl.BufferSubData(target, 0, rows.nbytes, rows.__array_interface__["data"][0])
        return self

    def write_rows(self, rows: Array, indices: Array) -> None:
        """Upload again some of the contiguous `float32` rows that the buffer was filled with. `indices` is in order."""
        if not len(indices):
            return
        assert rows.flags.c_contiguous
        assert rows.nbytes == self.count * self.stride
        gaps = np.flatnonzero(np.diff(indices) > _MAX_GAP_ROWS)
        starts = indices[np.append(0, gaps + 1)] * self.stride
        ends = (indices[np.append(gaps, -1)] + 1) * self.stride
        address = rows.__array_interface__["data"][0]
        gl.BindBuffer(GL.GL_ARRAY_BUFFER, self.handle)
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
            gl.BufferSubData(GL.GL_ARRAY_BUFFER, start, end - start, address + start)


class GpuPool:
    """Creates and owns a group of GL objects.

    Every object comes from a pool, which is how all GPU memory is counted. The `category` that an object is created
    with is the heading under which its memory is reported.
    """

    def __init__(self, island: str | None = None) -> None:
        self.island = island
        self._objects: list[tuple[str, GlObject]] = []

    def texture(self, category: str, shape: tuple[int, ...], format: str = "rgba8", **options: str) -> GpuTexture:
        """Create an empty texture with these rows and columns. `options` go to vispy's `Texture2D`."""
        layout, channels, _ = _FORMATS[format]
        options = {"interpolation": "linear", **options}
        texture = gloo.Texture2D(shape=(*shape[:2], channels), format=layout, internalformat=format, **options)
        return self.own(category, GpuTexture(texture))

    def texture_from(self, category: str, texels: Array, format: str = "rgba8", **options: str) -> GpuTexture:
        """Create a texture that holds these texels."""
        texture = self.texture(category, texels.shape, format, **options)
        texture.write(texels)
        return texture

    def vertices(self, category: str, **attributes: int) -> GpuBuffer:
        """Create a vertex buffer, given the number of floats in each attribute."""
        return self.own(category, GpuBuffer(gloo.VertexBuffer(), attributes))

    def instances(self, category: str, min_rows: int = _MIN_INSTANCE_ROWS, **attributes: int) -> GpuBuffer:
        """Create a buffer of per-instance attributes, which first allocates room for at least `min_rows`."""
        return self.own(category, GpuBuffer(gloo.VertexBuffer(), attributes, instanced=True, min_rows=min_rows))

    def indices(self, category: str) -> GpuBuffer:
        """Create an index buffer."""
        return self.own(category, GpuBuffer(gloo.IndexBuffer(), {}))

    def own(self, category: str, gl_object: T) -> T:
        """Add an object that was created elsewhere to the pool, and return it."""
        self._objects.append((category, gl_object))
        return gl_object

    def memory_uses(self) -> Iterator[MemoryUse]:
        """Return the GPU memory that the pool holds in each category."""
        sizes = Counter[str]()
        for category, gl_object in self._objects:
            sizes[category] += gl_object.nbytes
        return (MemoryUse(MemoryType.GPU, self.island, category, nbytes) for category, nbytes in sizes.items())

    def delete(self) -> None:
        """Delete all the pool's objects. The pool may be used again."""
        for _, gl_object in self._objects:
            gl_object.gloo.delete()
        self._objects.clear()
        current_context().flush_commands()
