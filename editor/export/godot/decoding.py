"""Reading back a Godot resource that an export wrote."""

import io
import struct
from typing import Any

import numpy as np
import zstandard

from pyrelago.editor.export.godot.encoding import (
    TYPE_CODES,
    PackedStrings,
    PackedVectors,
    Vector2i,
    Vector3,
    resource_bytes,
)

_TYPE_NAMES = {codes[0]: kind for kind, codes in TYPE_CODES.items()}
_CONTAINER = struct.Struct("<4s4I")
_MAGIC = b"RSCC"
_HEADER = zstandard.decompress(resource_bytes({})[_CONTAINER.size : -len(_MAGIC)])[: -len(b"typesizeRSRC")]
"""The bytes that come before the dictionary in every resource that an export writes."""


def read_level_resource(data: bytes) -> dict[str, Any]:
    """Return the islands and the stamps that an export wrote to `level.res`."""
    stream = io.BytesIO(_decompress(data)[len(_HEADER) :])
    level: dict[str, Any] = _read_value(stream)
    return {"islands": level["islands"], "stamps": level["stamps"]}


def _decompress(data: bytes) -> bytes:
    magic, _, block_size, size, packed_size = _CONTAINER.unpack_from(data)
    if (magic, block_size, data[_CONTAINER.size + packed_size :]) != (_MAGIC, size + 1, _MAGIC):
        raise ValueError("not one block")
    return zstandard.decompress(data[_CONTAINER.size : -len(_MAGIC)])


def _read_number(stream: io.BytesIO, form: str = "<I") -> Any:
    return struct.unpack(form, stream.read(struct.calcsize(form)))[0]


def _read_string(stream: io.BytesIO) -> str:
    return stream.read(_read_number(stream))[:-1].decode()


def _read_value(stream: io.BytesIO) -> Any:
    match kind := _TYPE_NAMES[_read_number(stream)]:
        case "nil":
            return None
        case "bool":
            return bool(_read_number(stream))
        case "int":
            return _read_number(stream, "<q")
        case "float":
            return _read_number(stream, "<d")
        case "string":
            return _read_string(stream)
        case "strings":
            return PackedStrings(_read_string(stream) for _ in range(_read_number(stream)))
        case "vector2i":
            return Vector2i(*struct.unpack("<2i", stream.read(8)))
        case "vector3":
            return Vector3(*struct.unpack("<3f", stream.read(12)))
        case "dictionary":
            return {_read_value(stream): _read_value(stream) for _ in range(_read_number(stream))}
        case "array":
            return [_read_value(stream) for _ in range(_read_number(stream))]
        case "colours" | "vectors2" | "vectors3" | "vectors4":
            width = 4 if kind == "colours" else int(kind[-1])
            values = np.frombuffer(stream.read(4 * width * _read_number(stream)), "<f4")
            return PackedVectors(values.reshape(-1, width), are_colours=kind == "colours")
    size = _read_number(stream) * np.dtype(kind).itemsize
    return np.frombuffer(stream.read(size + -size % 4)[:size], kind)
