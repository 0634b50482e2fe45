"""The pieces that are imported meshes: one draw for each mesh, at each level of detail that is in use."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.resources import GpuBuffer, GpuPool
from pyrelago.editor.render.objects.piece_instances import PIECE_ATTRIBUTES
from pyrelago.editor.scene.scene import Scene
from pyrelago.world.assets.meshes import Mesh
from pyrelago.world.core.arrays import Array

_FINE_PX = 60
"""A piece that is smaller than this in the picture is drawn coarsely."""
_FOOT, _SIZE = (list(PIECE_ATTRIBUTES).index(name) for name in ("a_foot", "a_size"))
MeshBatch = tuple[GpuBuffer, GpuBuffer, tuple[str, ...]]
"""Vertices, instances and the shader's defines."""


class _MeshBuffers(NamedTuple):
    fine: GpuBuffer
    coarse: GpuBuffer
    defines: tuple[str, ...]
    near: GpuBuffer
    far: GpuBuffer
    casters: GpuBuffer


class ImportedMeshes:
    """A mesh that has not come yet, or cannot be read, is drawn as its box."""

    def __init__(self, island: str | None, box: GpuBuffer) -> None:
        self.pool = GpuPool(island)
        self._box = box
        self._levels: dict[str, tuple[Mesh, ...]] = {}
        self._drawn: dict[str, _MeshBuffers] = {}
        self._placed: dict[str, Array] = {}
        self._ghost: dict[str, Array] = {}

    def set_instances(self, rows: dict[str, Array], *, ghost: bool) -> None:
        self._placed, self._ghost = (self._placed, rows) if ghost else (rows, self._ghost)

    def update(self, scene: Scene) -> bool:
        """Returns whether the meshes are different."""
        levels = {file.checksum: found for file, found in scene.surroundings.models.items()}
        if changed := levels.keys() != self._levels.keys():
            self.pool.delete()
            self._levels = levels
            self._drawn = {}
        return changed

    def shadow_batches(self) -> Iterator[MeshBatch]:
        for name, rows in self._placed.items():
            drawn = self._on_gpu(name)
            yield drawn.coarse, drawn.casters.fill(rows), drawn.defines

    def batches(self, frame: Frame) -> Iterator[MeshBatch]:
        for name in self._placed.keys() | self._ghost.keys() if not frame.warming else ():
            drawn = self._on_gpu(name)
            rows = np.concatenate([one[name] for one in (self._placed, self._ghost) if name in one])
            offsets = rows[:, _FOOT, :3] - frame.eye
            sizes_m = rows[:, _SIZE, :3].max(1)
            near = sizes_m > _FINE_PX * frame.pixel_angle * np.linalg.norm(offsets, axis=1)
            for vertices, instances, chosen in ((drawn.fine, drawn.near, near), (drawn.coarse, drawn.far, ~near)):
                if instances.fill(rows[chosen]).count:
                    yield vertices, instances, drawn.defines

    def _on_gpu(self, name: str) -> _MeshBuffers:
        if name not in self._drawn:
            meshes = [
                self.pool.vertices("objects", a_vertex=4, a_colour=3).fill(_vertices(mesh))
                for mesh in self._levels.get(name, ())
            ]
            ends = (meshes[0], meshes[-1], ("MODEL",)) if meshes else (self._box, self._box, ())
            self._drawn[name] = _MeshBuffers(
                *ends, *(self.pool.instances("objects", least_rows=0, **PIECE_ATTRIBUTES) for _ in range(3))
            )
        return self._drawn[name]


def _vertices(mesh: Mesh) -> Array:
    """As piece.vert takes them: a place, the kind of face, and an sRGB colour."""
    faces = np.array([1, 2, 0])[abs(mesh.normals).argmax(1)]
    return np.dstack([mesh.corners, np.repeat(faces[:, None], 3, axis=1), mesh.colours ** (1 / 2.2)])
