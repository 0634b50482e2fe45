"""`GltfMeshes`: a glTF document's meshes as ours, in their own coordinates."""

import numpy as np
import pygltflib

from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.gltf.buffers import GltfBuffers
from pyrelago.world.io.mesh.gltf.document import extension
from pyrelago.world.io.mesh.gltf.materials import GltfMaterials
from pyrelago.world.io.mesh.method_cache import cached_method
from pyrelago.world.io.mesh.model_inputs import ModelInputs
from pyrelago.world.io.mesh.native.child_process import call_in_child
from pyrelago.world.io.mesh.native.draco import decode_draco
from pyrelago.world.io.mesh.scene_tree import join_meshes
from pyrelago.world.io.mesh.surfaces import UvMapping, build_surface
from pyrelago.world.io.mesh.triangles import Mesh


class GltfMeshes:
    """Counts and builds each mesh once, however many nodes show it. Points and lines are left out."""

    def __init__(self, document: pygltflib.GLTF2, buffers: GltfBuffers, inputs: ModelInputs) -> None:
        self._document = document
        self._buffers = buffers
        self._inputs = inputs
        self._materials = GltfMaterials(document, buffers, inputs)

    @cached_method
    def triangle_count(self, index: int) -> int:
        """Return the number of triangles in a mesh, without reading them."""
        return sum(map(self._count_primitive, self._document.meshes[index].primitives))

    @cached_method
    def mesh(self, index: int) -> Mesh:
        """Return the triangles of all of a mesh's primitives."""
        primitives = filter(self._count_primitive, self._document.meshes[index].primitives)
        return join_meshes([self._build_primitive(primitive) for primitive in primitives])

    def _count_primitive(self, primitive: pygltflib.Primitive) -> int:
        if primitive.attributes.POSITION is None:
            return 0
        source = primitive.attributes.POSITION if primitive.indices is None else primitive.indices
        corners = int(self._document.accessors[source].count)
        if primitive.mode == pygltflib.TRIANGLES:
            return max(corners // 3, 0)
        return max(corners - 2, 0) if primitive.mode in (pygltflib.TRIANGLE_STRIP, pygltflib.TRIANGLE_FAN) else 0

    def _build_primitive(self, primitive: pygltflib.Primitive) -> Mesh:
        self._inputs.progress()
        faces, decoded = self._decompress(primitive) or (self._faces(primitive), {})

        def per_corner(name: str, width: int) -> Array | None:
            index = getattr(primitive.attributes, name, None)
            if index is None:
                return None
            values = decoded[name] if name in decoded else self._buffers.accessor(index)
            if values.shape[1] < width:
                raise ValueError(f"it is damaged: its {name} has too few numbers")
            return self._buffers.as_floats(index, values[faces, :width])

        material, mapping = (None, None) if primitive.material is None else self._materials.material(primitive.material)
        mapping = mapping or UvMapping(0)
        corners = per_corner("POSITION", 3)
        assert corners is not None
        uv = per_corner(f"TEXCOORD_{mapping.uv_set}", 2)
        uv = None if uv is None else mapping.apply(uv)
        return build_surface(
            corners, per_corner("NORMAL", 3), per_corner("COLOR_0", 3), uv, material, self._inputs.warn
        )

    def _decompress(self, primitive: pygltflib.Primitive) -> tuple[Array, dict[str, Array]] | None:
        """Return the faces and the attributes that a primitive has in Draco's format, if it has any."""
        draco = extension(primitive, "KHR_draco_mesh_compression")
        if not draco:
            return None
        data = bytes(self._buffers.view(draco["bufferView"]))
        faces, arrays = call_in_child(self._inputs.progress, decode_draco, data, self._count_primitive(primitive))
        return faces, {name: arrays[number] for name, number in draco["attributes"].items()}

    def _faces(self, primitive: pygltflib.Primitive) -> Array:
        """Return the three vertex indices of each triangle of a list, a strip or a fan."""
        if primitive.indices is None:
            indices = np.arange(self._document.accessors[primitive.attributes.POSITION].count)
        else:
            indices = self._buffers.accessor(primitive.indices)[:, 0]
        if primitive.mode == pygltflib.TRIANGLES:
            return indices[: len(indices) // 3 * 3].reshape(-1, 3)
        triangle = np.arange(len(indices) - 2)
        if primitive.mode == pygltflib.TRIANGLE_FAN:
            return np.asarray(indices[np.c_[0 * triangle, triangle + 1, triangle + 2]])
        return np.asarray(indices[np.c_[triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2]])
