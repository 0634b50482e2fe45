"""Godot's binary resource format, as far as is needed for a resource that holds one dictionary.

Data is kept so, and not in loose files, because every export preset packs resources. And text in one is never parsed.
"""

import struct
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import zstandard

from pyrelago.world.arrays import Array

_NIL, _BOOL, _STRING, _VECTOR3, _DICTIONARY, _ARRAY, _STRINGS, _INT64, _DOUBLE, _VECTOR2I = (
    *(1, 2, 5, 12, 26, 30, 34, 40, 41, 45),
)
_NUMBERS = {"|u1": 31, "<i4": 32, "<f4": 33, "<i8": 48, "<f8": 49}
_VECTORS = {2: 37, 3: 35, 4: 53}
_COLOURS, _ZSTANDARD = 36, 2
_VERSION = 4, 4, 6
"""Godot's major and minor, and the format's own."""


class Vector2i(NamedTuple):
    x: int
    y: int


class Vector3(NamedTuple):
    x: float
    y: float
    z: float


class Vectors(NamedTuple):
    """A packed array of vectors, which lie along the last axis."""

    values: Array
    are_colours: bool = False


class Strings(tuple[str, ...]):
    """A PackedStringArray."""


def resource_bytes(data: Mapping[str, object]) -> bytes:
    """`load(path).get_meta("data")` gives it back. An array of numbers becomes the flat packed array of its type."""
    head = struct.pack("<5I", 0, 0, *_VERSION) + _text("Resource") + struct.pack("<QIq11I", 0, 3, -1, *(0,) * 11)
    head += _count(1) + _text("metadata/data") + _count(0) + _count(1) + _text("local://data")
    body = _text("Resource") + _count(1) + _count(0) + _encoded(data)
    whole = head + struct.pack("<Q", len(head) + 8) + body + b"RSRC"
    packed, block_size = zstandard.compress(whole), len(whole) + 1
    return b"RSCC" + struct.pack("<4I", _ZSTANDARD, block_size, len(whole), len(packed)) + packed + b"RSCC"


def write_resource(path: Path, data: Mapping[str, object]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(resource_bytes(data))


def _count(number: int) -> bytes:
    return struct.pack("<I", number)


def _text(text: str) -> bytes:
    data = text.replace("\0", "\ufffd").encode(errors="replace") + b"\0"
    return _count(len(data)) + data


def _encoded(value: object) -> bytes:
    match value:
        case None:
            return _count(_NIL)
        case bool():
            return struct.pack("<2I", _BOOL, value)
        case int() | np.integer():
            return struct.pack("<Iq", _INT64, value)
        case float() | np.floating():
            return struct.pack("<Id", _DOUBLE, value)
        case str():
            return _count(_STRING) + _text(value)
        case Vector2i():
            return struct.pack("<I2i", _VECTOR2I, *value)
        case Vector3():
            return struct.pack("<I3f", _VECTOR3, *value)
        case Vectors(values, are_colours):
            kind, width = _COLOURS if are_colours else _VECTORS[values.shape[-1]], values.shape[-1]
            return _count(kind) + _count(values.size // width) + values.astype("<f4").tobytes()
        case Strings():
            return _count(_STRINGS) + _count(len(value)) + b"".join(map(_text, value))
        case np.ndarray():
            return _count(_NUMBERS[value.dtype.str]) + _count(value.size) + value.tobytes() + bytes(-value.nbytes % 4)
        case Mapping():
            pairs = (_encoded(key) + _encoded(item) for key, item in value.items())
            return _count(_DICTIONARY) + _count(len(value)) + b"".join(pairs)
        case list() | tuple():
            return _count(_ARRAY) + _count(len(value)) + b"".join(map(_encoded, value))
    raise TypeError(f"Godot has no type for {type(value)}")
