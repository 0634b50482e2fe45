"""Parsing a glTF or GLB file into pygltflib's records."""

import json
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pygltflib
from pydantic import ConfigDict, TypeAdapter, ValidationError

from pyrelago.world.core.limits import MAX_GLTF_VALUES

_UNREAD = "extras", "animations", "cameras", "targets"
_records = TypeAdapter(
    list[pygltflib.GLTF2],
    config=ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False, coerce_numbers_to_str=True),
)


def parse_gltf(data: bytes) -> tuple[pygltflib.GLTF2, bytes]:
    """Return a file's document and its binary chunk, which is empty in a .gltf, or raise `ValueError`."""
    if not data.startswith(b"glTF"):
        return _CheckedGltf.from_json(data), b""
    if len(data) < 20 or not 20 <= struct.unpack_from("<I", data, 8)[0] <= len(data):
        raise ValueError("it is cut short")
    if data[4:8] != b"\2\0\0\0":
        raise ValueError("only glTF 2 is read")
    with explain_damage():
        document = _CheckedGltf.load_from_bytes(data)
        return document, document.binary_blob() or b""


@contextmanager
def explain_damage() -> Iterator[None]:
    """Report an index that leads nowhere, or a value of the wrong kind in an extension, as a `ValueError`."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, OverflowError, UnicodeError, struct.error) as error:
        raise ValueError(f"it is damaged, and its parts do not fit together ({error!r:.80})") from error


def extension(record: pygltflib.Property, name: str) -> dict[str, Any]:
    """Return the JSON of one of a record's extensions, which is empty if it has none of that name."""
    return {**((record.extensions or {}).get(name) or {})}


class _CheckedGltf(pygltflib.GLTF2):  # type: ignore[misc]
    """pygltflib's loader, with the records filled in by pydantic, which checks their types and is far quicker."""

    @classmethod
    def from_json(cls, text: str | bytes, **options: object) -> pygltflib.GLTF2:
        """Return the document in some JSON."""
        encoded = text.encode() if isinstance(text, str) else text
        if sum(map(encoded.count, b",[{")) > MAX_GLTF_VALUES:
            raise ValueError(f"its JSON has more than the limit of {MAX_GLTF_VALUES:,} values")
        try:
            tree = json.loads(text, object_hook=_without_unread)
            version = str(tree["asset"]["version"])
        except (ValueError, RecursionError, LookupError, TypeError) as error:
            raise ValueError("it is cut short, or is not glTF") from error
        if not version.startswith("2"):
            raise ValueError("only glTF 2 is read")
        with explain_damage():
            for mesh in tree.get("meshes", ()):
                for primitive in mesh["primitives"]:
                    primitive["attributes"] = pygltflib.Attributes(**primitive["attributes"])
        try:
            return _records.validate_python([tree])[0]
        except ValidationError as error:
            first = error.errors()[0]
            raise ValueError(f"it is damaged at {'/'.join(map(str, first['loc'][1:]))} ({first['msg']})") from error


def _without_unread(entry: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if key not in _UNREAD and value is not None}
