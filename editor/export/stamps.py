"""Stamps: checksums of what an export's files are made from. Making one reads no region and no art from the disk."""

import hashlib
import secrets
from collections.abc import Container, Iterator, Mapping, Set
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import PurePath
from typing import Any

import numpy as np
from pydantic import BaseModel

from pyrelago import resources
from pyrelago.editor.export.bundled_files import files_under
from pyrelago.world.assets.files import AssetFile
from pyrelago.world.core.region import CHECKSUM_DIGITS, Region
from pyrelago.world.objects.island_objects import IslandObjects

_CODE_PACKAGES = "editor", "fire", "streaming", "world"


def stamp_of(*inputs: object) -> str:
    """Return a checksum of some values, with all their fields at any depth.

    A value of a type that this cannot see into gives a new stamp each time, so what is made from it is never skipped.
    """
    digest = hashlib.sha256()
    for part in _encoded(inputs):
        digest.update(part)
    return digest.hexdigest()[:CHECKSUM_DIGITS]


def fields_except(value: Any, left_out: Container[str]) -> dict[str, object]:
    """Return a dataclass's or a record's fields, but for some. So a field that is added later counts by default."""
    names = type(value).model_fields if isinstance(value, BaseModel) else [field.name for field in fields(value)]
    return {name: getattr(value, name) for name in names if name not in left_out}


@cache
def code_stamp() -> str:
    """Return a checksum of the program's and the add-on's code, which tells two versions of one number apart."""
    folders = [*(files(f"pyrelago.{name}") for name in _CODE_PACKAGES), resources.folder("godot") / "addons"]
    sources = (
        {name: file.read_bytes().replace(b"\r\n", b"\n") for name, file in found if name.endswith((".py", ".gd"))}
        for found in map(files_under, folders)
    )
    return stamp_of(version("pyrelago"), *sources)


def _encoded(value: object) -> Iterator[bytes]:
    match value:
        case None | str() | int() | float() | Enum() | PurePath() | np.number() | np.bool_() | np.dtype():
            yield f"{value!r},".encode()
        case Region() | AssetFile():
            yield f"<{value.checksum}>".encode()
        case bytes():
            yield f"b{len(value)}:".encode() + value
        case np.ndarray() if value.dtype.names:  # field by field, since the padding between them may hold anything
            yield from _encoded({name: value[name] for name in value.dtype.names})
        case np.ndarray() if not value.dtype.hasobject:
            yield f"{value.dtype.str}{value.shape}".encode() + value.tobytes()
        case IslandObjects():
            yield from _encoded(value.placements)
        case BaseModel():
            yield (type(value).__name__ + value.model_dump_json()).encode()
        case tuple() | list():
            yield b"["
            for item in value:
                yield from _encoded(item)
            yield b"]"
        case Mapping():
            yield b"{"
            for key in sorted(value, key=repr):
                yield f"{key!r}:".encode()
                yield from _encoded(value[key])
            yield b"}"
        case Set():
            yield from _encoded(sorted(value, key=repr))
        case _ if is_dataclass(value):
            yield type(value).__name__.encode()
            yield from _encoded(fields_except(value, ()))
        case _:
            yield secrets.token_bytes()
