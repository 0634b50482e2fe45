"""A picture on the GPU to draw into."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from OpenGL import GL
from vispy import gloo

from pyrelago.editor.render.gpu import Pool, context
from pyrelago.world.arrays import Array


class Surface(NamedTuple):
    """A frame buffer, and its size in pixels."""

    handle: int
    size: tuple[int, int]


def screen(size: tuple[int, int]) -> Surface:
    """A Qt widget draws into a frame buffer of its own, which vispy notes whenever the context is made current."""
    context().flush_commands()
    return Surface(int(context().shared.parser.env.get("fbo", 0)), size)


class Target:
    def __init__(self, pool: Pool, kind: str = "pictures", *, depth: bool | Target = False) -> None:
        """Given another target, it shares that one's depth, and must be sized after it."""
        self.texture = pool.picture(kind, np.zeros((1, 1, 4), np.uint8))
        self._depth = (
            gloo.RenderBuffer((1, 1), int(GL.GL_DEPTH_COMPONENT24)) if depth is True else None
        )  # not vispy's 16
        if self._depth is not None:
            pool.own(kind, self._depth)
        attached = depth._depth if isinstance(depth, Target) else self._depth
        self._surface = Surface(pool.own(kind, gloo.FrameBuffer(self.texture.gloo, attached)).handle, (1, 1))

    def sized(self, size: tuple[int, int]) -> Surface:
        """A change of size loses the picture."""
        if size != self._surface.size:
            self._surface = self._surface._replace(size=size)
            if self._depth is not None:
                self._depth.resize(size[::-1], self._depth.format)
            self.texture.resize(size[::-1])
        return self._surface

    def read(self) -> Array:
        """RGB bytes, top row first."""
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._surface.handle)
        return np.ascontiguousarray(gloo.read_pixels((0, 0, *self._surface.size))[..., :3])
