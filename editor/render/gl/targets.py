"""A picture on the GPU to draw into."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from OpenGL import GL
from vispy import gloo

from pyrelago.editor.render.gl.resources import DepthTexture, GlObject, GpuPool, GpuTexture, current_context
from pyrelago.world.core.arrays import Array


class Framebuffer(NamedTuple):
    """A frame buffer, and its size in pixels."""

    handle: int
    size: tuple[int, int]


def screen_framebuffer(size: tuple[int, int]) -> Framebuffer:
    """A Qt widget draws into a frame buffer of its own, which vispy notes whenever the context is made current."""
    current_context().flush_commands()
    return Framebuffer(int(current_context().shared.parser.env.get("fbo", 0)), size)


class RenderTarget:
    def __init__(
        self,
        pool: GpuPool,
        kind: str = "pictures",
        format: str = "rgba8",
        *,
        depth: bool | RenderTarget = False,
        **options: str,
    ) -> None:
        """Given another target, it shares that one's depth, and must be sized after it."""
        self.texture = pool.texture(kind, (1, 1), format, **options)
        self.depth = pool.own(kind, DepthTexture(gloo.Texture2D(shape=(1, 1, 1)))) if depth is True else None
        self._surface = Framebuffer(pool.own(kind, GlObject(gloo.FrameBuffer(self.texture.gloo))).handle, (1, 1))
        if attached := depth.depth if isinstance(depth, RenderTarget) else self.depth:
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._surface.handle)
            GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, GL.GL_TEXTURE_2D, attached.handle, 0)
        if self.depth:
            self.depth.resize((1, 1))

    def framebuffer(self, size: tuple[int, int]) -> Framebuffer:
        """A change of size loses the picture."""
        if size != self._surface.size:
            self._surface = self._surface._replace(size=size)
            if self.depth:
                self.depth.resize(size[::-1])
            self.texture.resize(size[::-1])
        return self._surface

    def read_floats(self) -> Array:
        """Four floats a texel, bottom row first. It waits for the GPU."""
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._surface.handle)
        values = np.empty((*self._surface.size[::-1], 4), np.float32)
        GL.glReadPixels(0, 0, *self._surface.size, GL.GL_RGBA, GL.GL_FLOAT, values)
        return values

    def read_rgb(self) -> Array:
        """RGB bytes, top row first."""
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._surface.handle)
        return np.ascontiguousarray(gloo.read_pixels((0, 0, *self._surface.size))[..., :3])


class PingPong:
    """Two targets, of which a pass reads one and writes the other."""

    def __init__(self, pool: GpuPool, kind: str, format: str, size: tuple[int, int], **options: str) -> None:
        self.latest, self._spare = (RenderTarget(pool, kind, format, depth=False, **options) for _ in range(2))
        self._size = size
        for target in (self.latest, self._spare):
            target.framebuffer(size)

    def swap(self) -> tuple[GpuTexture, Framebuffer]:
        """What to read, and what to write, which is from now on the `latest`."""
        self.latest, self._spare = self._spare, self.latest
        return self._spare.texture, self.latest.framebuffer(self._size)
