"""Buffers for the pieces that are imported meshes: one draw for each mesh, at each level of detail in use."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.resources import GpuBuffer, GpuPool
from pyrelago.editor.render.objects.piece_instances import PIECE_ATTRIBUTES
from pyrelago.editor.scene.scene import Scene
from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.triangles import Mesh

_FINE_PX = 60
"""A piece that is smaller than this in the picture is drawn coarsely."""
_FOOT, _SIZE = (list(PIECE_ATTRIBUTES).index(name) for name in ("a_foot", "a_size"))
MeshBatch = tuple[GpuBuffer, GpuBuffer, tuple[str, ...]]
"""Vertices, instances and the shader's defines."""


class _MeshBuffers(NamedTuple):
    """One mesh's two levels of detail, and its instances that are near, far and in the shadow map."""

    fine: GpuBuffer
    coarse: GpuBuffer
    defines: tuple[str, ...]
    near: GpuBuffer
    far: GpuBuffer
    casters: GpuBuffer


class ImportedMeshes:
    """The imported meshes of an island's objects, with their instances.

    A mesh that has not been loaded yet, or cannot be read, is drawn as its bounding box.
    """

    def __init__(self, island: str | None, box: GpuBuffer) -> None:
        self.pool = GpuPool(island)
        self._box = box
        self._levels: dict[str, tuple[Mesh, ...]] = {}
        self._buffers: dict[str, _MeshBuffers] = {}
        self._placed: dict[str, Array] = {}
        self._preview: dict[str, Array] = {}

    def set_instances(self, rows: dict[str, Array], *, preview: bool) -> None:
        """Set the rows of the placed objects, or those of the placement preview, by each mesh's checksum."""
        if preview:
            self._preview = rows
        else:
            self._placed = rows

    def update(self, scene: Scene) -> bool:
        """Take up the meshes that the scene has loaded, and return whether they differ from the last scene's."""
        levels = {file.checksum: meshes for file, meshes in scene.surroundings.models.items()}
        changed = levels.keys() != self._levels.keys()
        if changed:
            self.pool.delete()
            self._levels = levels
            self._buffers = {}
        return changed

    def shadow_batches(self) -> Iterator[MeshBatch]:
        """Yield a batch of each mesh's placed instances, at its coarsest level."""
        for checksum, rows in self._placed.items():
            buffers = self._buffers_for(checksum)
            yield buffers.coarse, buffers.casters.fill(rows), buffers.defines

    def batches(self, frame: Frame) -> Iterator[MeshBatch]:
        """Yield the frame's batches: a mesh's fine level where it looks large, and its coarse level elsewhere."""
        if frame.warming:
            return
        for checksum in self._placed.keys() | self._preview.keys():
            buffers = self._buffers_for(checksum)
            rows = np.concatenate([source[checksum] for source in (self._placed, self._preview) if checksum in source])
            offsets = rows[:, _FOOT, :3] - frame.eye
            sizes_m = rows[:, _SIZE, :3].max(1)
            near = sizes_m > _FINE_PX * frame.pixel_angle * np.linalg.norm(offsets, axis=1)
            for vertices, instances, chosen in (
                (buffers.fine, buffers.near, near),
                (buffers.coarse, buffers.far, ~near),
            ):
                if instances.fill(rows[chosen]).count:
                    yield vertices, instances, buffers.defines

    def _buffers_for(self, checksum: str) -> _MeshBuffers:
        if checksum not in self._buffers:
            meshes = [
                self.pool.vertices("objects", a_vertex=4, a_colour=3).fill(_vertices(mesh))
                for mesh in self._levels.get(checksum, ())
            ]
            levels = (meshes[0], meshes[-1], ("MODEL",)) if meshes else (self._box, self._box, ())
            self._buffers[checksum] = _MeshBuffers(
                *levels, *(self.pool.instances("objects", least_rows=0, **PIECE_ATTRIBUTES) for _ in range(3))
            )
        return self._buffers[checksum]


def _vertices(mesh: Mesh) -> Array:
    """Return a mesh's corners as piece.vert takes them: a position, the kind of face, and an sRGB colour."""
    faces = np.array([1, 2, 0])[abs(mesh.normals).argmax(1)]
    return np.dstack([mesh.corners, np.repeat(faces[:, None], 3, axis=1), mesh.colours ** (1 / 2.2)])
