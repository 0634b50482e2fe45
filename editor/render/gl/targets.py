"""Framebuffers and textures to draw into."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from OpenGL import GL
from vispy import gloo

from pyrelago.editor.render.gl.resources import DepthTexture, GlObject, GpuPool, GpuTexture, current_context
from pyrelago.world.core.arrays import Array


class Framebuffer(NamedTuple):
    """A GL framebuffer's handle, with its width and height in pixels."""

    handle: int
    size: tuple[int, int]


def screen_framebuffer(size: tuple[int, int]) -> Framebuffer:
    """Return the framebuffer of the current window.

    A Qt widget has a framebuffer of its own, which vispy notes whenever the context is made current.
    """
    current_context().flush_commands()
    return Framebuffer(int(current_context().shared.parser.env.get("fbo", 0)), size)


class RenderTarget:
    """A resizable texture that can be drawn into, with an optional depth texture."""

    def __init__(
        self,
        pool: GpuPool,
        category: str = "pictures",
        format: str = "rgba8",
        *,
        depth: bool | RenderTarget = False,
        **options: str,
    ) -> None:
        """If `depth` is another target, this one shares its depth texture, and must be resized after it."""
        self.texture = pool.texture(category, (1, 1), format, **options)
        self.depth = pool.own(category, DepthTexture(gloo.Texture2D(shape=(1, 1, 1)))) if depth is True else None
        handle = pool.own(category, GlObject(gloo.FrameBuffer(self.texture.gloo))).handle
        self._framebuffer = Framebuffer(handle, (1, 1))
        attached = depth.depth if isinstance(depth, RenderTarget) else self.depth
        if attached:
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer.handle)
            GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, GL.GL_TEXTURE_2D, attached.handle, 0)
        if self.depth:
            self.depth.resize((1, 1))

    def framebuffer(self, size: tuple[int, int]) -> Framebuffer:
        """Resize the target to this width and height, and return its framebuffer.

        A change of size loses the picture.
        """
        if size != self._framebuffer.size:
            self._framebuffer = self._framebuffer._replace(size=size)
            if self.depth:
                self.depth.resize(size[::-1])
            self.texture.resize(size[::-1])
        return self._framebuffer

    def read_rgb(self) -> Array:
        """Return the picture as RGB bytes, top row first."""
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer.handle)
        return np.ascontiguousarray(gloo.read_pixels((0, 0, *self._framebuffer.size))[..., :3])


class PingPong:
    """A pair of render targets, of which each pass reads one and writes the other."""

    def __init__(self, pool: GpuPool, category: str, format: str, size: tuple[int, int], **options: str) -> None:
        self.latest, self._spare = (RenderTarget(pool, category, format, depth=False, **options) for _ in range(2))
        self._size = size
        for target in (self.latest, self._spare):
            target.framebuffer(size)

    def swap(self) -> tuple[GpuTexture, Framebuffer]:
        """Return the texture to read and the framebuffer to write, whose target becomes `latest`."""
        self.latest, self._spare = self._spare, self.latest
        return self._spare.texture, self.latest.framebuffer(self._size)
