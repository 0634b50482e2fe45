"""glTF files of one ball, compressed by Draco's and meshoptimizer's own encoders."""

import DracoPy
import meshopt
import numpy as np
import trimesh

from tests.mesh_files import GltfBuilder

BALL = trimesh.creation.icosphere(2)


def draco_ball():
    uv = BALL.vertices[:, :2] / 2
    data = DracoPy.encode(BALL.vertices, BALL.faces, 14, 7, tex_coord=uv, normals=BALL.vertices)
    names = {0: "POSITION", 1: "NORMAL", 3: "TEXCOORD_0"}
    ids = {names[one["attribute_type"]]: one["unique_id"] for one in DracoPy.decode(data).attributes}
    file = GltfBuilder()
    points = BALL.vertices.astype(np.float32)
    attributes = {"NORMAL": file.accessor(points), "TEXCOORD_0": file.accessor(points[:, :2])}
    file.node(points, BALL.faces.astype(np.uint16).ravel(), None, attributes)
    for accessor in file.tree["accessors"]:
        del accessor["bufferView"]
    draco = {"bufferView": file.view(data), "attributes": ids}
    file.tree["meshes"][0]["primitives"][0]["extensions"] = {"KHR_draco_mesh_compression": draco}
    return file


def meshopt_ball(name="EXT_meshopt_compression", index_mode="TRIANGLES", version=0):
    file = GltfBuilder()

    def packed(rows, mode, filter, **accessor):
        data = meshopt.encode_gltf_buffer(rows, mode, version)
        view = file.tree["bufferViews"][index := file.view(data)]
        stride = rows.nbytes // len(rows)
        view["extensions"] = {name: {**view, "byteStride": stride, "count": len(rows), "mode": mode, "filter": filter}}
        view |= {"buffer": 1, "byteLength": rows.nbytes, "byteStride": stride}
        return file.add("accessors", {"bufferView": index, "count": len(rows), "type": "VEC3", **accessor})

    normals = meshopt.encode_filter_oct(np.c_[BALL.vertices, np.ones(162)], 8, 12)
    attributes = {
        "POSITION": packed(
            meshopt.encode_filter_exp(BALL.vertices, 16), "ATTRIBUTES", "EXPONENTIAL", componentType=5126
        ),
        "NORMAL": packed(normals, "ATTRIBUTES", "OCTAHEDRAL", componentType=5122, normalized=True),
    }
    indices = packed(BALL.faces.astype(np.uint16).ravel(), index_mode, "NONE", componentType=5123, type="SCALAR")
    file.add("nodes", {"mesh": file.add("meshes", {"primitives": [{"attributes": attributes, "indices": indices}]})})
    return file
