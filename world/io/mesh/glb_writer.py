"""Writing meshes, with their materials and images, as a binary glTF file for a game engine."""

import json
import struct
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import PureWindowsPath
from typing import Any
from urllib.parse import quote

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.io.images import ImageFile, encode_png
from pyrelago.world.io.mesh.materials import GL_NEAREST, GL_WRAPS, AlphaMode, SurfaceMaterial, Texture, Wrap
from pyrelago.world.io.mesh.method_cache import cached_method
from pyrelago.world.io.mesh.triangles import Mesh, unique_rows

StoreImage = Callable[[ImageFile], str | None]
"""Stores a PNG or JPEG image outside a GLB file, and returns its path from that file's folder, with `/` and unescaped.

It is called once for each image of the file. One for which it returns None is embedded.
"""
_COMPONENT_TYPES = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}
_ARRAY_BUFFER = 34962
_ELEMENT_ARRAY_BUFFER = 34963
_GL_LINEAR = 9729
_GL_LINEAR_MIPMAP_LINEAR = 9987
_GL_NEAREST_MIPMAP_LINEAR = 9986
_EMISSIVE_STRENGTH = "KHR_materials_emissive_strength"


def write_glb(nodes: Mapping[str, Mesh], *, normals: bool = True, store_image: StoreImage | None = None) -> bytes:
    """Return named meshes as a GLB file, with a node for each and a primitive for each of its materials.

    Triangles keep their order within a material. Images are embedded, unless `store_image` is given.
    """
    builder = _GlbBuilder(store_image)
    for name, mesh in nodes.items():
        primitives = [builder.primitive(material, own, normals) for material, own in mesh.by_material()]
        shape = {"mesh": builder.add("meshes", {"name": name, "primitives": primitives})} if primitives else {}
        builder.add("nodes", {"name": name, **shape})
    return builder.to_bytes()


def portable_image(image: ImageFile) -> ImageFile:
    """Return an image in a format that glTF allows: itself if it is PNG or JPEG, and otherwise a PNG of its texels."""
    if image.format in ("PNG", "JPEG", "MPO"):  # the last is Pillow's name for a JPEG that has a preview
        return image
    return ImageFile.shared(f"{PureWindowsPath(image.name).stem}.png", _as_png(image))


@lru_cache(maxsize=4)
def _as_png(image: ImageFile) -> bytes:
    return encode_png(image.decode())


