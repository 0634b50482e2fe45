"""Reading back a Godot resource that an export wrote."""

import io
import struct
from typing import Any

import numpy as np
import zstandard

from pyrelago.editor.export.godot.encoding import TYPE_CODES, Vector3, resource_bytes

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
            return stream.read(_read_number(stream))[:-1].decode()
        case "vector3":
            return Vector3(*struct.unpack("<3f", stream.read(12)))
        case "dictionary":
            return {_read_value(stream): _read_value(stream) for _ in range(_read_number(stream))}
        case "array":
            return [_read_value(stream) for _ in range(_read_number(stream))]
        case "colours":
            return np.frombuffer(stream.read(16 * _read_number(stream)), "<f4").reshape(-1, 4)
    size = _read_number(stream) * np.dtype(kind).itemsize
    return np.frombuffer(stream.read(size + -size % 4)[:size], kind)
