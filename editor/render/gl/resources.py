"""The pools that create GL textures and buffers, count their memory and delete them together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TypeVar, Unpack

from pyrelago.editor.render.gl.buffers import GpuBuffer
from pyrelago.editor.render.gl.gl_object import GlObject
from pyrelago.editor.render.gl.textures import GpuTexture, TextureOptions
from pyrelago.streaming.budget import MemoryType, MemoryUse
from pyrelago.world.core.arrays import Array

T = TypeVar("T", bound=GlObject)
_MIN_INSTANCE_ROWS = 2048
"""A buffer of instances has room for this many from the start."""


class GpuPool:
    """Creates and owns a group of GL objects.

    Every object comes from a pool, which is how all GPU memory is counted. The `category` that an object is created
    with is the heading under which its memory is reported.
    """

    def __init__(self, island: str | None = None) -> None:
        self.island = island
        self._categories: dict[GlObject, str] = {}

    def texture(
        self, category: str, shape: tuple[int, ...], format: str = "rgba8", **options: Unpack[TextureOptions]
    ) -> GpuTexture:
        """Create an empty texture, or an array of them, with these rows and columns."""
        return self.own(category, GpuTexture(shape, format, **options))

    def texture_from(
        self, category: str, texels: Array, format: str = "rgba8", **options: Unpack[TextureOptions]
    ) -> GpuTexture:
        """Create a texture that holds these texels."""
        texture = self.texture(category, texels.shape, format, **options)
        texture.write(texels)
        return texture

    def vertices(self, category: str, **attributes: int) -> GpuBuffer:
        """Create a vertex buffer, given the number of floats in each attribute."""
        return self.own(category, GpuBuffer(attributes))

    def instances(self, category: str, min_rows: int = _MIN_INSTANCE_ROWS, **attributes: int) -> GpuBuffer:
        """Create a buffer of per-instance attributes, which first allocates room for at least `min_rows`."""
        return self.own(category, GpuBuffer(attributes, instanced=True, min_rows=min_rows))

    def indices(self, category: str) -> GpuBuffer:
        """Create an index buffer."""
        return self.own(category, GpuBuffer({}))

    def own(self, category: str, gl_object: T) -> T:
        """Add an object that was created elsewhere to the pool, and return it."""
        self._categories[gl_object] = category
        return gl_object

    def memory_uses(self) -> Iterator[MemoryUse]:
        """Return the GPU memory that the pool holds in each category."""
        sizes = Counter[str]()
        for gl_object, category in self._categories.items():
            sizes[category] += gl_object.nbytes
        return (MemoryUse(MemoryType.GPU, self.island, category, nbytes) for category, nbytes in sizes.items())

    def free(self, gl_object: GlObject) -> None:
        """Delete one of the pool's objects."""
        del self._categories[gl_object]
        gl_object.delete()

    def delete(self) -> None:
        """Delete all the pool's objects. The pool may be used again."""
        for gl_object in list(self._categories):
            self.free(gl_object)
