"""Allocates large texture arrays without holding up a frame."""

from __future__ import annotations

from concurrent.futures import Future, ThreadPoolExecutor

from OpenGL import GL

from pyrelago.editor.render.gl.context import GlDriver, SharedContext
from pyrelago.editor.render.gl.textures import GpuTexture, mip_level_count
from pyrelago.streaming.workers import lower_priority

_ANISOTROPY = 8


class StorageTexture(GpuTexture):
    """An RGBA8 array that is allocated by `glTexStorage3D`, for which Mesa takes no lock that drawing needs."""

    def _allocate(self) -> None:
        self._set_filters()
        GL.glTexStorage3D(self.target, self.levels, GL.GL_RGBA8, *self.shape[::-1], self.layers)


class ArrayAllocator:
    """Makes square, tiling, mipmapped RGBA8 arrays.

    Mesa's software renderer clears a new texture byte by byte, which takes seconds for a large one. Given a shared
    context, that is done on a worker.
    """

    def __init__(self, driver: GlDriver, shared_context: SharedContext | None = None) -> None:
        self.software = driver.is_software
        """Whether the arrays go without an anisotropic filter, which is very slow on the CPU."""
        self._shared_context = shared_context if "llvmpipe" in driver.renderer else None
        self._worker = ThreadPoolExecutor(1, "pyrelago-allocator", lower_priority)

    def allocate(self, side: int, layers: int, *, at_once: bool) -> Future[GpuTexture]:
        """Begin to make an array. Its owner must take it into a pool, or `abandon` it."""
        if self._shared_context and not at_once:
            return self._worker.submit(self._allocate_on_worker, self._shared_context, side, layers)
        done: Future[GpuTexture] = Future()
        done.set_result(self._new_array(GpuTexture, side, layers))
        return done

    def abandon(self, future: Future[GpuTexture]) -> None:
        """Delete an array that no pool has taken, without waiting for it to be made."""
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

    def _allocate_on_worker(self, shared_context: SharedContext, side: int, layers: int) -> GpuTexture:
        with shared_context():
            texture = self._new_array(StorageTexture, side, layers)
            GL.glFinish()
        return texture

    def _new_array(self, kind: type[GpuTexture], side: int, layers: int) -> GpuTexture:
        return kind(
            (side, side),
            interpolation="trilinear",
            wrapping="repeat",
            levels=mip_level_count((side, side)),
            layers=layers,
            anisotropy=1 if self.software else _ANISOTROPY,
        )


def _delete_on_worker(shared_context: SharedContext, future: Future[GpuTexture]) -> None:
    with shared_context():
        future.result().delete()
