"""Making GL objects, counting their memory, and deleting them together."""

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
"""vispy's name for the layout, the channels, and a texel's bytes."""
_DEPTH_BYTES = 4
_MIN_INSTANCE_ROWS = 2048
"""A buffer of instances has room for this many from the start."""


def current_context() -> Any:
    return gloo.get_current_canvas().context


def _handle_of(thing: Any) -> int:
    """GL's own name for one of vispy's objects. Whatever vispy has put off doing is done first."""
    current_context().glir.associate(thing.glir)
    current_context().flush_commands()
    return int(current_context().shared.parser.get_object(thing.id).handle)


def odd_size(count: int) -> int:
    """At least this many, and no power of two: Mesa compiles every shader again for a texture whose side is one."""
    return max(count | 1, 3)


def max_texture_size() -> int:
    return int(gloo.gl.glGetParameter(gloo.gl.GL_MAX_TEXTURE_SIZE))


class GlObject:
    """A GL object, which vispy makes and deletes."""

    def __init__(self, made: Any) -> None:
        self.gloo = made
        self.handle = _handle_of(made)

    @property
    def nbytes(self) -> int:
        return 0


T = TypeVar("T", bound=GlObject)


class GpuTexture(GlObject):
    _mipmapped = False

    @property
    def nbytes(self) -> int:
        nbytes = int(math.prod(self.gloo.shape[:2]) * _FORMATS[self.gloo.internalformat][2])
        return nbytes * 4 // 3 if self._mipmapped else nbytes

    def write(self, texels: Array, top: int = 0, left: int = 0) -> None:
        self.gloo.set_data(np.ascontiguousarray(texels), offset=(top, left))
        current_context().flush_commands()

    def replace(self, texels: Array) -> None:
        """With a picture of any size."""
        self.resize(texels.shape[:2])
        self.write(texels)

    def resize(self, shape: tuple[int, ...]) -> None:
        if shape != self.gloo.shape[:2]:
            self.gloo.resize((*shape, self.gloo.shape[2]), self.gloo.format, self.gloo.internalformat)
            current_context().flush_commands()

    def make_mipmaps(self, levels: int) -> None:
        """Of an RGBA8 texture. A software renderer would first compile a shader for it, which takes longer."""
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
    """vispy cannot ask for 24 bits, so its storage is made here."""

    _shape: tuple[int, ...] = (0, 0)

    @property
    def nbytes(self) -> int:
        return math.prod(self._shape) * _DEPTH_BYTES

    def resize(self, shape: tuple[int, ...]) -> None:
        self._shape = shape
        layout = (GL.GL_DEPTH_COMPONENT, GL.GL_UNSIGNED_INT)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self.handle)
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_DEPTH_COMPONENT24, *shape[::-1], 0, *layout, None)


class PixelBuffer(GlObject):
    """Memory that GL reads a picture into in its own time."""

    def __init__(self, nbytes: int) -> None:
        super().__init__(gloo.VertexBuffer())
        self._nbytes = nbytes
        GL.glBindBuffer(GL.GL_PIXEL_PACK_BUFFER, self.handle)
        GL.glBufferData(GL.GL_PIXEL_PACK_BUFFER, nbytes, None, GL.GL_STREAM_READ)
        GL.glBindBuffer(GL.GL_PIXEL_PACK_BUFFER, 0)

    @property
    def nbytes(self) -> int:
        return self._nbytes


class GpuBuffer(GlObject):
    """Rows of vertices, instances or indices. It only ever grows, so a steady frame allocates nothing."""

    def __init__(self, made: Any, attributes: dict[str, int], *, instanced: bool = False, least_rows: int = 0) -> None:
        """`attributes` has the number of floats that each takes of a row, in order. Indices have none."""
        super().__init__(made)
        self.instanced = instanced
        self.count = 0
        self._room = 0
        self._least_rows = least_rows
        offsets = [0, *accumulate(4 * floats for floats in attributes.values())]
        self.layout = {
            name: (floats, offset) for (name, floats), offset in zip(attributes.items(), offsets, strict=False)
        }
        self.stride = offsets[-1] or 4

    @property
    def nbytes(self) -> int:
        return self._room

    def fill(self, rows: Array) -> GpuBuffer:
        rows = np.ascontiguousarray(rows, np.float32 if self.layout else np.uint32)
        target = GL.GL_ARRAY_BUFFER if self.layout else GL.GL_ELEMENT_ARRAY_BUFFER
        self.count = rows.nbytes // self.stride
        if not self.count:
            return self
        gl.BindBuffer(target, self.handle)
        if rows.nbytes > self._room:
            self._room = max(2 * rows.nbytes, self._least_rows * self.stride) if self.instanced else rows.nbytes
            GL.glBufferData(target, self._room, None, GL.GL_DYNAMIC_DRAW)
        gl.BufferSubData(target, 0, rows.nbytes, rows.__array_interface__["data"][0])
        return self


class GpuPool:
    """The owner of some GL objects. All are made through a pool, which is how all memory is counted."""

    def __init__(self, island: str | None = None) -> None:
        self.island = island
        self._things: list[tuple[str, GlObject]] = []

    def texture(self, kind: str, shape: tuple[int, ...], format: str = "rgba8", **options: str) -> GpuTexture:
        layout, channels, _ = _FORMATS[format]
        options = {"interpolation": "linear", **options}
        made = gloo.Texture2D(shape=(*shape[:2], channels), format=layout, internalformat=format, **options)
        return self.own(kind, GpuTexture(made))

    def texture_from(self, kind: str, texels: Array, format: str = "rgba8", **options: str) -> GpuTexture:
        texture = self.texture(kind, texels.shape, format, **options)
        texture.write(texels)
        return texture

    def vertices(self, kind: str, **attributes: int) -> GpuBuffer:
        return self.own(kind, GpuBuffer(gloo.VertexBuffer(), attributes))

    def instances(self, kind: str, least_rows: int = _MIN_INSTANCE_ROWS, **attributes: int) -> GpuBuffer:
        return self.own(kind, GpuBuffer(gloo.VertexBuffer(), attributes, instanced=True, least_rows=least_rows))

    def indices(self, kind: str) -> GpuBuffer:
        return self.own(kind, GpuBuffer(gloo.IndexBuffer(), {}))

    def own(self, kind: str, thing: T) -> T:
        self._things.append((kind, thing))
        return thing

    def memory_uses(self) -> Iterator[MemoryUse]:
        sizes = Counter[str]()
        for kind, thing in self._things:
            sizes[kind] += thing.nbytes
        return (MemoryUse(MemoryType.GPU, self.island, kind, nbytes) for kind, nbytes in sizes.items())

    def delete(self) -> None:
        for _, thing in self._things:
            thing.gloo.delete()
        self._things.clear()
        current_context().flush_commands()
