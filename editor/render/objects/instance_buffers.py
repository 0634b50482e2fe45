"""The GPU's copy of the pieces' instance rows, of which only those that change are uploaded."""

from collections.abc import Container

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import Painter
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.models.store import ModelStore
from pyrelago.editor.render.objects.model_pieces import ModelPieces
from pyrelago.editor.render.objects.piece_instances import (
    BOX,
    DRAWN_FINELY,
    PIECE_ATTRIBUTES,
    ROUND,
    SELECTED,
    PieceInstances,
    piece_positions,
    piece_sizes_m,
)
from pyrelago.editor.scene.camera import Camera
from pyrelago.world.core.arrays import Array

_FINE_PX = 60
"""A piece that is smaller than this in the picture is drawn coarsely."""
_NO_ROWS = np.zeros(0, np.intp)


class MeshInstances:
    """The instances of one mesh: all of them, and copies of those that are drawn finely and that are selected.

    Every row keeps its place in `all`, where the shader skips one that is marked as being in `fine`.
    """

    def __init__(self, pool: GpuPool) -> None:
        self.all = pool.instances("objects", min_rows=0, **PIECE_ATTRIBUTES)
        self.fine = pool.instances("objects", min_rows=0, **PIECE_ATTRIBUTES)
        self.selected = pool.instances("objects", min_rows=0, **PIECE_ATTRIBUTES)
        self.replace(np.zeros((0, len(PIECE_ATTRIBUTES), 4), np.float32))

    def replace(self, rows: Array) -> None:
        """Upload a new array of rows. It is kept, for `upload` to read again."""
        self._rows = rows
        self.all.fill(rows)
        self._fine_rows = _NO_ROWS
        self._selected_rows = np.flatnonzero(rows[:, *SELECTED])
        self._rows_to_measure = _NO_ROWS
        self._large_rows = _NO_ROWS
        self._camera: Camera | None = None
        self._least_pixel_angle = 0.0
        self._copies_are_stale = True

    def upload(self, changed: Array) -> None:
        """Upload the rows with these indices, which are in order."""
        self.all.write_rows(self._rows, changed)
        unchanged = self._selected_rows[~np.isin(self._selected_rows, changed, kind="sort")]
        self._selected_rows = np.concatenate([unchanged, changed[self._rows[changed, *SELECTED] > 0]])
        self._rows_to_measure = np.union1d(self._rows_to_measure, changed)
        self._copies_are_stale = True

    def prepare(self, frame: Frame, *, has_levels: bool) -> None:
        """Bring `fine` and `selected` up to date."""
        if has_levels:
            self._choose_levels(frame)
        self._rows_to_measure = _NO_ROWS
        if self._copies_are_stale:
            self._copies_are_stale = False
            fine_rows = self._rows[self._fine_rows]
            fine_rows[:, *DRAWN_FINELY] = 0
            self.fine.fill(fine_rows)
            self.selected.fill(self._rows[self._selected_rows])

    def _choose_levels(self, frame: Frame) -> None:
        """Mark the rows that look large enough to be drawn finely.

        While the camera stands still, only those that have changed, or are large in its sharpest picture, are measured.
        """
        if frame.scene.camera == self._camera and frame.pixel_angle >= self._least_pixel_angle:
            indices = np.union1d(self._rows_to_measure, self._large_rows)
        else:
            indices = np.arange(len(self._rows))
            self._camera = frame.scene.camera
            self._least_pixel_angle = frame.pixel_angle
        rows = self._rows[indices]
        distances_m = frame.scene.camera.top_view_m or np.linalg.norm(piece_positions(rows) - frame.eye, axis=1)
        sizes_m = piece_sizes_m(rows)
        is_fine = sizes_m > _FINE_PX * frame.pixel_angle * distances_m
        self._large_rows = indices[sizes_m > _FINE_PX * self._least_pixel_angle * distances_m]
        self._fine_rows = indices[is_fine]
        flipped = indices[is_fine != rows[:, *DRAWN_FINELY]]
        self._rows[indices, *DRAWN_FINELY] = is_fine
        self.all.write_rows(self._rows, flipped)
        self._copies_are_stale |= bool(len(flipped))


class InstanceBuffers:
    """The `MeshInstances` of each plain mesh that some pieces use, and the `ModelPieces` of the rest."""

    def __init__(self, store: ModelStore, painter: Painter) -> None:
        self.pool = GpuPool(store.pool.island)
        self.models = ModelPieces(store, painter)
        self.by_mesh: dict[str, MeshInstances] = {}
        self._pieces: PieceInstances | None = None

    def upload(self, pieces: PieceInstances, models: Container[str]) -> None:
        """Upload the rows that have changed, or all if the pieces are new. `models` has the meshes that still exist."""
        changed = pieces.take_changed_rows()
        self.models.upload(pieces, changed)
        if pieces is not self._pieces:
            self._replace(pieces, models)
        elif len(changed):
            for name, span in pieces.spans.items():
                first, last = changed.searchsorted((span.start, span.stop)).tolist()
                if last > first:
                    self.by_mesh[name].upload(changed[first:last] - span.start)

    def _replace(self, pieces: PieceInstances, models: Container[str]) -> None:
        self._pieces = pieces
        if any(name not in models for name in self.by_mesh.keys() - {BOX, ROUND}):
            self.pool.delete()
            self.by_mesh = {}
        self.by_mesh |= {name: MeshInstances(self.pool) for name in pieces.spans if name not in self.by_mesh}
        for name, instances in self.by_mesh.items():
            instances.replace(pieces.rows[pieces.spans.get(name, slice(0))])
