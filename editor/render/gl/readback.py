"""Reading a picture back without waiting for the GPU: each is collected two frames after it was asked for."""

from __future__ import annotations

from collections import deque
from typing import Generic, TypeVar

import numpy as np
from OpenGL import GL

from pyrelago.editor.render.gl.calls import gl
from pyrelago.editor.render.gl.painter import Painter
from pyrelago.editor.render.gl.resources import GpuPool, PixelBuffer
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect

T = TypeVar("T")
_LAG_FRAMES = 2


class AsyncReadback(Generic[T]):
    def __init__(self, pool: GpuPool, painter: Painter, most_texels: int) -> None:
        self._painter = painter
        self._buffers = deque(pool.own("fire", PixelBuffer(4 * most_texels)) for _ in range(_LAG_FRAMES))
        self._asked: deque[tuple[T, Rect] | None] = deque([None] * _LAG_FRAMES, maxlen=_LAG_FRAMES)

    def exchange(self, ask: tuple[T, Rect] | None) -> tuple[T, Array] | None:
        """Once a frame, ask for the red of part of the surface in hand, with a note, or for nothing.

        Returns the oldest request's note and values.
        """
        buffer = self._buffers[0]
        oldest = self._asked[0]
        answer = None
        if oldest:
            answer = oldest[0], np.empty(oldest[1].shape, np.float32)
            gl.BindBuffer(GL.GL_PIXEL_PACK_BUFFER, buffer.handle)
            gl.GetBufferSubData(GL.GL_PIXEL_PACK_BUFFER, 0, answer[1].nbytes, answer[1].ctypes.data)
            gl.BindBuffer(GL.GL_PIXEL_PACK_BUFFER, 0)
        if ask:
            self._painter.read_into(buffer, (ask[1].left, ask[1].top, *ask[1].shape[::-1]))
        self._buffers.rotate(-1)
        self._asked.append(ask)
        return answer
