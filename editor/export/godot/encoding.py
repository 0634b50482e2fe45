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
"""Each one's code in a resource, and in a Variant, where a flag makes a number 64 bits wide."""
_RESOURCE, _VARIANT = range(2)
_ZSTANDARD = 2
_VERSION = 4, 4, 6
"""Godot's major and minor, and the format's own."""


class Vector2i(NamedTuple):
    x: int
    y: int


class Vector3(NamedTuple):
    x: float
    y: float
    z: float


class PackedVectors(NamedTuple):
    """A packed array of vectors, which lie along the last axis."""

    values: Array
    are_colours: bool = False


class PackedStrings(tuple[str, ...]):
    """A PackedStringArray."""


def resource_bytes(data: Mapping[str, object]) -> bytes:
    """`load(path).get_meta("data")` gives it back. An array of numbers becomes the flat packed array of its type."""
    head = struct.pack("<5I", 0, 0, *_VERSION) + _text("Resource") + struct.pack("<QIq11I", 0, 3, -1, *(0,) * 11)
    head += _count(1) + _text("metadata/data") + _count(0) + _count(1) + _text("local://data")
    body = _text("Resource") + _count(1) + _count(0) + _encoded(data, _RESOURCE)
    whole = head + struct.pack("<Q", len(head) + 8) + body + b"RSRC"
    packed = zstandard.compress(whole)
    block_size = len(whole) + 1
    return b"RSCC" + struct.pack("<4I", _ZSTANDARD, block_size, len(whole), len(packed)) + packed + b"RSCC"


def variant_bytes(value: object) -> bytes:
    """`bytes_to_var` gives it back. It can hold no object, and so no code."""
    return _encoded(value, _VARIANT)


def write_resource(path: Path, data: Mapping[str, object]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(resource_bytes(data))


def _count(number: int) -> bytes:
    return struct.pack("<I", number)


def _text(text: str, dialect: int = _RESOURCE) -> bytes:
    data = text.replace("\0", "\ufffd").encode(errors="replace")
    return _count(len(data)) + data + bytes(-len(data) % 4) if dialect else _count(len(data) + 1) + data + b"\0"


def _encoded(value: object, dialect: int) -> bytes:
    kind, body = _typed(value, dialect)
    return _count(TYPE_CODES[kind][dialect]) + body


def _typed(value: object, dialect: int) -> tuple[str, bytes]:
    match value:
        case None:
            return "nil", b""
        case bool():
            return "bool", _count(value)
        case int() | np.integer():
            return "int", struct.pack("<q", value)
        case float() | np.floating():
            return "float", struct.pack("<d", value)
        case str():
            return "string", _text(value, dialect)
        case Vector2i():
            return "vector2i", struct.pack("<2i", *value)
        case Vector3():
            return "vector3", struct.pack("<3f", *value)
        case PackedVectors(values, are_colours):
            width = values.shape[-1]
            return "colours" if are_colours else f"vectors{width}", _count(values.size // width) + values.astype(
                "<f4"
            ).tobytes()
        case PackedStrings():
            return "strings", _count(len(value)) + b"".join(_text(one, dialect) for one in value)
        case np.ndarray():
            return value.dtype.str, _count(value.size) + value.tobytes() + bytes(-value.nbytes % 4)
        case Mapping():
            pairs = (_encoded(key, dialect) + _encoded(item, dialect) for key, item in value.items())
            return "dictionary", _count(len(value)) + b"".join(pairs)
        case list() | tuple():
            return "array", _count(len(value)) + b"".join(_encoded(item, dialect) for item in value)
    raise TypeError(f"Godot has no type for {type(value)}")
