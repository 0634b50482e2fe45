"""Reading the scene of a glTF or GLB file, with its nodes' transforms applied."""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.models.gltf_data import GltfData
from pyrelago.world.models.neighbours import Neighbours
from pyrelago.world.models.sheet import UNPAINTED, Sheet, check_triangles, texture_of

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
Json = dict[str, Any]


def read_gltf(data: bytes, neighbours: Neighbours, warn: Callable[[str], None]) -> list[Sheet]:
    """Raises `ValueError`, with the cause. Triangles are counted from the header, before any is built."""
    try:
        file = GltfData(data, neighbours)
        drawn, total = [], 0
        for name, matrix, mesh in _placed_meshes(file.tree):
            for primitive in mesh["primitives"]:
                if count := _count(file.tree, primitive):
                    check_triangles(total := total + count)
                    drawn.append((name, matrix, primitive))
        texture = cache(partial(_texture, file, warn))
        with np.errstate(all="ignore"):
            return [_sheet(file, *one, texture) for one in drawn]
    except (LookupError, TypeError, AttributeError, OverflowError) as error:
        raise ValueError(f"it is damaged, and its parts do not fit together ({error!r:.80})") from error


def _placed_meshes(tree: Json) -> Iterator[tuple[str, Array, Json]]:
    nodes, seen = tree.get("nodes", []), set[int]()
    children = {child for node in nodes for child in node.get("children", ())}
    roots = tree["scenes"][tree.get("scene", 0)].get("nodes", ()) if tree.get("scenes") else None
    waiting = [(at, np.eye(4)) for at in (sorted({*range(len(nodes))} - children) if roots is None else roots)][::-1]
    while waiting:
        index, above = waiting.pop()
        if index in seen or index < 0:
            raise ValueError("its nodes do not form a tree")
        seen.add(index)
        node = nodes[index]
        matrix = above @ _matrix(node)
        waiting += [(child, matrix) for child in reversed(node.get("children", ()))]
        if "mesh" in node:
            mesh = tree["meshes"][node["mesh"]]
            yield str(node.get("name") or mesh.get("name") or f"part-{index}"), matrix, mesh


def _matrix(node: Json) -> Array:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    x, y, z, w = node.get("rotation", (0, 0, 0, 1))
    cross, matrix = np.array([(0, -z, y), (z, 0, -x), (-y, x, 0)], float), np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * np.array(node.get("scale", (1, 1, 1)), float)
    matrix[:3, 3] = node.get("translation", (0, 0, 0))
    return matrix


def _count(tree: Json, primitive: Json) -> int:
    """Points and lines have none."""
    mode, source = primitive.get("mode", _TRIANGLES), primitive.get("indices", primitive["attributes"].get("POSITION"))
    corners = 0 if source is None else int(tree["accessors"][source]["count"])
    return max(corners // 3 if mode == _TRIANGLES else corners - 2 if mode in (_STRIP, _FAN) else 0, 0)


def _faces(file: GltfData, primitive: Json, vertices: int) -> Array:
    indices = file.numbers(primitive["indices"])[:, 0] if "indices" in primitive else np.arange(vertices)
    mode, at = primitive.get("mode", _TRIANGLES), np.arange(len(indices) - 2)
    if mode == _TRIANGLES:
        return indices[: len(indices) // 3 * 3].reshape(-1, 3)
    return np.asarray(
        indices[np.c_[0 * at, at + 1, at + 2] if mode == _FAN else np.c_[at, at + 1 + at % 2, at + 2 - at % 2]]
    )


def _sheet(file: GltfData, name: str, matrix: Array, primitive: Json, texture: Callable[[int], Array | None]) -> Sheet:
    attributes, places = primitive["attributes"], file.numbers(primitive["attributes"]["POSITION"])
    faces = _faces(file, primitive, len(places))[:, :: -1 if np.linalg.det(matrix[:3, :3]) < 0 else 1]
    corners = (places[faces] @ matrix[:3, :3].T + matrix[:3, 3]).astype(np.float32)
    material = file.tree["materials"][primitive["material"]] if "material" in primitive else {}
    paint = material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness") or material.get(
        "pbrMetallicRoughness", {}
    )
    info = paint.get("baseColorTexture") or paint.get("diffuseTexture") or {}
    uv = _uv(file, attributes, info) if info else None
    texels = None if uv is None else texture(info["index"])
    painted = "COLOR_0" in attributes or texels is not None or (material and not info)
    factor = paint.get("baseColorFactor") or paint.get("diffuseFactor") or (1, 1, 1)
    colours = np.broadcast_to(np.multiply(factor[:3], 1 if painted else UNPAINTED, dtype=np.float32), corners.shape)
    if "COLOR_0" in attributes:
        colours = colours * file.numbers(attributes["COLOR_0"])[faces][..., :3]
    cutoff = {"MASK": float(material.get("alphaCutoff", 0.5)), "BLEND": 0.3}.get(material.get("alphaMode", ""), 0.0)
    sides = bool(material.get("doubleSided"))
    return Sheet(
        name, str(material.get("name", "")), corners, colours, texels, None if uv is None else uv[faces], cutoff, sides
    )


def _uv(file: GltfData, attributes: Json, info: Json) -> Array | None:
    change = info.get("extensions", {}).get("KHR_texture_transform", {})
    index = attributes.get(f"TEXCOORD_{change.get('texCoord', info.get('texCoord', 0))}")
    if index is None:
        return None
    cos, sin = math.cos(change.get("rotation", 0)), math.sin(change.get("rotation", 0))
    scaled = file.numbers(index) * np.array(change.get("scale", (1, 1)), float)
    return np.asarray(scaled @ np.array([(cos, -sin), (sin, cos)]) + change.get("offset", (0, 0)), np.float32)


def _texture(file: GltfData, warn: Callable[[str], None], index: int) -> Array | None:
    texture = file.tree["textures"][index]
    sources = [one["source"] for one in (texture, *texture.get("extensions", {}).values()) if "source" in one]
    try:
        return texture_of(file.image(sources[0]))
    except ValueError as error:
        warn(f"The texture {file.image_name(sources[0])} was left out: {error}.")
        return None
