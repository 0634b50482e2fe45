"""A writer of ASCII and binary FBX files for tests, made from the format's own description."""

import base64
import struct
import zlib

import numpy as np

from tests.mesh_files import CARD, CARD_UV


class FbxBuilder:
    """Builds an FBX 7.4 file. A record is its name, its values and its children."""

    def __init__(self, centimetres=100.0, z_up=False):
        up, front, front_sign = (2, 1, -1) if z_up else (1, 2, 1)
        axes = {"UpAxis": up, "UpAxisSign": 1, "FrontAxis": front, "FrontAxisSign": front_sign}
        self.settings = _properties(**axes, CoordAxis=0, CoordAxisSign=1, UnitScaleFactor=centimetres)
        self.objects = []
        self.connections = []

    def add(self, kind, name, subtype, *children, parent=None, slot=None):
        """Add an object, connected to another or to one of its properties, and return its id."""
        id = 1000 + len(self.objects)
        self.objects.append((kind, (id, (name, kind), subtype), children))
        if parent is not None:
            self.connections.append(("C", ("OP", id, parent, slot) if slot else ("OO", id, parent), ()))
        return id

    def node(self, name, parent=0, subtype="Null", **properties):
        return self.add("Model", name, subtype, _properties(**properties), parent=parent)

    def mesh(self, name, positions=CARD, polygons=((0, 1, 2, 3),), layers=None, parent=0, **properties):
        """Add a node with a mesh, which is by default the upright square with its UVs, and return its id."""
        layers = [uv_layer(CARD_UV * (1, -1) + (0, 1))] if layers is None and positions is CARD else layers or []
        node = self.node(name, parent, "Mesh", **properties)
        indices = np.array([index for polygon in polygons for index in (*polygon[:-1], ~polygon[-1])], np.int32)
        arrays = _leaf("Vertices", np.asarray(positions, float)), _leaf("PolygonVertexIndex", indices)
        self.add("Geometry", name, "Mesh", *arrays, *layers, parent=node)
        return node

    def material(self, node, name="paint", shading="phong", **properties):
        return self.add("Material", name, "", _leaf("ShadingModel", shading), _properties(**properties), parent=node)

    def texture(self, material, slot, file_name, content=None, **properties):
        names = _leaf("RelativeFilename", file_name)
        texture = self.add("Texture", slot, "", names, _properties(**properties), parent=material, slot=slot)
        if content:
            self.add("Video", slot, "Clip", names, _leaf("Content", content), parent=texture)

    def to_bytes(self, binary=True):
        records = [
            ("FBXHeaderExtension", (), [_leaf("FBXVersion", 7400)]),
            ("GlobalSettings", (), [self.settings]),
            ("Objects", (), self.objects),
            ("Connections", (), self.connections),
        ]
        if not binary:
            return ("; FBX 7.4.0 project file\n" + "".join(map(_ascii_record, records))).encode()
        return _with_records(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400), 0, records)


def uv_layer(uv, name="map1", number=0):
    return _layer("UV", number, "ByPolygonVertex", _leaf("Name", name), _leaf("UV", np.asarray(uv, float)))


def colour_layer(colours):
    return _layer("Color", 0, "ByPolygonVertex", _leaf("Colors", np.asarray(colours, float)))


def material_layer(slots):
    return _layer("Material", 0, "ByPolygon", _leaf("Materials", np.array(slots, np.int32)))


def _layer(kind, number, mapping, *children):
    how = _leaf("MappingInformationType", mapping), _leaf("ReferenceInformationType", "Direct")
    return f"LayerElement{kind}", (number,), (*how, *children)


def _leaf(name, *values):
    return name, values, ()


def _properties(**properties):
    """A `_` in a name stands for a space."""
    entries = []
    for name, value in properties.items():
        values = tuple(map(float, value)) if isinstance(value, tuple) else (value,)
        kind = "Vector3D" if len(values) == 3 else {str: "KString", int: "int", float: "double"}[type(value)]
        entries.append(_leaf("P", name if "|" in name else name.replace("_", " "), kind, "", "", *values))
    return "Properties70", (), entries


def _ascii_record(record):
    name, values, children = record
    body = " {\n" + "".join(map(_ascii_record, children)) + "}" if children or not values else ""
    return f"{name}: {', '.join(map(_ascii_value, values))}{body}\n"


def _ascii_value(value):
    if isinstance(value, np.ndarray):
        return f"*{value.size} {{\na: {','.join(map(str, value.ravel().tolist()))}\n}}"
    if isinstance(value, bytes):
        return f', "{base64.b64encode(value).decode()}"'
    if isinstance(value, tuple):
        return f'"{value[1]}::{value[0]}"'
    return f'"{value}"' if isinstance(value, str) else str(value)


def _with_records(data, offset, records):
    """Append records to bytes that are at an offset in the file, and then the empty record that ends them."""
    for name, values, children in records:
        packed = b"".join(map(_binary_value, values))
        start = offset + len(data) + 13
        body = name.encode() + packed
        body = _with_records(body, start, children) if children else body
        data += struct.pack("<3IB", start + len(body), len(values), len(packed), len(name)) + body
    return data + bytes(13)


def _binary_value(value):
    if isinstance(value, np.ndarray):
        packed = zlib.compress(value.tobytes(), 1)
        return (b"d" if value.dtype.kind == "f" else b"i") + struct.pack("<3I", value.size, 1, len(packed)) + packed
    if isinstance(value, int | float):
        return b"L" + struct.pack("<q", value) if isinstance(value, int) else b"D" + struct.pack("<d", value)
    data = value if isinstance(value, bytes) else ("\0\1".join(value) if isinstance(value, tuple) else value).encode()
    return (b"R" if isinstance(value, bytes) else b"S") + struct.pack("<I", len(data)) + data
