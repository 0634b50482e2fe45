"""Culls and draws the pieces whose meshes come from sources."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.buffers import BufferTexture
from pyrelago.editor.render.gl.painter import Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.models.draw_list import DrawList, images_for
from pyrelago.editor.render.models.level_table import ImageFilter, LevelTable
from pyrelago.editor.render.models.store import ModelStore
from pyrelago.editor.render.objects.piece_instances import (
    PIECE_ATTRIBUTES,
    SELECTED,
    PieceInstances,
    piece_spheres,
)
from pyrelago.editor.render.quality import RenderTier
from pyrelago.editor.render.shadows import ShadowView
from pyrelago.streaming.models.images import MaterialImages
from pyrelago.world.core.arrays import Array

_MIN_MESH_PX = 2.5
"""A piece that is smaller than this is drawn as its box."""
_SHADOW_BUDGET_SHARE = 0.5
_SHADOW_LISTS = 3
"""One for each cascade."""
_ASPECT_STEP = 0.1
"""The picture's shape may change by less than this without a new list, so pieces just outside it are listed too."""
_CULLED = -1
_SHADER = "objects/model"
_NO_ROWS = np.zeros(0, np.intp)

_Measure = Callable[[Array], Array]
"""Given some of `piece_spheres`, it returns each one's size in pixels, which is 0 if it is out of view."""


class _ListSettings(NamedTuple):
    view: object
    pixel_size: float
    """An angle, or for a shadow map, metres."""
    max_triangles: int
    images: ImageFilter


class _PieceList:
    """The draw list of the pieces in one view. It is kept for as long as the pieces that move keep their levels."""

    def __init__(self, store: ModelStore, painter: Painter) -> None:
        self._geometry = store.geometry
        self.draws = DrawList(store, painter)
        self.settings: _ListSettings | None = None
        self.moved_rows = _NO_ROWS
        self.steps = _NO_ROWS
        """Each row's step, or `_CULLED`."""
        self.cost = 0
        self._wanted_steps = _NO_ROWS
        self._filled_from: object = None

    def clear(self) -> None:
        """Empty the list, and let go of its models."""
        self.draws.clear()
        self._filled_from = None

    def update(
        self, settings: _ListSettings, measure: _Measure, table: LevelTable, models: Array, spheres: Array
    ) -> bool:
        """Bring the list up to date, and return whether it has changed."""

        def wanted_steps(own_models: Array, sizes_px: Array) -> Array:
            return np.where(sizes_px > 0, table.wanted_steps(own_models, sizes_px, _MIN_MESH_PX), _CULLED)

        moved = self.moved_rows
        self.moved_rows = _NO_ROWS
        is_same = settings == self.settings and (table, self._geometry.version) == self._filled_from
        if is_same and len(moved):
            is_same = np.array_equal(wanted_steps(models[moved], measure(spheres[moved])), self._wanted_steps[moved])
        if is_same:
            self.draws.keep_levels()
            return False
        sizes_px = measure(spheres)
        rows = np.flatnonzero(sizes_px > 0)
        steps = table.affordable_steps(models[rows], sizes_px[rows], _MIN_MESH_PX, settings.max_triangles)
        self.draws.fill(table, rows, models[rows], steps, settings.images)
        self.settings = settings
        self.cost = table.cost_of(models[rows], steps)
        self._wanted_steps = wanted_steps(models, sizes_px)
        self.steps = self._wanted_steps.copy()
        self.steps[rows] = steps
        self._filled_from = table, self._geometry.version
        return True


