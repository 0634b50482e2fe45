"""The vertex buffers of plain pieces: the box, the cylinder, and those with no source."""

from typing import NamedTuple

import numpy as np

from pyrelago.editor.render.gl.buffers import GpuBuffer
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.objects.piece_instances import BOX, ROUND
from pyrelago.editor.scene.scene import Scene
from pyrelago.world.assets.piece_meshes import unit_box_vertices, unit_cylinder_vertices
from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.triangles import Mesh


class MeshLevels(NamedTuple):
    """One mesh's two levels of detail, which may be the same buffer, and the shader's defines for its colours."""

    fine: GpuBuffer
    coarse: GpuBuffer
    defines: tuple[str, ...] = ()


class MeshBuffers:
    """The pieces' meshes on the GPU. An imported one that is not loaded yet, or cannot be read, is drawn as its box."""

    def __init__(self, pool: GpuPool) -> None:
        box = pool.vertices("objects", a_vertex=4).fill(unit_box_vertices())
        cylinder = pool.vertices("objects", a_vertex=4).fill(unit_cylinder_vertices())
        self._built_in = {BOX: MeshLevels(box, box), ROUND: MeshLevels(cylinder, cylinder)}
        self.pool = GpuPool(pool.island)
        """Holds the imported meshes."""
        self._models: object = None
        self._loaded: dict[str, tuple[Mesh, ...]] = {}
        self._levels = dict(self._built_in)

    def update(self, scene: Scene) -> bool:
        """Take up the meshes that the scene has loaded, and return whether they differ from the last scene's."""
        if scene.surroundings.models is self._models:
            return False
        self._models = models = scene.surroundings.models
        loaded = {file.checksum: meshes for file, meshes in models.items() if isinstance(meshes, tuple)}
        changed = loaded.keys() != self._loaded.keys()
        if changed:
            self.pool.delete()
            self._loaded = loaded
            self._levels = dict(self._built_in)
        return changed

    def levels(self, name: str) -> MeshLevels:
        """Return the buffers of `BOX`, `ROUND` or the imported mesh with a checksum, which is uploaded on first use."""
        if name not in self._levels and (meshes := self._loaded.get(name)):
            buffers = [
                self.pool.vertices("objects", a_vertex=4, a_colour=3).fill(_vertices(mesh))
                for mesh in (meshes[0], *meshes[1:][-1:])
            ]
            self._levels[name] = MeshLevels(buffers[0], buffers[-1], ("MODEL",))
        return self._levels.get(name, self._built_in[BOX])


def _vertices(mesh: Mesh) -> Array:
    """Return a mesh's corners as piece.vert takes them: a position, the kind of face, and an sRGB colour."""
    faces = np.array([1, 2, 0])[abs(mesh.normals).argmax(1)]
    return np.dstack([mesh.corners, np.repeat(faces[:, None], 3, axis=1), mesh.colours ** (1 / 2.2)])
