"""Draws any number of instances of any number of imported models, with one call for each set of textures.

An instance of such a call is a meshlet: a run of one surface's triangles, which the vertex shader fetches from the
geometry buffer, for one row of a table that says where the model stands.
"""

from __future__ import annotations

from collections.abc import Set
from typing import NamedTuple

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.buffers import GpuBuffer
from pyrelago.editor.render.gl.painter import DrawMode, Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.models.level_table import ImageFilter, LevelTable
from pyrelago.editor.render.models.store import ModelStore
from pyrelago.editor.render.quality import RenderTier
from pyrelago.streaming.models.images import MaterialImages
from pyrelago.streaming.models.packing import PackedLevel
from pyrelago.world.core.arrays import Array, concatenated_ranges

_MESHLET_TRIANGLES = 12, 256
"""The least and the most. Between them it is a quarter of a call's mean surface, which bounds the padding."""
_MAPS = frozenset(["MAPS"])


class _Batch(NamedTuple):
    images: MaterialImages
    meshlets: GpuBuffer
    meshlet_triangles: int


def images_for(tier: RenderTier) -> ImageFilter:
    """Return the filter for the images that a tier draws the world with."""
    return MaterialImages.without_maps if tier is RenderTier.LOW else _all_images


def _all_images(images: MaterialImages) -> MaterialImages:
    return images


class DrawList:
    """The meshlets of some instances of models, sorted into draw calls."""

    def __init__(self, store: ModelStore, painter: Painter) -> None:
        self._store = store
        self._painter = painter
        self._buffers: list[GpuBuffer] = []
        self._batches: list[_Batch] = []
        self._levels: list[PackedLevel] = []
        self._first_slots_for: object = None
        self._first_slots = np.zeros(0, np.intp)

    @property
    def is_empty(self) -> bool:
        """Whether it has nothing to draw."""
        return not self._batches

    def clear(self) -> None:
        """Empty the list, and let go of its models."""
        self._batches = []
        self._levels = []
        self._first_slots_for = None

    def fill(self, table: LevelTable, rows: Array, models: Array, steps: Array, needed: ImageFilter) -> Array:
        """List these rows, each as a model at a step, or at a coarser one until that has been uploaded.

        Returns whether each has any triangles.
        """
        self._batches = []
        if not len(rows):
            self.clear()
            return np.zeros(0, np.bool_)
        levels = self._uploaded_levels(table, table.first_levels[models] + steps)
        counts = np.where(levels < 0, 0, table.surface_counts[levels])
        surfaces = concatenated_ranges(table.first_surfaces[levels], counts)
        owners = np.repeat(np.arange(len(rows)), counts)
        images, batch_of_surface = table.batches(needed)
        order = np.argsort(batch_of_surface[surfaces], kind="stable")
        surfaces, owners = surfaces[order], owners[order]
        batches = batch_of_surface[surfaces]

        triangles = table.surface_triangles[surfaces]
        means = np.bincount(batches, triangles) / np.bincount(batches).clip(1)
        sizes = (means // 4).clip(*_MESHLET_TRIANGLES).astype(np.intp)
        meshlet_counts = -(-triangles // sizes[batches])
        starts = self._first_slots[levels[owners]] + table.surface_starts[surfaces]
        firsts = np.stack([rows[owners], starts, starts + triangles, starts - 1], axis=1, dtype=np.float32)
        meshlets = np.repeat(firsts, meshlet_counts, axis=0)
        meshlets[:, 1] += concatenated_ranges(0 * starts, meshlet_counts) * np.repeat(sizes[batches], meshlet_counts)

        ends = np.cumsum(np.bincount(batches, meshlet_counts)).astype(np.intp).tolist()
        for batch, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
            if end > start:
                buffer = self._buffer(len(self._batches)).fill(meshlets[start:end])
                self._batches.append(_Batch(images[batch], buffer, int(sizes[batch])))
        return np.asarray(counts > 0)

    def draw(self, frame: Frame, shader: str, uniforms: Uniforms, defines: Set[str]) -> None:
        """Draw into the world's picture, and leave the painter's mode `OPAQUE`."""
        if frame.warming:
            for own_defines in (defines, defines | _MAPS):
                self._draw_batch(self._empty_batch(), shader, shader, uniforms, own_defines)
            return
        for batch in self._batches:
            self._painter.set_mode(DrawMode.OPAQUE_TWO_SIDED if batch.images.double_sided else DrawMode.OPAQUE)
            self._draw_batch(batch, shader, shader, uniforms, defines | _MAPS if batch.images.maps else defines)
        self._painter.set_mode(DrawMode.OPAQUE)

    def draw_mask(self, frame: Frame, vertex: str, fragment: str, uniforms: Uniforms, defines: Set[str]) -> None:
        """Draw into a shadow map or the selection's mask, in the painter's present mode."""
        for batch in [self._empty_batch()] if frame.warming else self._batches:
            self._draw_batch(batch, vertex, fragment, uniforms, defines | {"MASK"})

    def keep_levels(self) -> None:
        """Keep the levels that it draws from being evicted in this frame. `fill` does so too."""
        self._store.geometry.use(self._levels)

    def _draw_batch(self, batch: _Batch, vertex: str, fragment: str, uniforms: Uniforms, defines: Set[str]) -> None:
        store = self._store
        self._painter.draw(
            fragment,
            {**uniforms, **store.textures.uniforms(batch.images), "u_geometry": store.geometry.texture},
            self._painter.quad,  # no corner of it is read
            batch.meshlets,
            defines=defines,
            vertex=vertex,
            span=range(3 * batch.meshlet_triangles),
        )

    def _uploaded_levels(self, table: LevelTable, wanted: Array) -> Array:
        """Ask for the wanted levels, and return the nearest coarser one that is uploaded for each, or −1."""
        geometry = self._store.geometry
        used = np.flatnonzero(np.bincount(wanted))
        geometry.use(table.levels[level] for level in used.tolist())
        if len(missing := used[self._slots_of(table)[used] < 0]):
            coarsest = table.stand_ins[missing]
            geometry.request(table.levels[level] for level in concatenated_ranges(coarsest, missing + 1 - coarsest))
            geometry.upload(self._store.budget)
        nearest = np.maximum.accumulate(np.where(self._slots_of(table) < 0, -1, np.arange(len(table.levels))))
        nearest[nearest < table.stand_ins] = -1
        self._levels = [table.levels[level] for level in nearest[used].tolist() if level >= 0]
        self.keep_levels()
        return np.asarray(nearest[wanted])

    def _slots_of(self, table: LevelTable) -> Array:
        """Return where each of a table's levels begins in the geometry buffer, or −1."""
        geometry = self._store.geometry
        if (table, geometry.version) != self._first_slots_for:
            self._first_slots_for = table, geometry.version
            self._first_slots = np.array([geometry.first_slots.get(level, -1) for level in table.levels], np.intp)
        return self._first_slots

    def _buffer(self, index: int) -> GpuBuffer:
        if index == len(self._buffers):
            self._buffers.append(self._store.pool.instances("meshes", min_rows=256, a_meshlet=4))
        return self._buffers[index]

    def _empty_batch(self) -> _Batch:
        """Return a meshlet with no triangles, for a frame that only compiles the shaders."""
        return _Batch(MaterialImages(), self._store.no_meshlets, 1)
