"""Copying a scene, with the resources that it uses and none of its code, into an empty Godot project.

Godot runs a project's autoloads and extensions and a scene's scripts, and writes to the project. A copy is safe.
"""

import re
import struct
from collections.abc import Callable
from itertools import accumulate, pairwise
from pathlib import Path, PureWindowsPath

import zstandard

from pyrelago.world.core.errors import InputError, check_file, explain_os_errors
from pyrelago.world.core.limits import MAX_KIT_BYTES, MAX_MESH_BYTES
from pyrelago.world.io.godot.project_imports import IMPORTED_FILE, awaits_import

NOT_IMPORTED = "uses files that Godot has not imported. Open its project in Godot once."
TEXT_SUFFIXES = ".tscn", ".tres", ".escn"
_CODE_SUFFIXES = ".gd", ".gdc", ".cs", ".gdextension"
_DATA_SUFFIXES = ".ctex", ".ctexarray", ".ccube", ".ccubearray", ".ctex3d", ".dds", ".ktx"
_BINARY_REFERENCE = re.compile(rb"res://([^\0\n\"]+)\0")
_TEXT_REFERENCE = re.compile(rb'^\[ext_resource [^\n]*?\bpath="res://([^"\n]+)"', re.MULTILINE)
_COMPRESSED = struct.Struct("<4s3I")
"""The magic, the method, the size of a block and the size of the whole. Each block's packed size follows."""
_ZSTANDARD = 2


class NotImportedError(InputError):
    """A scene has images or models that Godot has not imported as they are now."""


def copy_scene(project: Path, scene: str, copy: Path, poll: Callable[[], object]) -> list[str]:
    """Copy a scene, given its path within a project, and return the paths of the resources that it lacks."""
    waiting = [scene]
    seen = {scene}
    missing = []
    total_bytes = 0
    while waiting:
        poll()
        name = waiting.pop()
        if not is_followed(name):
            continue
        with explain_os_errors("read", project / name):
            name = f"{name}.import" if (project / f"{name}.import").is_file() else name
            if not (project / name).is_file():
                missing.append(name)
                continue
            check_file(project / name, MAX_MESH_BYTES)
            if name.endswith(".import") and awaits_import(project, project / name):
                raise NotImportedError(f"{project / scene} {NOT_IMPORTED}")
            data, references = read_resource(project / name)
        total_bytes += len(data)
        if total_bytes > MAX_KIT_BYTES:
            raise InputError(f"{project / scene} uses more than {MAX_KIT_BYTES // 2**30} GB of files. Split it.")
        if data:
            with explain_os_errors("write", copy / name):
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                (copy / name).write_bytes(data)
        new = {reference.decode(errors="replace") for reference in references} - seen
        seen |= new
        waiting += sorted(new)
    return missing


def is_followed(name: str) -> bool:
    """Return whether a path that a scene refers to is inside its project, and is not code."""
    path = PureWindowsPath(name)
    return not (path.anchor or ".." in path.parts or path.suffix.lower() in _CODE_SUFFIXES)


def read_resource(file: Path) -> tuple[bytes, list[bytes]]:
    """Return a file's bytes without code, or none if no mesh can need them, and the paths that it refers to."""
    data = file.read_bytes()
    if file.suffix == ".import":
        return data, IMPORTED_FILE.findall(data)
    if data.startswith(b"RSCC"):
        content = _disarmed(_decompressed(file, data))
        return _compressed(content), _BINARY_REFERENCE.findall(content)
    if data.startswith(b"RSRC"):
        return _disarmed(data), _BINARY_REFERENCE.findall(data)
    if file.suffix.lower() in TEXT_SUFFIXES:
        return _disarmed(data), _TEXT_REFERENCE.findall(data)
    return data if file.suffix.lower() in _DATA_SUFFIXES else b"", []


def _disarmed(resource: bytes) -> bytes:
    """Turn built-in scripts into bare resources. The two names are as long, so a binary file's offsets hold."""
    return resource.replace(b"GDScript", b"Resource")


def _decompressed(file: Path, data: bytes) -> bytes:
    try:
        _, method, block_bytes, size = _COMPRESSED.unpack_from(data)
        if method != _ZSTANDARD or size > MAX_MESH_BYTES:
            raise ValueError("it is too large, or not packed with Zstandard")
        sizes = struct.unpack_from(f"<{size // block_bytes + 1}I", data, _COMPRESSED.size)
        edges = accumulate(sizes, initial=_COMPRESSED.size + 4 * len(sizes))
        reader = zstandard.ZstdDecompressor()
        blocks = (reader.stream_reader(data[start:end]).read(min(block_bytes, size)) for start, end in pairwise(edges))
        return b"".join(blocks)
    except (struct.error, ValueError, ZeroDivisionError, zstandard.ZstdError) as error:
        raise InputError(f"{file} cannot be read: {error}. Save it again in Godot.") from error


def _compressed(content: bytes) -> bytes:
    block = zstandard.compress(content, 1)
    header = _COMPRESSED.pack(b"RSCC", _ZSTANDARD, len(content) + 1, len(content))
    return header + struct.pack("<I", len(block)) + block + b"RSCC"
