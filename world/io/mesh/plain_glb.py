"""The GLB files in which a world keeps shapes that have only vertex colours, such as its built-in species."""

import json
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.triangles import Mesh


def write_plain_glb(nodes: Mapping[str, Mesh]) -> bytes:
    """Return named meshes' corners and vertex colours as a GLB file.

    Saved worlds and exports hold the checksums of such files, so the same meshes must always give the same bytes.
    """
    import trimesh

    scene: Any = trimesh.Scene()
    for name, mesh in nodes.items():
        vertices = mesh.corners.reshape(-1, 3)
        colours = np.round(255 * mesh.colours.reshape(-1, 3).clip(0, 1))
        faces = np.arange(len(vertices)).reshape(-1, 3)
        geometry: Any = trimesh.Trimesh(vertices, faces, vertex_colors=colours.astype(np.uint8), process=False)
        scene.add_geometry(geometry, node_name=name, geom_name=name)
    return bytes(scene.export(file_type="glb", include_normals=False))


def read_plain_glb(data: bytes) -> dict[str, Mesh] | None:
    """Return the meshes in a file that Pyrelago wrote from plain meshes, or None if it is laid out in any other way.

    A world has hundreds of these, which are read at start-up, so this takes their arrays with no glTF library.
    """
    try:
        end = 20 + struct.unpack_from("<I", data, 12)[0]
        tree = json.loads(data[20:end])
        binary = memoryview(data)[end + 8 :]
        if "images" in tree or any(node.keys() != {"name", "mesh"} for node in tree["nodes"]):
            return None
        return {str(node["name"]): _read_mesh(tree, binary, tree["meshes"][node["mesh"]]) for node in tree["nodes"]}
    except (struct.error, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        return None


def _read_mesh(tree: dict[str, Any], binary: memoryview, mesh: dict[str, Any]) -> Mesh:
    def read(index: int, kind: str, types: dict[int, str]) -> Array:
        accessor = tree["accessors"][index]
        view = tree["bufferViews"][accessor["bufferView"]]
        if accessor["type"] != kind or "byteStride" in view or "sparse" in accessor:
            raise ValueError("its arrays are not packed")
        offset = view["byteOffset"] + accessor.get("byteOffset", 0)
        return np.frombuffer(binary, types[accessor["componentType"]], accessor["count"], offset)

    (primitive,) = mesh["primitives"]
    faces = read(primitive["indices"], "SCALAR", {5123: "<u2", 5125: "<u4"}).reshape(-1, 3)
    corners = read(primitive["attributes"]["POSITION"], "VEC3", {5126: "(3,)<f4"})[faces]
    colours: Array = np.ones(corners.shape, np.float32)
    if "COLOR_0" in primitive["attributes"]:
        colours = read(primitive["attributes"]["COLOR_0"], "VEC4", {5121: "(4,)u1"})[faces, :3] / np.float32(255)
    elif "material" not in primitive:
        raise ValueError("it has no colours")
    return Mesh(corners, colours, np.zeros(len(corners), bool))
