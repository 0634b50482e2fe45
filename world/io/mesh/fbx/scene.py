"""Reading the scene of an FBX or OBJ file, with its nodes' transforms applied."""

from collections import Counter
from functools import partial

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_MESH_NODES, MAX_MESH_TRIANGLES
from pyrelago.world.io.mesh.fbx.materials import UfbxMaterials
from pyrelago.world.io.mesh.fbx.obj_text import find_bad_vertex, prepare_obj, unescape
from pyrelago.world.io.mesh.fbx.polygons import triangulate
from pyrelago.world.io.mesh.materials import GAMMA, PLAIN
from pyrelago.world.io.mesh.method_cache import cached_method
from pyrelago.world.io.mesh.model_inputs import ModelInputs
from pyrelago.world.io.mesh.native.child_process import call_in_child
from pyrelago.world.io.mesh.native.ufbx_scene import UfbxMesh, UfbxNode, UfbxScene, load_scene
from pyrelago.world.io.mesh.scene_tree import LEVEL_NAME, SceneNode, join_meshes
from pyrelago.world.io.mesh.surfaces import NO_MATERIAL, MappedMaterial, UvMapping, build_surface
from pyrelago.world.io.mesh.triangles import Mesh


def read_fbx(data: bytes, inputs: ModelInputs) -> list[SceneNode]:
    """Return the nodes of a binary or ASCII FBX file, in metres with y up, or raise `ValueError` with the cause."""
    scene = call_in_child(inputs.progress, load_scene, data, None, MAX_MESH_TRIANGLES, MAX_MESH_NODES)
    return _UfbxMeshes(scene, inputs, is_obj=False, by_blender=scene["by_blender"]).nodes()


def read_obj(data: bytes, inputs: ModelInputs) -> list[SceneNode]:
    """Return a node for each object of an OBJ file, or for each group if it has none, or raise `ValueError`."""
    text, mtl = prepare_obj(data, inputs)
    try:
        scene = call_in_child(inputs.progress, load_scene, text, mtl, MAX_MESH_TRIANGLES, MAX_MESH_NODES)
    except ValueError as error:
        raise ValueError(str(error) if "limit" in str(error) else find_bad_vertex(text) or str(error)) from error
    nodes = _UfbxMeshes(scene, inputs, is_obj=True, by_blender=b"Blender" in mtl[:200]).nodes()
    return [node._replace(name=unescape(node.name) or "part") for node in nodes]


class _UfbxMeshes:
    """Builds each mesh once for each list of materials that nodes give it."""

    def __init__(self, scene: UfbxScene, inputs: ModelInputs, *, is_obj: bool, by_blender: bool) -> None:
        self._scene = scene
        self._inputs = inputs
        self._is_obj = is_obj
        self._materials = UfbxMaterials(scene["materials"], inputs, is_obj=is_obj, by_blender=by_blender)

    def nodes(self) -> list[SceneNode]:
        """Return the nodes. The children of a LOD group are named as its levels, and are seen whichever it shows."""
        sources = self._scene["nodes"]
        level_counts = Counter[int]()
        nodes = []
        for source in sources:
            name = source["name"]
            parent = source["parent"]
            is_visible = source["is_visible"]
            if parent is not None and sources[parent]["is_lod_group"]:
                name = name if LEVEL_NAME.search(name) else f"{sources[parent]['name']}_LOD{level_counts[parent]}"
                level_counts[parent] += 1
                is_visible = True
            count = 0 if source["mesh"] is None else self._scene["meshes"][source["mesh"]]["triangle_count"]
            nodes.append(SceneNode(name, parent, is_visible, count, partial(self._build, source)))
        return nodes

    def _build(self, node: UfbxNode) -> Mesh:
        assert node["mesh"] is not None
        return self._mesh(node["mesh"], node["materials"]).transformed(node["matrix"][:3].T, node["matrix"][3])

    @cached_method
    def _mesh(self, index: int, materials: tuple[int, ...]) -> Mesh:
        source = self._scene["meshes"][index]
        if (colours := source["colours"]) is not None:  # they are sRGB, and in some OBJ files run to 255
            source = source.copy()
            source["colours"] = (colours / (255 if self._is_obj and (colours > 1.5).any() else 1)) ** GAMMA
        triangles, polygons = triangulate(source["faces"], source["positions"], self._inputs.progress)
        slots = source["face_materials"][polygons]
        surfaces = []
        for slot in np.unique(slots).tolist() or [0]:
            self._inputs.progress()
            mapped = self._materials.material(materials[slot]) if slot < len(materials) else None
            surfaces.append(self._build_surface(source, triangles[slots == slot], mapped))
        return join_meshes(surfaces)

    def _build_surface(self, source: UfbxMesh, triangles: Array, mapped: MappedMaterial | None) -> Mesh:
        normals, colours = (None if one is None else one[triangles] for one in (source["normals"], source["colours"]))
        material, mapping = mapped or (None, None)
        if material is None and self._is_obj:
            material = (NO_MATERIAL if colours is None else PLAIN)._replace(double_sided=True)
        mapping = mapping or UvMapping("")
        uv = source["uv_sets"].get(str(mapping.uv_set), next(iter(source["uv_sets"].values()), None))
        uv = None if uv is None or np.isnan(uv[triangles]).all() else mapping.apply(uv[triangles]) * (1, -1) + (0, 1)
        return build_surface(source["positions"][triangles], normals, colours, uv, material, self._inputs.warn)
