"""Reading the scene of a glTF or GLB file, with its nodes' transforms applied."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pygltflib

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_MESH_NODES
from pyrelago.world.io.mesh.gltf.buffers import GltfBuffers
from pyrelago.world.io.mesh.gltf.document import explain_damage, extension, parse_gltf
from pyrelago.world.io.mesh.gltf.meshes import GltfMeshes
from pyrelago.world.io.mesh.model_inputs import ModelInputs
from pyrelago.world.io.mesh.scene_tree import SceneNode, join_meshes
from pyrelago.world.io.mesh.triangles import Mesh

_NO_TRANSFORM = {"TRANSLATION": (0, 0, 0), "ROTATION": (0, 0, 0, 1), "SCALE": (1, 1, 1)}


def read_gltf(data: bytes, inputs: ModelInputs) -> list[SceneNode]:
    """Return the nodes of a file's default scene, or raise `ValueError` with the cause."""
    with explain_damage():
        return _GltfScene(*parse_gltf(data), inputs).walk()


class _GltfScene:
    """A document's tree of nodes, and what is needed to build the mesh of each."""

    def __init__(self, document: pygltflib.GLTF2, binary: bytes, inputs: ModelInputs) -> None:
        self._document = document
        self._inputs = inputs
        self._buffers = GltfBuffers(document, binary, inputs)
        self._meshes = GltfMeshes(document, self._buffers, inputs)
        self._matrices: dict[int, Array] = {}
        """Each node's transform to the scene."""

    def walk(self) -> list[SceneNode]:
        """Return the nodes. The coarser copies that MSFT_lod gives a node become its siblings, named as levels."""
        sources = self._document.nodes
        if sum(map(self._instance_count, sources)) > MAX_MESH_NODES:
            raise ValueError(f"it has more than the limit of {MAX_MESH_NODES:,} nodes")
        nodes: list[SceneNode] = []
        stack: list[tuple[int, int | None, Array, str]] = [(top, None, np.eye(4), "") for top in reversed(self._tops())]
        while stack:
            self._inputs.progress()
            index, parent, parent_matrix, name = stack.pop()
            if index in self._matrices or index < 0:
                raise ValueError("its nodes do not form a tree")
            source = sources[index]
            matrix = self._matrices[index] = parent_matrix @ _local_matrix(source)
            name = name or source.name or ("" if source.mesh is None else self._document.meshes[source.mesh].name or "")
            if coarser := _coarser_nodes(source):
                name = name or f"part-{index}"
                levels = [
                    (other, parent, parent_matrix, f"{name}_LOD{level}") for level, other in enumerate(coarser, 1)
                ]
                stack += reversed(levels)
                name = f"{name}_LOD0"
            stack += [(child, len(nodes), matrix, "") for child in reversed(source.children)]
            count = (
                0 if source.mesh is None else self._meshes.triangle_count(source.mesh) * self._instance_count(source)
            )
            is_visible = bool(extension(source, "KHR_node_visibility").get("visible", True))
            nodes.append(SceneNode(name, parent, is_visible, count, partial(self._build, index)))
        return nodes

    def _tops(self) -> list[int]:
        nodes = self._document.nodes
        coarser = {other for node in nodes for other in _coarser_nodes(node)}
        if self._document.scenes:
            return [top for top in self._document.scenes[self._document.scene or 0].nodes if top not in coarser]
        return sorted({*range(len(nodes))} - {child for node in nodes for child in node.children} - coarser)

    def _instance_count(self, node: pygltflib.Node) -> int:
        return max([1, *(int(self._document.accessors[index].count) for index in _instance_accessors(node).values())])

    def _build(self, index: int) -> Mesh:
        with explain_damage():
            node = self._document.nodes[index]
            mesh = self._meshes.mesh(node.mesh)
            matrix = self._matrices[index] if node.skin is None else self._bind_matrix(node.skin)
            copies = []
            for instance in self._instance_matrices(node):
                self._inputs.progress()
                placed = matrix @ instance
                copies.append(mesh.transformed(placed[:3, :3], placed[:3, 3]))
            return join_meshes(copies)

    def _bind_matrix(self, index: int) -> Array:
        """Return where a skin stands in its bind pose, which its first joint says, and not its own node."""
        skin = self._document.skins[index]
        if skin.joints[0] not in self._matrices:
            return np.eye(4)
        joint = self._matrices[skin.joints[0]]
        if skin.inverseBindMatrices is None:
            return joint
        return np.asarray(joint @ self._buffers.accessor(skin.inverseBindMatrices)[0].reshape(4, 4).T)

    def _instance_matrices(self, node: pygltflib.Node) -> Array:
        count = self._instance_count(node)
        columns = {name: np.tile(np.array(value, float), (count, 1)) for name, value in _NO_TRANSFORM.items()}
        for name, index in _instance_accessors(node).items():
            columns[name] = self._buffers.as_floats(index, self._buffers.accessor(index))
        return _compose(*columns.values())


def _coarser_nodes(node: pygltflib.Node) -> Sequence[int]:
    return list(extension(node, "MSFT_lod").get("ids", ()))


def _instance_accessors(node: pygltflib.Node) -> dict[str, int]:
    attributes = extension(node, "EXT_mesh_gpu_instancing").get("attributes", {})
    return {name: attributes[name] for name in _NO_TRANSFORM if name in attributes}


def _local_matrix(node: pygltflib.Node) -> Array:
    if node.matrix:
        return np.array(node.matrix)[np.arange(16).reshape(4, 4).T]
    given = node.translation, node.rotation, node.scale
    parts = (np.array([value or default], float) for value, default in zip(given, _NO_TRANSFORM.values(), strict=True))
    return np.asarray(_compose(*parts)[0])


def _compose(translations: Array, rotations: Array, scales: Array) -> Array:
    """Return a 4 × 4 matrix for each translation, quaternion and scale."""
    count = len(translations)
    if (translations.shape, rotations.shape, scales.shape) != ((count, 3), (count, 4), (count, 3)):
        raise ValueError("it is damaged: a node's transform has too few numbers, or too many")
    x, y, z, w = (rotations / np.maximum(np.linalg.norm(rotations, axis=1, keepdims=True), 1e-12)).T
    cross = np.array([(0 * x, -z, y), (z, 0 * x, -x), (-y, x, 0 * x)]).transpose(2, 0, 1)
    matrices = np.tile(np.eye(4), (count, 1, 1))
    matrices[:, :3, :3] = (np.eye(3) + 2 * w[:, None, None] * cross + 2 * cross @ cross) * scales[:, None]
    matrices[:, :3, 3] = translations
    return matrices
