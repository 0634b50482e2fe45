"""The pieces that are imported meshes: one draw for each mesh, at each level of detail that is in use."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gpu import Buffer, Pool
from pyrelago.editor.render.pieces import ROW
from pyrelago.editor.session.scene import Scene
from pyrelago.world.arrays import Array
from pyrelago.world.meshes import Mesh

_FINE_PX = 60
"""A piece that is smaller than this in the picture is drawn coarsely."""
_FOOT, _SIZE = (list(ROW).index(name) for name in ("a_foot", "a_size"))
Batch = tuple[Buffer, Buffer, tuple[str, ...]]
"""Vertices, instances and the shader's defines."""


class _Drawn(NamedTuple):
    fine: Buffer
    coarse: Buffer
    defines: tuple[str, ...]
    near: Buffer
    far: Buffer
    casters: Buffer


class ModelPieces:
    """A mesh that has not come yet, or cannot be read, is drawn as its box."""

    def __init__(self, island: str | None, box: Buffer) -> None:
        self.pool, self._box = Pool(island), box
        self._levels: dict[str, tuple[Mesh, ...]] = {}
        self._drawn: dict[str, _Drawn] = {}
        self._placed: dict[str, Array] = {}
        self._ghost: dict[str, Array] = {}

    def place(self, rows: dict[str, Array], *, ghost: bool) -> None:
        self._placed, self._ghost = (self._placed, rows) if ghost else (rows, self._ghost)

    def update(self, scene: Scene) -> bool:
        """Returns whether the meshes are different."""
        levels = {file.checksum: found for file, found in scene.surroundings.models.items()}
        if changed := levels.keys() != self._levels.keys():
            self.pool.delete()
            self._levels, self._drawn = levels, {}
        return changed

    def casters(self) -> Iterator[Batch]:
        for name, rows in self._placed.items():
            drawn = self._on_gpu(name)
            yield drawn.coarse, drawn.casters.fill(rows), drawn.defines

    def batches(self, frame: Frame) -> Iterator[Batch]:
        for name in self._placed.keys() | self._ghost.keys() if not frame.warming else ():
            drawn, rows = (
                self._on_gpu(name),
                np.concatenate([one[name] for one in (self._placed, self._ghost) if name in one]),
            )
            offsets, sizes_m = rows[:, _FOOT, :3] - frame.eye, rows[:, _SIZE, :3].max(1)
            near = sizes_m > _FINE_PX * frame.pixel_angle * np.linalg.norm(offsets, axis=1)
            for vertices, instances, chosen in ((drawn.fine, drawn.near, near), (drawn.coarse, drawn.far, ~near)):
                if instances.fill(rows[chosen]).count:
                    yield vertices, instances, drawn.defines

    def _on_gpu(self, name: str) -> _Drawn:
        if name not in self._drawn:
            meshes = [
                self.pool.vertices("objects", a_vertex=4, a_colour=3).fill(_vertices(mesh))
                for mesh in self._levels.get(name, ())
            ]
            ends = (meshes[0], meshes[-1], ("MODEL",)) if meshes else (self._box, self._box, ())
            self._drawn[name] = _Drawn(*ends, *(self.pool.instances("objects", least_rows=0, **ROW) for _ in range(3)))
        return self._drawn[name]


def _vertices(mesh: Mesh) -> Array:
    """As piece.vert takes them: a place, the kind of face, and an sRGB colour."""
    faces = np.array([1, 2, 0])[abs(mesh.normals).argmax(1)]
    return np.dstack([mesh.corners, np.repeat(faces[:, None], 3, axis=1), mesh.colours ** (1 / 2.2)])
