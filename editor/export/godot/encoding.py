"""Godot's two binary encodings: of a resource that holds one dictionary, and of a Variant.

Data is kept in resources, and not in loose files, because every export preset packs those. And text in one is never
parsed.
"""

import struct
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import zstandard

from pyrelago.world.core.arrays import Array

TYPE_CODES = {
    "nil": (1, 0),
    "bool": (2, 1),
    "int": (40, 2 | 1 << 16),
    "float": (41, 3 | 1 << 16),
    "string": (5, 4),
    "vector2i": (45, 6),
    "vector3": (12, 9),
    "dictionary": (26, 27),
    "array": (30, 28),
    "strings": (34, 34),
    "colours": (36, 37),
    **{"|u1": (31, 29), "<i4": (32, 30), "<i8": (48, 31), "<f4": (33, 32), "<f8": (49, 33)},
    **{"vectors2": (37, 35), "vectors3": (35, 36), "vectors4": (53, 38)},
}
"""Each type's code in a resource, and its code in a Variant, where a flag makes a number 64 bits wide."""
_RESOURCE = 0
_VARIANT = 1
_ZSTANDARD = 2
_VERSION = 4, 4, 6
"""Godot's major and minor version, and the resource format's."""


class Vector2i(NamedTuple):
    """A pair of integers that is encoded as Godot's Vector2i."""

    x: int
    y: int


class Vector3(NamedTuple):
    """Three floats that are encoded as Godot's Vector3."""

    x: float
    y: float
    z: float


class PackedVectors(NamedTuple):
    """An array that is encoded as one of Godot's packed vector or colour arrays. Its last axis is the components."""

    values: Array
    are_colours: bool = False


class PackedStrings(tuple[str, ...]):
    """Strings that are encoded as Godot's PackedStringArray."""


def resource_bytes(data: Mapping[str, object]) -> bytes:
    """Encode a dictionary as a compressed Godot resource, which `load(path).get_meta("data")` reads.

    An array of numbers becomes the flat packed array of its type.
    """
    header = (
        struct.pack("<5I", 0, 0, *_VERSION) + _encode_string("Resource") + struct.pack("<QIq11I", 0, 3, -1, *(0,) * 11)
    )
    header += _uint32(1) + _encode_string("metadata/data") + _uint32(0) + _uint32(1) + _encode_string("local://data")
    body = _encode_string("Resource") + _uint32(1) + _uint32(0) + _encode_value(data, _RESOURCE)
    uncompressed = header + struct.pack("<Q", len(header) + 8) + body + b"RSRC"
    compressed = zstandard.compress(uncompressed)
    block_size = len(uncompressed) + 1
    return (
        b"RSCC" + struct.pack("<4I", _ZSTANDARD, block_size, len(uncompressed), len(compressed)) + compressed + b"RSCC"
    )


def variant_bytes(value: object) -> bytes:
    """Encode a value for Godot's `bytes_to_var`. The encoding can hold no object, and so no code."""
    return _encode_value(value, _VARIANT)


def write_resource(path: Path, data: Mapping[str, object]) -> None:
    """Write a dictionary to a Godot resource file, making its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(resource_bytes(data))


def _uint32(number: int) -> bytes:
    return struct.pack("<I", number)


def _encode_string(text: str, encoding: int = _RESOURCE) -> bytes:
    data = text.replace("\0", "\ufffd").encode(errors="replace")
    if encoding == _VARIANT:
        return _uint32(len(data)) + data + bytes(-len(data) % 4)
    return _uint32(len(data) + 1) + data + b"\0"


def _encode_value(value: object, encoding: int) -> bytes:
    kind, body = _type_and_payload(value, encoding)
    return _uint32(TYPE_CODES[kind][encoding]) + body


def _type_and_payload(value: object, encoding: int) -> tuple[str, bytes]:
    match value:
        case None:
            return "nil", b""
        case bool():
            return "bool", _uint32(value)
        case int() | np.integer():
            return "int", struct.pack("<q", value)
        case float() | np.floating():
            return "float", struct.pack("<d", value)
        case str():
            return "string", _encode_string(value, encoding)
        case Vector2i():
            return "vector2i", struct.pack("<2i", *value)
        case Vector3():
            return "vector3", struct.pack("<3f", *value)
        case PackedVectors(values, are_colours):
            width = values.shape[-1]
            kind = "colours" if are_colours else f"vectors{width}"
            return kind, _uint32(values.size // width) + values.astype("<f4").tobytes()
        case PackedStrings():
            return "strings", _uint32(len(value)) + b"".join(_encode_string(text, encoding) for text in value)
        case np.ndarray():
            return value.dtype.str, _uint32(value.size) + value.tobytes() + bytes(-value.nbytes % 4)
        case Mapping():
            pairs = (_encode_value(key, encoding) + _encode_value(item, encoding) for key, item in value.items())
            return "dictionary", _uint32(len(value)) + b"".join(pairs)
        case list() | tuple():
            return "array", _uint32(len(value)) + b"".join(_encode_value(item, encoding) for item in value)
    raise TypeError(f"Godot has no type for {type(value)}")
