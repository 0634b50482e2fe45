"""Allocates large textures without holding up a frame."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Unpack

from OpenGL import GL

from pyrelago.editor.render.gl.context import GlDriver, SharedContext
from pyrelago.editor.render.gl.textures import GpuTexture, TextureOptions, mip_level_count
from pyrelago.streaming.workers import lower_priority

_ANISOTROPY = 8


class StorageTexture(GpuTexture):
    """A texture that is allocated by `glTexStorage`, for which Mesa takes no lock that drawing needs."""

    def _allocate(self) -> None:
        self._set_filters()
        if self.target == GL.GL_TEXTURE_2D:
            GL.glTexStorage2D(self.target, self.levels, self.internal_format, *self.shape[::-1])
        else:
            GL.glTexStorage3D(self.target, self.levels, self.internal_format, *self.shape[::-1], self.layers)


class TextureAllocator:
    """Makes the textures that are streamed.

    Mesa's software renderer clears a new texture byte by byte, which takes seconds for a large one. Given a shared
    context, that is done on a worker.
    """

    def __init__(self, driver: GlDriver, shared_context: SharedContext | None = None) -> None:
        self.software = driver.is_software
        self.anisotropy = 1 if driver.is_software else _ANISOTROPY
        """An anisotropic filter is very slow on the CPU."""
        self._shared_context = shared_context if "llvmpipe" in driver.renderer else None
        self._worker = ThreadPoolExecutor(1, "pyrelago-allocator", lower_priority)

    def allocate(self, side: int, layers: int, *, at_once: bool) -> Future[GpuTexture]:
        """Begin to make a square, tiling, mipmapped RGBA8 array."""
        return self.allocate_texture(
            (side, side),
            "rgba8",
            at_once=at_once,
            interpolation="trilinear",
            wrapping="repeat",
            levels=mip_level_count((side, side)),
            layers=layers,
            anisotropy=self.anisotropy,
        )

    def allocate_texture(
        self, shape: tuple[int, int], format: str, *, at_once: bool, **options: Unpack[TextureOptions]
    ) -> Future[GpuTexture]:
        """Begin to make a texture. Its owner must take it into a pool, or `abandon` it."""
        if self._shared_context and not at_once:
            return self._worker.submit(
                _make_on_worker, self._shared_context, partial(StorageTexture, shape, format, **options)
            )
        done: Future[GpuTexture] = Future()
        done.set_result(GpuTexture(shape, format, **options))
        return done

    def abandon(self, future: Future[GpuTexture]) -> None:
        """Delete a texture that no pool has taken, without waiting for it to be made."""
        if future.cancel():
            return
        if self._shared_context:
            self._worker.submit(_delete_on_worker, self._shared_context, future)
        else:
            future.result().delete()

    def finish(self) -> None:
        """Wait until the worker has nothing left to do."""
        if self._shared_context:
            self._worker.submit(lambda: None).result()


def _make_on_worker(shared_context: SharedContext, make: Callable[[], GpuTexture]) -> GpuTexture:
    with shared_context():
        texture = make()
        GL.glFinish()
    return texture


def _delete_on_worker(shared_context: SharedContext, future: Future[GpuTexture]) -> None:
    with shared_context():
        future.result().delete()
