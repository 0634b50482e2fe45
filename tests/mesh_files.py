"""Writers of mesh files for tests, made from the formats' own descriptions."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

_COMPONENT_TYPES = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
BOX_FACES = np.array(
    [0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3],
    np.uint16,
)
CARD = np.array([(-1, 0, 0), (1, 0, 0), (1, 2, 0), (-1, 2, 0)], np.float32)
CARD_FACES = np.array([0, 1, 2, 0, 2, 3], np.uint16)
CARD_UV = np.array([(0, 1), (1, 1), (1, 0), (0, 0)], np.float32)
QUARTERS = np.kron([[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 0, 255, 255), (255, 255, 255, 0)]], np.ones((8, 8, 1)))
"""Red and green, over blue and a hole."""
OBJ_CARD = "v -1 0 0\nv 1 0 0\nv 1 2 0\nv -1 2 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl My Leaf\nf 1/1 2/2 3/3 4/4\n"


def bounds(mesh):
    return np.array([mesh.corners.min((0, 1)), mesh.corners.max((0, 1))])


def volume(mesh):
    """Return the volume of a closed mesh, which is negative if it is inside out."""
    return np.linalg.det(mesh.corners.astype(float)).sum() / 6


def box(low, high):
    """Return the eight corners of a box, in the order that `BOX_FACES` indexes."""
    return np.where(np.indices((2, 2, 2)).reshape(3, -1).T, high, low).astype(np.float32)


def png(texels):
    """Encode texels as the bytes of a PNG file."""
    stream = io.BytesIO()
    Image.fromarray(np.asarray(texels, np.uint8)).save(stream, "PNG")
    return stream.getvalue()


class GltfBuilder:
    """Builds a glTF file piece by piece, as its JSON `tree` and one binary buffer."""

    def __init__(self):
        self.tree = {
            "asset": {"version": "2.0"},
            **{name: [] for name in ("nodes", "meshes", "accessors", "bufferViews")},
        }
        self.data = b""

    def add(self, collection, entry):
        """Append an entry to one of the top-level lists, and return its index."""
        self.tree.setdefault(collection, []).append(entry)
        return len(self.tree[collection]) - 1

    def view(self, data, **fields):
        """Add a buffer view of some bytes, and return its index."""
        index = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **fields})
        self.data += data + bytes(-len(data) % 4)
        return index

    def accessor(self, values, **fields):
        """Add an accessor of an array's rows, and return its index."""
        kind = "SCALAR" if values.ndim == 1 else f"VEC{values.shape[1]}"
        entry = {
            "bufferView": self.view(values.tobytes()),
            "componentType": _COMPONENT_TYPES[values.dtype.name],
            "type": kind,
        }
        return self.add("accessors", {**entry, "count": len(values), **fields})

    def texture(self, picture):
        """Add a texture from texels or from a file's address, and return its index."""
        image = (
            {"uri": picture}
            if isinstance(picture, str)
            else {"bufferView": self.view(png(picture)), "mimeType": "image/png"}
        )
        return self.add("textures", {"source": self.add("images", image)})

    def node(self, positions, faces=BOX_FACES, material=None, attributes=(), mode=4, **node):
        """Add a node with a mesh of one primitive, and return the builder."""
        primitive = {"attributes": {"POSITION": self.accessor(positions), **dict(attributes)}, "mode": mode}
        primitive |= {} if faces is None else {"indices": self.accessor(faces)}
        primitive |= {} if material is None else {"material": self.add("materials", material)}
        self.add("nodes", {"mesh": self.add("meshes", {"primitives": [primitive]}), **node})
        return self

    def card(self, picture, info=(), **material):
        """Add a node with an upright, textured square, and return the builder."""
        paint = {"baseColorTexture": {"index": self.texture(picture), **dict(info)}}
        return self.node(
            CARD, CARD_FACES, {"pbrMetallicRoughness": paint, **material}, {"TEXCOORD_0": self.accessor(CARD_UV)}
        )

    def write(self, path, uri=None):
        """Write a .glb or a .gltf, and return its path.

        A .gltf embeds its data, unless it is given a `uri` for that.
        """
        path.write_bytes(self.to_bytes(path.suffix, uri))
        return path

    def to_bytes(self, suffix=".glb", uri=None):
        """Return the bytes of a .glb or a .gltf."""
        buffer = {"byteLength": len(self.data)}
        if suffix == ".gltf":
            buffer["uri"] = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        text = json.dumps({**self.tree, "buffers": [buffer]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN\0") + self.data
        )
        return text if suffix == ".gltf" else struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def coloured_material(*colour, **fields):
    """Return a glTF material of one colour."""
    return {"pbrMetallicRoughness": {"baseColorFactor": [*colour, 1]}, **fields}


def write_spike(path):
    """Write a spike of 200 units along z, under a node that is turned −90° about x and scaled by 0.01."""
    file = GltfBuilder().node(box((-10, -10, 0), (10, 10, 200)), material=coloured_material(0.1, 0.5, 0.1))
    file.add("nodes", {"children": [0], "rotation": [-(0.5**0.5), 0, 0, 0.5**0.5], "scale": [0.01] * 3})
    return file.write(path)


def write_shed(path):
    """Write a blue roof on two red walls, far from the origin."""
    file = GltfBuilder().node(
        box((-3.5, 3, -2.5), (3.5, 3.4, 2.5)), material=coloured_material(0, 0, 1), name="Roof", translation=[50, 7, 0]
    )
    for name, x in (("Wall West", -3), ("Wall East", 2.7)):
        file.node(
            box((x, 0, -2), (x + 0.3, 3, 2)), material=coloured_material(1, 0, 0), name=name, translation=[50, 7, 0]
        )
    return file.write(path)
