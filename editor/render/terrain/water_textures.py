"""Keeps an island's rivers, lakes and holes on the GPU. Nothing is allocated until it has some."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.terrain.patches import PATCH_QUADS
from pyrelago.streaming.water_overview import COVER
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid, Rect

_FORMAT = "rgba16f"
_NONE = np.zeros((0, 3), np.float32)


class WaterTextures:
    """A near and a far texture of water texels, like the terrain's own, and which patches have water or holes."""

    def __init__(self, pool: GpuPool, grid: Grid) -> None:
        self._pool = pool
        self._grid = grid
        self.uniforms: dict[str, Any] = {}
        """Empty until the island has had water or holes."""
        self._overview: Array | None = None
        self._corners_in_use: set[tuple[int, int]] = set()
        self._has = np.zeros((2, 2, 0, 0), np.bool_)
        """By near or far, by water or holes, and by finest patch: whether the texture has any there."""
        self._counts: Array | None = None
        """For water and for holes, the summed-area table of the patches that have any, or a neighbour that has."""

    def write_near(self, texels: Array | None, rect: Rect, near_shape: tuple[int, int]) -> None:
        """Upload one region's texels, which are None if it has no water or holes."""
        corner = rect.top % near_shape[0], rect.left % near_shape[1]
        if texels is None and corner not in self._corners_in_use:
            return
        self._allocate(near_shape)
        self._corners_in_use.add(corner)
        if texels is None:
            texels = np.zeros((*rect.shape, 4), np.float32)
            if rect.shape == (self._grid.region_side,) * 2:  # a smaller region clears only part of the block
                self._corners_in_use.remove(corner)
        self.uniforms["u_near_water"].write(texels, *corner)
        self._has[0, :, *rect.downsampled(PATCH_QUADS).slices] = False
        self._mark(self._has[0], texels[..., COVER], rect.top, rect.left, 1)

    def write_far(self, overview: Array | None, near_shape: tuple[int, int]) -> None:
        """Upload the island's water overview, if it is another than the last."""
        if overview is self._overview:
            return
        self._overview = overview
        self._allocate(near_shape)
        if overview is None:
            overview = np.zeros((*self._grid.overview_shape, 4), np.float32)
        self.uniforms["u_far_water"].write(overview)
        self._has[1] = False
        self._mark(self._has[1], overview[..., COVER], 0, 0, self._grid.overview_step)

    def _allocate(self, near_shape: tuple[int, int]) -> None:
        """Create the textures, dry throughout, unless they exist."""
        if self.uniforms:
            return
        near = self._pool.texture("terrain", near_shape, _FORMAT, wrapping="repeat")
        far = self._pool.texture("terrain", self._grid.overview_shape, _FORMAT)
        for texture in (near, far):
            texture.write(np.zeros((*texture.shape, 4), np.uint8))
        self.uniforms = {"u_near_water": near, "u_far_water": far, "u_far_step": float(self._grid.overview_step)}
        self._has = np.zeros((2, 2, *self._grid.rect.downsampled(PATCH_QUADS).shape), np.bool_)

    def choose(self, patches: Array) -> tuple[Array, Array]:
        """Return those of some terrain patches that may show water, and those that may show holes."""
        if not self.uniforms:
            return _NONE, _NONE
        if self._counts is None:
            self._counts = np.pad(self._has.any(0), [(0, 0), (1, 0), (1, 0)]).cumsum(1, np.int32).cumsum(2, np.int32)
        counts = self._counts
        first = patches[:, :2].astype(np.intp) // PATCH_QUADS
        last = np.array(counts.shape[:0:-1]) - 1
        left, top = (first - 1).clip(0, last).T
        right, bottom = (first + patches[:, 2:].astype(np.intp) + 1).clip(0, last).T
        found = counts[:, bottom, right] - counts[:, top, right] - counts[:, bottom, left] + counts[:, top, left]
        return patches[found[0] > 0], patches[found[1] > 0]

    def _mark(self, has: Array, cover: Array, top: int, left: int, step: int) -> None:
        rows, columns = (cover != 0).nonzero()
        is_hole = (cover[rows, columns] < 0).astype(np.intp)
        has[is_hole, (top + rows * step) // PATCH_QUADS, (left + columns * step) // PATCH_QUADS] = True
        self._counts = None
