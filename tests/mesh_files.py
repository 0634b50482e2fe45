"""Mesh files, written from the formats' own descriptions."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

_KINDS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
BOX_FACES = np.array(
    [0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3],
    np.uint16,
)
CARD = np.array([(-1, 0, 0), (1, 0, 0), (1, 2, 0), (-1, 2, 0)], np.float32)
CARD_FACES = np.array([0, 1, 2, 0, 2, 3], np.uint16)
CARD_UV = np.array([(0, 1), (1, 1), (1, 0), (0, 0)], np.float32)


def box(low, high):
    return np.where(np.indices((2, 2, 2)).reshape(3, -1).T, high, low).astype(np.float32)


def png(texels):
    Image.fromarray(np.asarray(texels, np.uint8)).save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


class GltfBuilder:
    def __init__(self):
        self.tree = {
            "asset": {"version": "2.0"},
            **{name: [] for name in ("nodes", "meshes", "accessors", "bufferViews")},
        }
        self.data = b""

    def add(self, listed, entry):
        self.tree.setdefault(listed, []).append(entry)
        return len(self.tree[listed]) - 1

    def view(self, data, **more):
        index = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **more})
        self.data += data + bytes(-len(data) % 4)
        return index

    def accessor(self, values, **more):
        kind = "SCALAR" if values.ndim == 1 else f"VEC{values.shape[1]}"
        entry = {"bufferView": self.view(values.tobytes()), "componentType": _KINDS[values.dtype.name], "type": kind}
        return self.add("accessors", {**entry, "count": len(values), **more})

    def texture(self, picture):
        """From texels, or from a file's address."""
        image = (
            {"uri": picture}
            if isinstance(picture, str)
            else {"bufferView": self.view(png(picture)), "mimeType": "image/png"}
        )
        return self.add("textures", {"source": self.add("images", image)})

    def node(self, places, faces=BOX_FACES, material=None, attributes=(), mode=4, **node):
        primitive = {"attributes": {"POSITION": self.accessor(places), **dict(attributes)}, "mode": mode}
        primitive |= {} if faces is None else {"indices": self.accessor(faces)}
        primitive |= {} if material is None else {"material": self.add("materials", material)}
        self.add("nodes", {"mesh": self.add("meshes", {"primitives": [primitive]}), **node})
        return self

    def card(self, picture, info=(), **material):
        paint = {"baseColorTexture": {"index": self.texture(picture), **dict(info)}}
        return self.node(
            CARD, CARD_FACES, {"pbrMetallicRoughness": paint, **material}, {"TEXCOORD_0": self.accessor(CARD_UV)}
        )

    def write(self, path, uri=None):
        """As the name's ending says. A .gltf has its data within it, unless it is given an address for that."""
        buffer = {"byteLength": len(self.data)}
        if path.suffix == ".gltf":
            buffer["uri"] = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        text = json.dumps({**self.tree, "buffers": [buffer]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN\0") + self.data
        )
        path.write_bytes(
            text if path.suffix == ".gltf" else struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
        )
        return path


def coloured_material(*colour, **more):
    return {"pbrMetallicRoughness": {"baseColorFactor": [*colour, 1]}, **more}


def write_spike(path):
    """200 units along z, under a node that is turned −90° about x and scaled by 0.01."""
    file = GltfBuilder().node(box((-10, -10, 0), (10, 10, 200)), material=coloured_material(0.1, 0.5, 0.1))
    file.add("nodes", {"children": [0], "rotation": [-(0.5**0.5), 0, 0, 0.5**0.5], "scale": [0.01] * 3})
    return file.write(path)


def write_shed(path):
    """A blue roof on two red walls, far from the origin."""
    file = GltfBuilder().node(
        box((-3.5, 3, -2.5), (3.5, 3.4, 2.5)), material=coloured_material(0, 0, 1), name="Roof", translation=[50, 7, 0]
    )
    for name, x in (("Wall West", -3), ("Wall East", 2.7)):
        file.node(
            box((x, 0, -2), (x + 0.3, 3, 2)), material=coloured_material(1, 0, 0), name=name, translation=[50, 7, 0]
        )
    return file.write(path)
