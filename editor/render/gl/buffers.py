"""GL buffers of vertices, instances, indices and pixels, and the vertex arrays that bind them to a program."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import accumulate

import numpy as np
from OpenGL import GL

from pyrelago.editor.render.gl.calls import gl
from pyrelago.editor.render.gl.gl_object import GlObject
from pyrelago.world.core.arrays import Array

_MAX_GAP_ROWS = 8
"""Changed rows that are no further apart than this are uploaded in one call, with those between them."""


class PixelBuffer(GlObject):
    """A buffer that GL copies pixels into asynchronously."""

    def __init__(self, nbytes: int) -> None:
        self.handle = int(GL.glGenBuffers(1))
        self._nbytes = nbytes
        GL.glBindBuffer(GL.GL_PIXEL_PACK_BUFFER, self.handle)
        GL.glBufferData(GL.GL_PIXEL_PACK_BUFFER, nbytes, None, GL.GL_STREAM_READ)
        GL.glBindBuffer(GL.GL_PIXEL_PACK_BUFFER, 0)

    @property
    def nbytes(self) -> int:
        """The buffer's fixed size, in bytes."""
        return self._nbytes

    def delete(self) -> None:
        """Free the buffer."""
        GL.glDeleteBuffers(1, [self.handle])


class GpuBuffer(GlObject):
    """A buffer of vertices, instances or indices. It only ever grows, so a steady frame allocates nothing."""

    def __init__(self, attributes: dict[str, int], *, instanced: bool = False, min_rows: int = 0) -> None:
        """`attributes` has the number of floats that each attribute takes of a row, in order. Indices have none."""
        self.handle = int(GL.glGenBuffers(1))
        self.vertex_arrays: dict[object, VertexArray] = {}
        """The vertex arrays that use this buffer."""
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
        target = GL.GL_ARRAY_BUFFER  # for indices too, since their own target belongs to a vertex array
        self.count = rows.nbytes // self.stride
        if not self.count:
            return self
        gl.BindBuffer(target, self.handle)
        if rows.nbytes > self._capacity:
            self.allocate(max(2 * rows.nbytes, self._min_rows * self.stride) if self.instanced else rows.nbytes)
        gl.BufferSubData(target, 0, rows.nbytes, rows.__array_interface__["data"][0])
        return self

    def allocate(self, nbytes: int) -> None:
        """Give it room for exactly this many bytes, whose values are undefined."""
        self._capacity = nbytes
        gl.BindBuffer(GL.GL_ARRAY_BUFFER, self.handle)
        GL.glBufferData(GL.GL_ARRAY_BUFFER, nbytes, None, GL.GL_DYNAMIC_DRAW)

    def write_bytes(self, values: Array, offset: int) -> None:
        """Upload a contiguous array as it is, from this byte on."""
        assert values.flags.c_contiguous
        gl.BindBuffer(GL.GL_ARRAY_BUFFER, self.handle)
        gl.BufferSubData(GL.GL_ARRAY_BUFFER, offset, values.nbytes, values.ctypes.data)

    def copy_from(self, other: GpuBuffer) -> None:
        """Copy as much of another buffer as fits, on the GPU."""
        if nbytes := min(self.nbytes, other.nbytes):
            gl.BindBuffer(GL.GL_COPY_READ_BUFFER, other.handle)
            gl.BindBuffer(GL.GL_ARRAY_BUFFER, self.handle)
            GL.glCopyBufferSubData(GL.GL_COPY_READ_BUFFER, GL.GL_ARRAY_BUFFER, 0, 0, nbytes)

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

    def delete(self) -> None:
        """Free the buffer, and the vertex arrays that would keep it alive."""
        for key, vertex_array in list(self.vertex_arrays.items()):
            for buffer in vertex_array.buffers:
                del buffer.vertex_arrays[key]
            GL.glDeleteVertexArrays(1, [vertex_array.handle])
        GL.glDeleteBuffers(1, [self.handle])


class BufferTexture(GlObject):
    """A buffer as a `samplerBuffer` or a `usamplerBuffer`, whose texels are four floats or four integers each."""

    target = int(GL.GL_TEXTURE_BUFFER)

    def __init__(self, buffer: GpuBuffer, *, integers: bool = False) -> None:
        self.handle = int(GL.glGenTextures(1))
        self._format = GL.GL_RGBA32UI if integers else GL.GL_RGBA32F
        self.attach(buffer)

    def attach(self, buffer: GpuBuffer) -> None:
        """Show this buffer, which must have been filled or allocated."""
        gl.BindTexture(self.target, self.handle)
        GL.glTexBuffer(self.target, self._format, buffer.handle)

    def delete(self) -> None:
        """Free the texture, and not the buffer."""
        GL.glDeleteTextures([self.handle])


class VertexArray:
    """A vertex array object, which binds some buffers to one program's attributes. It lives while they all do."""

    def __init__(self, locations: Mapping[str, int], buffers: list[GpuBuffer]) -> None:
        self.handle = int(GL.glGenVertexArrays(1))
        self.buffers = buffers
        gl.BindVertexArray(self.handle)
        for buffer in buffers:
            gl.BindBuffer(GL.GL_ARRAY_BUFFER if buffer.layout else GL.GL_ELEMENT_ARRAY_BUFFER, buffer.handle)
            for name, (floats, offset) in buffer.layout.items():
                if (location := locations.get(name)) is not None:
                    gl.EnableVertexAttribArray(location)
                    gl.VertexAttribPointer(location, floats, GL.GL_FLOAT, False, buffer.stride, offset)
                    gl.VertexAttribDivisor(location, buffer.instanced)
