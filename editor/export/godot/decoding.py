"""Reading back a resource that an export wrote."""

import io
import struct
from typing import Any

import numpy as np
import zstandard

from pyrelago.editor.export.godot.encoding import TYPE_CODES, Vector3, resource_bytes

_KINDS = {codes[0]: kind for kind, codes in TYPE_CODES.items()}
_CONTAINER = struct.Struct("<4s4I")
_END = b"RSCC"
_HEAD = zstandard.decompress(resource_bytes({})[_CONTAINER.size : -len(_END)])[: -len(b"typesizeRSRC")]
"""All that comes before the dictionary. It has no UID, as a resource that Godot saves has."""


def is_exported_resource(data: bytes) -> bool:
    """Whether it has the form that only an export gives: Godot's own have small blocks and another header."""
    try:
        return _unpacked(data).startswith(_HEAD)
    except (ValueError, struct.error, zstandard.ZstdError):
        return False


def read_level_resource(data: bytes) -> dict[str, Any]:
    """The islands and stamps of `level.res`, as they were given to `resource_bytes`."""
    stream = io.BytesIO(_unpacked(data)[len(_HEAD) :])
    level: dict[str, Any] = _value(stream)
    return {"islands": level["islands"], "stamps": level["stamps"]}


def _unpacked(data: bytes) -> bytes:
    magic, _, block_size, size, packed_size = _CONTAINER.unpack_from(data)
    if (magic, block_size, data[_CONTAINER.size + packed_size :]) != (_END, size + 1, _END):
        raise ValueError("not one block")
    return zstandard.decompress(data[_CONTAINER.size : -len(_END)])


def _number(stream: io.BytesIO, form: str = "<I") -> Any:
    return struct.unpack(form, stream.read(struct.calcsize(form)))[0]


def _value(stream: io.BytesIO) -> Any:
    match kind := _KINDS[_number(stream)]:
        case "nil":
            return None
        case "bool":
            return bool(_number(stream))
        case "int":
            return _number(stream, "<q")
        case "float":
            return _number(stream, "<d")
        case "string":
            return stream.read(_number(stream))[:-1].decode()
        case "vector3":
            return Vector3(*struct.unpack("<3f", stream.read(12)))
        case "dictionary":
            return {_value(stream): _value(stream) for _ in range(_number(stream))}
        case "array":
            return [_value(stream) for _ in range(_number(stream))]
        case "colours":
            return np.frombuffer(stream.read(16 * _number(stream)), "<f4").reshape(-1, 4)
    size = _number(stream) * np.dtype(kind).itemsize
    return np.frombuffer(stream.read(size + -size % 4)[:size], kind)
