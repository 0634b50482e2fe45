"""A picture on the GPU to draw into."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from vispy import gloo

from pyrelago.world.arrays import Array

_DEPTH_COMPONENT24 = 0x81A6  # vispy's own depth buffers have 16 bits


class Target:
    def __init__(self, *, depth: bool = False) -> None:
        self.size = (1, 1)
        self.texture = gloo.Texture2D(shape=(1, 1, 4), interpolation="linear", internalformat="rgba8")
        self._depth = gloo.RenderBuffer((1, 1), _DEPTH_COMPONENT24) if depth else None
        self._buffer = gloo.FrameBuffer(self.texture, self._depth)

    @contextmanager
    def bound(self, size: tuple[int, int]) -> Iterator[None]:
        if size != self.size:
            self.size = size
            self.texture.resize((size[1], size[0], 4), internalformat="rgba8")
            if self._depth is not None:
                self._depth.resize((size[1], size[0]), _DEPTH_COMPONENT24)
        with self._buffer:
            gloo.set_viewport(0, 0, *size)
            yield

    def read(self) -> Array:
        """RGB bytes, top row first."""
        with self._buffer:
            return np.ascontiguousarray(gloo.read_pixels((0, 0, *self.size))[..., :3])
