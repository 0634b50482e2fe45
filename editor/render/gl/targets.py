"""Framebuffers and textures to draw into."""

from __future__ import annotations

from typing import NamedTuple, Unpack

import numpy as np
from OpenGL import GL

from pyrelago.editor.render.gl.gl_object import GlObject
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.textures import GpuTexture, TextureOptions
from pyrelago.world.core.arrays import Array


class Framebuffer(NamedTuple):
    """A GL framebuffer's handle, with its width and height in pixels."""

    handle: int
    size: tuple[int, int]


class FramebufferObject(GlObject):
    """A framebuffer that draws into a colour texture, a depth texture or both. Of an array it takes one layer."""

    def __init__(self, colour: GpuTexture | None, depth: GpuTexture | None = None, layer: int = 0) -> None:
        self.handle = int(GL.glGenFramebuffers(1))
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.handle)
        for attachment, texture in ((GL.GL_COLOR_ATTACHMENT0, colour), (GL.GL_DEPTH_ATTACHMENT, depth)):
            if texture and texture.target == GL.GL_TEXTURE_2D:
                GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, attachment, texture.target, texture.handle, 0)
            elif texture:
                GL.glFramebufferTextureLayer(GL.GL_FRAMEBUFFER, attachment, texture.handle, 0, layer)
        if colour is None:
            GL.glDrawBuffer(GL.GL_NONE)
            GL.glReadBuffer(GL.GL_NONE)

    def delete(self) -> None:
        """Free the framebuffer, but not its textures."""
        GL.glDeleteFramebuffers(1, [self.handle])


class RenderTarget:
    """A resizable texture that can be drawn into, with an optional depth texture."""

    def __init__(
        self,
        pool: GpuPool,
        category: str = "pictures",
        format: str = "rgba8",
        *,
        depth: bool | RenderTarget = False,
        **options: Unpack[TextureOptions],
    ) -> None:
        """If `depth` is another target, this one shares its depth texture, and must be resized after it."""
        self.texture = pool.texture(category, (1, 1), format, **options)
        self.depth = pool.texture(category, (1, 1), "depth24", interpolation="nearest") if depth is True else None
        attached = depth.depth if isinstance(depth, RenderTarget) else self.depth
        self._framebuffer = Framebuffer(pool.own(category, FramebufferObject(self.texture, attached)).handle, (1, 1))

    def framebuffer(self, size: tuple[int, int], format: str | None = None) -> Framebuffer:
        """Give the target this width and height, and perhaps another format, and return its framebuffer.

        A change loses the picture.
        """
        if size != self._framebuffer.size or format not in (None, self.texture.format):
            self._framebuffer = self._framebuffer._replace(size=size)
            if self.depth:
                self.depth.resize(size[::-1])
            self.texture.resize(size[::-1], format)
        return self._framebuffer

    def read_rgb(self) -> Array:
        """Return the picture as RGB bytes, top row first."""
        handle, size = self._framebuffer
        pixels = np.empty((*size[::-1], 4), np.uint8)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, handle)
        GL.glReadPixels(0, 0, *size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels)
        return np.ascontiguousarray(pixels[::-1, :, :3])


class PingPong:
    """A pair of render targets, of which each pass reads one and writes the other."""

    def __init__(
        self, pool: GpuPool, category: str, format: str, size: tuple[int, int], **options: Unpack[TextureOptions]
    ) -> None:
        self.latest, self._spare = (RenderTarget(pool, category, format, depth=False, **options) for _ in range(2))
        self._size = size
        for target in (self.latest, self._spare):
            target.framebuffer(size)

    def swap(self) -> tuple[GpuTexture, Framebuffer]:
        """Return the texture to read and the framebuffer to write, whose target becomes `latest`."""
        self.latest, self._spare = self._spare, self.latest
        return self._spare.texture, self.latest.framebuffer(self._size)