class _GlbBuilder:
    """The JSON and the binary chunk of a GLB file. Each material, texture, sampler and image is added once."""

    def __init__(self, store_image: StoreImage | None) -> None:
        self._store_image = store_image
        self._tree: dict[str, list[Any]] = defaultdict(list)
        self._binary = bytearray()

    def add(self, collection: str, entry: object) -> int:
        """Append an entry to one of the top-level lists, and return its index."""
        self._tree[collection].append(entry)
        return len(self._tree[collection]) - 1

    def primitive(self, material: SurfaceMaterial, mesh: Mesh, normals: bool) -> dict[str, Any]:
        """Add the vertices of a mesh of one material, welded where all their attributes agree."""
        attributes = {name: values.reshape(3 * len(values), -1) for name, values in _attributes(mesh, normals).items()}
        firsts, indices = unique_rows(*attributes.values())
        return {
            "attributes": {name: self._add_accessor(values[firsts], name) for name, values in attributes.items()},
            "indices": self._add_accessor(indices.astype(np.uint16 if len(firsts) < 0xFFFF else np.uint32), "indices"),
            "material": self._material(material),
        }

    def to_bytes(self) -> bytes:
        """Return the whole file."""
        nodes = list(range(len(self._tree.get("nodes", ()))))
        tree: dict[str, Any] = {"asset": {"version": "2.0", "generator": "Pyrelago"}, **self._tree}
        tree |= {"scene": 0, "scenes": [{"nodes": nodes} if nodes else {}]}
        binary_chunk = b""
        if self._binary:
            tree["buffers"] = [{"byteLength": len(self._binary)}]
            binary_chunk = struct.pack("<I4s", len(self._binary), b"BIN") + self._binary
        text = json.dumps(tree, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + binary_chunk
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def _add_view(self, data: bytes, **fields: int) -> int:
        view = {"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data), **fields}
        self._binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view)

    def _add_accessor(self, values: Array, name: str) -> int:
        is_index = name == "indices"
        accessor = {
            "bufferView": self._add_view(values.tobytes(), target=_ELEMENT_ARRAY_BUFFER if is_index else _ARRAY_BUFFER),
            "componentType": _COMPONENT_TYPES[values.dtype.name],
            "count": len(values),
            "type": "SCALAR" if is_index else f"VEC{values.shape[1]}",
        }
        if name == "POSITION":
            accessor |= {"min": values.min(0).tolist(), "max": values.max(0).tolist()}
        if name == "COLOR_0":
            accessor["normalized"] = True
        return self.add("accessors", accessor)

    @cached_method
    def _material(self, material: SurfaceMaterial) -> int:
        strength = max(1.0, *material.emission)
        entry: dict[str, Any] = {
            "name": material.name,
            "pbrMetallicRoughness": {
                "baseColorFactor": list(map(float, material.colour)),
                "metallicFactor": float(material.metallic),
                "roughnessFactor": float(material.roughness),
                **self._slot("baseColorTexture", material.colour_texture),
                **self._slot("metallicRoughnessTexture", material.metallic_roughness_texture),
            },
            **self._slot("normalTexture", material.normal_texture, scale=float(material.normal_scale)),
            **self._slot("occlusionTexture", material.occlusion_texture),
            **self._slot("emissiveTexture", material.emission_texture),
            "emissiveFactor": [float(value / strength) for value in material.emission],
            "alphaMode": material.alpha_mode.value,
            "doubleSided": bool(material.double_sided),
        }
        if material.alpha_mode is AlphaMode.MASK:
            entry["alphaCutoff"] = float(material.alpha_cutoff)
        if strength > 1:
            entry["extensions"] = {_EMISSIVE_STRENGTH: {"emissiveStrength": float(strength)}}
            self._tree["extensionsUsed"] = [_EMISSIVE_STRENGTH]
        return self.add("materials", entry)

    def _slot(self, name: str, texture: Texture | None, **fields: float) -> dict[str, Any]:
        return {name: {"index": self._texture(texture), **fields}} if texture else {}

    @cached_method
    def _texture(self, texture: Texture) -> int:
        sampler = self._sampler(texture.wrap, texture.nearest)
        return self.add("textures", {"source": self._image(texture.image), "sampler": sampler})

    @cached_method
    def _sampler(self, wrap: tuple[Wrap, Wrap], nearest: bool) -> int:
        filters = {
            "magFilter": GL_NEAREST if nearest else _GL_LINEAR,
            "minFilter": _GL_NEAREST_MIPMAP_LINEAR if nearest else _GL_LINEAR_MIPMAP_LINEAR,
        }
        return self.add("samplers", {**filters, "wrapS": GL_WRAPS[wrap[0]], "wrapT": GL_WRAPS[wrap[1]]})

    @cached_method
    def _image(self, source: ImageFile) -> int:
        image = portable_image(source)
        entry: dict[str, Any] = {
            "name": PureWindowsPath(source.name).stem,
            "mimeType": "image/png" if image.format == "PNG" else "image/jpeg",
        }
        if self._store_image and (path := self._store_image(image)):
            entry["uri"] = quote(path)
        else:
            entry["bufferView"] = self._add_view(image.data)
        return self.add("images", entry)


def _attributes(mesh: Mesh, normals: bool) -> dict[str, Array]:
    """Return each corner's attributes by their glTF names, in the types that are stored."""
    floats = {"POSITION": mesh.corners}
    if normals:
        directions = mesh.corner_normals
        has_length = np.linalg.norm(directions, axis=2, keepdims=True) > 0.5
        floats["NORMAL"] = np.where(has_length, directions, (0.0, 1.0, 0.0))
    if mesh.uv is not None or mesh.materials[0].textures:
        floats["TEXCOORD_0"] = mesh.corner_uv
    attributes = {name: np.ascontiguousarray(values, np.float32) for name, values in floats.items()}
    if (mesh.colours < 1).any():
        stored = np.uint8 if mesh.is_plain else np.uint16  # a world keeps its built-in shapes' colours in bytes
        attributes["COLOR_0"] = np.full((len(mesh.corners), 3, 4), np.iinfo(stored).max, stored)
        attributes["COLOR_0"][..., :3] = np.round(np.iinfo(stored).max * mesh.colours.clip(0, 1))
    return attributes