class ModelPieces:
    """The rows of some `PieceInstances` that have source models, and the lists that draw, shadow and outline them.

    While the camera stands still, only the rows that change are uploaded and measured.
    """

    def __init__(self, store: ModelStore, painter: Painter) -> None:
        self._store = store
        self._buffer = store.pool.instances("objects", min_rows=0, **PIECE_ATTRIBUTES)
        self._buffer.fill(np.zeros((1, 4 * len(PIECE_ATTRIBUTES))))
        self._uniforms = {"u_rows": store.pool.own("objects", BufferTexture(self._buffer))}
        self._visible = _PieceList(store, painter)
        self._casters = [_PieceList(store, painter) for _ in range(_SHADOW_LISTS)]
        """The one that was used longest ago is first."""
        self._selected = DrawList(store, painter)
        self._pieces: PieceInstances | None = None
        self._rows = np.zeros((0, len(PIECE_ATTRIBUTES), 4), np.float32)
        self._spheres = piece_spheres(self._rows)
        self._models = _NO_ROWS
        self._selected_rows = _NO_ROWS
        self._table = LevelTable(())
        self._table_for: object = None
        self._selection_is_stale = False

    @property
    def has_selection(self) -> bool:
        """Whether any of the pieces is selected."""
        return len(self._selected_rows) > 0

    def upload(self, pieces: PieceInstances, changed: Array) -> None:
        """Upload the rows with these indices, or all if the pieces are new, and take up the models that have loaded."""
        if pieces is not self._pieces:
            self._replace(pieces)
        elif len(changed := changed[changed.searchsorted(pieces.first_source_row) :] - pieces.first_source_row):
            self._buffer.write_rows(self._rows, changed)
            self._spheres[changed] = piece_spheres(self._rows[changed])
            for piece_list in (self._visible, *self._casters):
                piece_list.moved_rows = np.union1d(piece_list.moved_rows, changed) if piece_list.settings else _NO_ROWS
            unchanged = self._selected_rows[~np.isin(self._selected_rows, changed, kind="sort")]
            self._selected_rows = np.concatenate([unchanged, changed[self._rows[changed, *SELECTED] > 0]])
            self._selection_is_stale = True
        store = self._store
        if self._table_for is not store.pieces:
            self._table_for = store.pieces
            self._selected.clear()
            for piece_list in (self._visible, *self._casters):
                piece_list.clear()
            self._table = LevelTable([store.pieces.get(name, store.unloaded) for name in pieces.source_spans])

    def prepare(self, frame: Frame) -> None:
        """Bring the lists of the pieces in view, and of the selected ones, up to date."""
        if not len(self._rows):
            return
        settings = self._settings_for(frame)
        measure = partial(_sizes_in_view, frame, settings.pixel_size)
        changed = self._visible.update(settings, measure, self._table, self._models, self._spheres)
        if changed or self._selection_is_stale:
            self._selection_is_stale = False
            steps = self._visible.steps
            rows = self._selected_rows[steps[self._selected_rows] != _CULLED]
            self._selected.fill(self._table, rows, self._models[rows], steps[rows], MaterialImages.holes_only)

    def draw(self, frame: Frame, uniforms: Uniforms) -> None:
        """Draw the pieces that are in view."""
        if len(self._rows) or frame.warming:
            self._visible.draws.draw(frame, _SHADER, {**uniforms, **self._uniforms}, frame.defines & {"FIRE"})

    def draw_selection(self, frame: Frame, uniforms: Uniforms) -> None:
        """Draw the selected pieces into the selection's mask."""
        if self.has_selection or frame.warming:
            self._selected.draw_mask(frame, _SHADER, "models/mask", {**uniforms, **self._uniforms}, {"SELECTION"})

    def draw_shadows(self, frame: Frame, uniforms: Uniforms, view: ShadowView) -> None:
        """Draw the pieces that a shadow map covers, as finely as its texels call for."""
        if not (len(self._rows) or frame.warming):
            return
        casters = next((one for one in self._casters if one.settings and one.settings.view == view), self._casters[0])
        self._casters.remove(casters)
        self._casters.append(casters)
        if not frame.warming:
            max_triangles = int(_SHADOW_BUDGET_SHARE * frame.quality.model_triangles)
            settings = _ListSettings(view, view.texel_m, max_triangles, MaterialImages.holes_only)
            if casters.settings and casters.settings.view == view and casters.cost <= max_triangles:
                settings = settings._replace(max_triangles=max(max_triangles, casters.settings.max_triangles))
            casters.update(settings, partial(_sizes_in_shadow_map, view), self._table, self._models, self._spheres)
        casters.draws.draw_mask(frame, _SHADER, "models/mask", {**uniforms, **self._uniforms}, {"SHADOW"})

    def _replace(self, pieces: PieceInstances) -> None:
        self._pieces = pieces
        self._rows = pieces.rows[pieces.first_source_row :]
        self._buffer.fill(self._rows)
        self._spheres = piece_spheres(self._rows)
        counts = [span.stop - span.start for span in pieces.source_spans.values()]
        self._models = np.repeat(np.arange(len(counts)), counts)
        self._selected_rows = np.flatnonzero(self._rows[:, *SELECTED])
        self._table_for = None

    def _settings_for(self, frame: Frame) -> _ListSettings:
        """Return the visible list's settings. Those for a sharper picture of the same view stay, if affordable."""
        quality = frame.quality
        width, height = frame.size
        view = frame.scene.camera, round(width / height / _ASPECT_STEP)
        new = _ListSettings(view, frame.pixel_angle, quality.model_triangles, images_for(quality.tier))
        old = self._visible.settings
        if not (old and old.view == view and old.images in (new.images, images_for(RenderTier.FULL))):
            return new
        is_enough = old.pixel_size <= new.pixel_size and old.max_triangles >= new.max_triangles >= self._visible.cost
        return old if is_enough else new


def _sizes_in_view(frame: Frame, pixel_angle: float, spheres: Array) -> Array:
    offsets = spheres[:, :3] - np.array(frame.eye, np.float32)
    distances_m = frame.scene.camera.top_view_m or np.sqrt(np.einsum("ij,ij->i", offsets, offsets)).clip(1e-3)
    depths_m = (frame.frustum[:, :3] @ offsets.T + frame.frustum[:, 3:]).min(0)
    is_seen = depths_m > -spheres[:, 4] - _ASPECT_STEP * distances_m
    return np.asarray(is_seen * spheres[:, 3] / (pixel_angle * distances_m))


def _sizes_in_shadow_map(view: ShadowView, spheres: Array) -> Array:
    x, _, z, sizes_m, reaches_m = spheres.T
    is_near = np.maximum(abs(x - view.x), abs(z - view.z)) < view.radius_m + reaches_m
    return np.asarray(is_near * sizes_m / view.texel_m)
