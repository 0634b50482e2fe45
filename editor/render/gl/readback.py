"""Reads pixels back without waiting for the GPU."""

from __future__ import annotations

from collections import deque
from typing import Generic, TypeVar

import numpy as np
from OpenGL import GL

from pyrelago.editor.render.gl.buffers import PixelBuffer
from pyrelago.editor.render.gl.calls import gl
from pyrelago.editor.render.gl.painter import Painter
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect

T = TypeVar("T")
_LAG_FRAMES = 2


class AsyncReadback(Generic[T]):
    """A queue of reads from the GPU, each of which is collected two frames after it was requested."""

    def __init__(self, pool: GpuPool, painter: Painter, max_texels: int) -> None:
        self._painter = painter
        self._buffers = deque(pool.own("fire", PixelBuffer(4 * max_texels)) for _ in range(_LAG_FRAMES))
        self._requests: deque[tuple[T, Rect] | None] = deque([None] * _LAG_FRAMES, maxlen=_LAG_FRAMES)

    def exchange(self, request: tuple[T, Rect] | None) -> tuple[T, Array] | None:
        """Queue a request, or none, and return the tag and values of the oldest one. Call it once a frame.

        A request is a tag of the caller's own, and a rectangle of the current target whose red channel is wanted.
        """
        buffer = self._buffers[0]
        result = None
        if oldest := self._requests[0]:
            tag, rect = oldest
            values = np.empty(rect.shape, np.float32)
            gl.BindBuffer(GL.GL_PIXEL_PACK_BUFFER, buffer.handle)
            gl.GetBufferSubData(GL.GL_PIXEL_PACK_BUFFER, 0, values.nbytes, values.ctypes.data)
            gl.BindBuffer(GL.GL_PIXEL_PACK_BUFFER, 0)
            result = tag, values
        if request:
            _, rect = request
            self._painter.read_into(buffer, (rect.left, rect.top, *rect.shape[::-1]))
        self._buffers.rotate(-1)
        self._requests.append(request)
        return result
