"""Reading the scene of a glTF or GLB file, with its nodes' transforms applied."""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any
from typing import Any as ReferencedFiles

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import Warn
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.io.mesh.gltf_data import GltfData
from pyrelago.world.io.mesh.primitive import DEFAULT_COLOUR, MeshPrimitive, TextureDecoder, check_triangle_count

_TRIANGLES = 4
_STRIP = 5
_FAN = 6
_MAX_ANCESTORS = 8
Json = dict[str, Any]


def read_gltf(
    data: bytes, referenced: ReferencedFiles, warn: Warn, progress: Progress = no_progress
) -> list[MeshPrimitive]:
    """Return the triangle primitives of a glTF or GLB file's scene, or raise `ValueError` with the cause.

    Triangles are counted against the limit from the JSON, before any is built.
    """
    try:
        file = GltfData(data, referenced)
        triangles_of = cache(partial(_triangle_primitives, file.tree))
        instances = list(_mesh_instances(file.tree))
        total = 0
        for _, _, mesh in instances:
            total += triangles_of(mesh)[0]
            check_triangle_count(total)
        decode_image = cache(partial(_decode_image, file, warn, TextureDecoder()))
        drawn = [(names, matrix, primitive) for names, matrix, mesh in instances for primitive in triangles_of(mesh)[1]]
        with np.errstate(all="ignore"):
            return [_read_primitive(file, *entry, decode_image) for entry in track_progress(drawn, "Reading", progress)]
    except (LookupError, TypeError, AttributeError, OverflowError) as error:
        raise ValueError(f"it is damaged, and its parts do not fit together ({error!r:.80})") from error


def _mesh_instances(tree: Json) -> Iterator[tuple[tuple[str, ...], Array, int]]:
    """Yield each node that has a mesh, as its name and its nearest ancestors', its matrix, and the mesh's index."""
    nodes = tree.get("nodes", [])
    seen = set[int]()
    children = {child for node in nodes for child in node.get("children", ())}
    roots = tree["scenes"][tree.get("scene", 0)].get("nodes", ()) if tree.get("scenes") else None
    roots = sorted({*range(len(nodes))} - children) if roots is None else roots
    stack: list[tuple[int, Array, tuple[str, ...]]] = [(root, np.eye(4), ()) for root in reversed(roots)]
    while stack:
        index, parent_matrix, ancestors = stack.pop()
        if index in seen or index < 0:
            raise ValueError("its nodes do not form a tree")
        seen.add(index)
        node = nodes[index]
        matrix = parent_matrix @ _node_matrix(node)
        name = str(node.get("name", ""))
        stack += [(child, matrix, (name, *ancestors[:_MAX_ANCESTORS])) for child in reversed(node.get("children", ()))]
        if "mesh" in node:
            yield (
                (name or str(tree["meshes"][node["mesh"]].get("name") or f"part-{index}"), *ancestors),
                matrix,
                node["mesh"],
            )


def _triangle_primitives(tree: Json, mesh: int) -> tuple[int, list[Json]]:
    """Return the number of triangles in a mesh, and those of its primitives that have any."""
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
    """Return the number of triangles in a primitive, which is 0 for points and lines."""
    mode = primitive.get("mode", _TRIANGLES)
    source = primitive.get("indices", primitive["attributes"].get("POSITION"))
    corners = 0 if source is None else int(tree["accessors"][source]["count"])
    if mode == _TRIANGLES:
        return max(corners // 3, 0)
    return max(corners - 2, 0) if mode in (_STRIP, _FAN) else 0


def _read_faces(file: GltfData, primitive: Json, vertex_count: int) -> Array:
    """Return the three vertex indices of each triangle of a list, a strip or a fan."""
    indices = file.read_accessor(primitive["indices"])[:, 0] if "indices" in primitive else np.arange(vertex_count)
    mode = primitive.get("mode", _TRIANGLES)
    triangle = np.arange(len(indices) - 2)
    if mode == _TRIANGLES:
        return indices[: len(indices) // 3 * 3].reshape(-1, 3)
    if mode == _FAN:
        return np.asarray(indices[np.c_[0 * triangle, triangle + 1, triangle + 2]])
    return np.asarray(indices[np.c_[triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2]])


def _read_primitive(
    file: GltfData, names: tuple[str, ...], matrix: Array, primitive: Json, decode_image: Callable[[int], Array | None]
) -> MeshPrimitive:
    attributes = primitive["attributes"]
    positions = file.read_accessor(attributes["POSITION"])
    winding = -1 if np.linalg.det(matrix[:3, :3]) < 0 else 1  # a mirroring transform turns triangles inside out
    faces = _read_faces(file, primitive, len(positions))[:, ::winding]
    corners = (positions[faces] @ matrix[:3, :3].T + matrix[:3, 3]).astype(np.float32)
    material = file.tree["materials"][primitive["material"]] if "material" in primitive else {}
    specular_glossiness = material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness")
    pbr = specular_glossiness or material.get("pbrMetallicRoughness", {})
    texture_info = pbr.get("baseColorTexture") or pbr.get("diffuseTexture") or {}
    uv = _read_uv(file, attributes, texture_info) if texture_info else None
    texels = None if uv is None else decode_image(_image_index(file.tree["textures"][texture_info["index"]]))
    has_colour = "COLOR_0" in attributes or texels is not None or (material and not texture_info)
    factor = pbr.get("baseColorFactor") or pbr.get("diffuseFactor") or (1, 1, 1)
    colours = np.broadcast_to(
        np.multiply(factor[:3], 1 if has_colour else DEFAULT_COLOUR, dtype=np.float32), corners.shape
    )
    if "COLOR_0" in attributes:
        colours = colours * file.read_accessor(attributes["COLOR_0"])[faces][..., :3]
    cutoff = {"MASK": float(material.get("alphaCutoff", 0.5)), "BLEND": 0.3}.get(material.get("alphaMode", ""), 0.0)
    two_sided = bool(material.get("doubleSided"))
    return MeshPrimitive(
        names[0],
        str(material.get("name", "")),
        corners,
        colours,
        texels,
        None if uv is None else uv[faces],
        cutoff,
        two_sided,
        names[1:],
    )


def _read_uv(file: GltfData, attributes: Json, texture_info: Json) -> Array | None:
    transform = texture_info.get("extensions", {}).get("KHR_texture_transform", {})
    index = attributes.get(f"TEXCOORD_{transform.get('texCoord', texture_info.get('texCoord', 0))}")
    if index is None:
        return None
    cos = math.cos(transform.get("rotation", 0))
    sin = math.sin(transform.get("rotation", 0))
    scaled = file.read_accessor(index) * np.array(transform.get("scale", (1, 1)), float)
    return np.asarray(scaled @ np.array([(cos, -sin), (sin, cos)]) + transform.get("offset", (0, 0)), np.float32)


def _image_index(texture: Json) -> int:
    """Return the index of a texture's image, which an extension may hold, or −1 if it has none."""
    holders = texture, *texture.get("extensions", {}).values()
    return int(next((holder["source"] for holder in holders if "source" in holder), -1))


def _decode_image(file: GltfData, warn: Warn, textures: TextureDecoder, index: int) -> Array | None:
    try:
        return textures.decode(file.read_image(index)) if index >= 0 else None
    except ValueError as error:
        warn(f"The texture {file.image_name(index)} was left out: {error}.")
        return None
