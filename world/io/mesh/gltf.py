"""Reading the scene of a glTF or GLB file, with its nodes' transforms applied.

trimesh would silently ignore texture transforms, sparse accessors and missing files.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import Warn
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.io.mesh.gltf_data import GltfData
from pyrelago.world.io.mesh.primitive import DEFAULT_COLOUR, MeshPrimitive, TextureDecoder, check_triangle_count
from pyrelago.world.io.mesh.referenced_files import ReferencedFiles

_TRIANGLES = 4
_STRIP = 5
_FAN = 6
_MAX_ANCESTORS = 8
Json = dict[str, Any]


def read_gltf(
    data: bytes, neighbours: ReferencedFiles, warn: Warn, progress: Progress = no_progress
) -> list[MeshPrimitive]:
    """Raises `ValueError`, with the cause. Triangles are counted from the header, before any is built."""
    try:
        file = GltfData(data, neighbours)
        counted = cache(partial(_triangle_primitives, file.tree))
        placed = list(_placed_meshes(file.tree))
        total = 0
        for _, _, mesh in placed:
            check_triangle_count(total := total + counted(mesh)[0])
        image = cache(partial(_decode_image, file, warn, TextureDecoder()))
        drawn = [(names, matrix, primitive) for names, matrix, mesh in placed for primitive in counted(mesh)[1]]
        with np.errstate(all="ignore"):
            return [_read_primitive(file, *one, image) for one in track_progress(drawn, "Reading", progress)]
    except (LookupError, TypeError, AttributeError, OverflowError) as error:
        raise ValueError(f"it is damaged, and its parts do not fit together ({error!r:.80})") from error


def _placed_meshes(tree: Json) -> Iterator[tuple[tuple[str, ...], Array, int]]:
    """Each with its node's name and those of the nearest nodes above it."""
    nodes = tree.get("nodes", [])
    seen = set[int]()
    children = {child for node in nodes for child in node.get("children", ())}
    roots = tree["scenes"][tree.get("scene", 0)].get("nodes", ()) if tree.get("scenes") else None
    roots = sorted({*range(len(nodes))} - children) if roots is None else roots
    waiting: list[tuple[int, Array, tuple[str, ...]]] = [(at, np.eye(4), ()) for at in reversed(roots)]
    while waiting:
        index, above, ancestors = waiting.pop()
        if index in seen or index < 0:
            raise ValueError("its nodes do not form a tree")
        seen.add(index)
        node = nodes[index]
        matrix = above @ _node_matrix(node)
        name = str(node.get("name", ""))
        waiting += [
            (child, matrix, (name, *ancestors[:_MAX_ANCESTORS])) for child in reversed(node.get("children", ()))
        ]
        if "mesh" in node:
            yield (
                (name or str(tree["meshes"][node["mesh"]].get("name") or f"part-{index}"), *ancestors),
                matrix,
                node["mesh"],
            )


def _triangle_primitives(tree: Json, mesh: int) -> tuple[int, list[Json]]:
    """How many a mesh has, and the primitives that have them."""
    counts = [(_count_triangles(tree, primitive), primitive) for primitive in tree["meshes"][mesh]["primitives"]]
    return sum(count for count, _ in counts), [primitive for count, primitive in counts if count]


def _node_matrix(node: Json) -> Array:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    x, y, z, w = node.get("rotation", (0, 0, 0, 1))
    cross = np.array([(0, -z, y), (z, 0, -x), (-y, x, 0)], float)
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * np.array(node.get("scale", (1, 1, 1)), float)
    matrix[:3, 3] = node.get("translation", (0, 0, 0))
    return matrix


def _count_triangles(tree: Json, primitive: Json) -> int:
    """Points and lines have none."""
    mode = primitive.get("mode", _TRIANGLES)
    source = primitive.get("indices", primitive["attributes"].get("POSITION"))
    corners = 0 if source is None else int(tree["accessors"][source]["count"])
    return max(corners // 3 if mode == _TRIANGLES else corners - 2 if mode in (_STRIP, _FAN) else 0, 0)


def _read_faces(file: GltfData, primitive: Json, vertices: int) -> Array:
    indices = file.read_accessor(primitive["indices"])[:, 0] if "indices" in primitive else np.arange(vertices)
    mode = primitive.get("mode", _TRIANGLES)
    at = np.arange(len(indices) - 2)
    if mode == _TRIANGLES:
        return indices[: len(indices) // 3 * 3].reshape(-1, 3)
    return np.asarray(
        indices[np.c_[0 * at, at + 1, at + 2] if mode == _FAN else np.c_[at, at + 1 + at % 2, at + 2 - at % 2]]
    )


def _read_primitive(
    file: GltfData, names: tuple[str, ...], matrix: Array, primitive: Json, image: Callable[[int], Array | None]
) -> MeshPrimitive:
    attributes = primitive["attributes"]
    places = file.read_accessor(primitive["attributes"]["POSITION"])
    faces = _read_faces(file, primitive, len(places))[:, :: -1 if np.linalg.det(matrix[:3, :3]) < 0 else 1]
    corners = (places[faces] @ matrix[:3, :3].T + matrix[:3, 3]).astype(np.float32)
    material = file.tree["materials"][primitive["material"]] if "material" in primitive else {}
    paint = material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness") or material.get(
        "pbrMetallicRoughness", {}
    )
    info = paint.get("baseColorTexture") or paint.get("diffuseTexture") or {}
    uv = _read_uv(file, attributes, info) if info else None
    texels = None if uv is None else image(_image_index(file.tree["textures"][info["index"]]))
    painted = "COLOR_0" in attributes or texels is not None or (material and not info)
    factor = paint.get("baseColorFactor") or paint.get("diffuseFactor") or (1, 1, 1)
    colours = np.broadcast_to(
        np.multiply(factor[:3], 1 if painted else DEFAULT_COLOUR, dtype=np.float32), corners.shape
    )
    if "COLOR_0" in attributes:
        colours = colours * file.read_accessor(attributes["COLOR_0"])[faces][..., :3]
    cutoff = {"MASK": float(material.get("alphaCutoff", 0.5)), "BLEND": 0.3}.get(material.get("alphaMode", ""), 0.0)
    sides = bool(material.get("doubleSided"))
    return MeshPrimitive(
        names[0],
        str(material.get("name", "")),
        corners,
        colours,
        texels,
        None if uv is None else uv[faces],
        cutoff,
        sides,
        names[1:],
    )


def _read_uv(file: GltfData, attributes: Json, info: Json) -> Array | None:
    change = info.get("extensions", {}).get("KHR_texture_transform", {})
    index = attributes.get(f"TEXCOORD_{change.get('texCoord', info.get('texCoord', 0))}")
    if index is None:
        return None
    cos = math.cos(change.get("rotation", 0))
    sin = math.sin(change.get("rotation", 0))
    scaled = file.read_accessor(index) * np.array(change.get("scale", (1, 1)), float)
    return np.asarray(scaled @ np.array([(cos, -sin), (sin, cos)]) + change.get("offset", (0, 0)), np.float32)


def _image_index(texture: Json) -> int:
    return int(
        next(
            one["source"]
            for one in (texture, *texture.get("extensions", {}).values(), {"source": -1})
            if "source" in one
        )
    )


def _decode_image(file: GltfData, warn: Warn, textures: TextureDecoder, index: int) -> Array | None:
    try:
        return textures.decode(file.read_image(index)) if index >= 0 else None
    except ValueError as error:
        warn(f"The texture {file.image_name(index)} was left out: {error}.")
        return None
