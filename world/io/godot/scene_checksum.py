"""A checksum of a scene and all that it uses, which is the same in every clone of its project.

It leaves out what cannot change the meshes: file times, line endings, Godot's ids, its `.godot` folder, and code.
"""

import posixpath
import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from pyrelago.world.core.errors import check_file, explain_os_errors
from pyrelago.world.core.limits import MAX_KIT_BYTES
from pyrelago.world.core.region import checksum_of
from pyrelago.world.io.godot.scene_copy import TEXT_SUFFIXES, is_followed, read_resource
from pyrelago.world.io.godot.variables import exported_variables

_BOOKKEEPING = re.compile(
    rb' (?:uid="[^"]*"|(?:load_steps|format|unique_id)=\d+|\w+_u?id_path=PackedInt32Array\([^)]*\))'
    rb'|^metadata/_(?:edit_\w+|custom_type_script) = [^\n]*|"uid://\w+"',
    re.MULTILINE,
)
_LOCAL_ID = re.compile(rb'(?:\[(ext|sub)_resource [^\n]*?\bid=|(Ext|Sub)Resource\( *)("[^"\n]*"|\d+)')
_PROJECT_PATH = re.compile(rb'"res://([^"\n]+)"')
_NEIGHBOUR = re.compile(rb'"uri" *: *"(?!data:)([^"]+)"|^(?:mtllib|map_\w+) +([^\n]+)', re.MULTILINE)


def scene_checksum(project: Path, scene: str, poll: Callable[[], object]) -> str:
    """Return the checksum of a scene, given its path within a project, with its script's exported variables."""
    waiting = [scene]
    found: dict[str, str] = {}
    while waiting:
        poll()
        name = waiting.pop()
        if name in found or not is_followed(name):
            continue
        with explain_os_errors("read", project / name):
            if (project / name).is_file():
                status = (project / name).stat()
                found[name], references = _summary(project, name, (status.st_size, status.st_mtime_ns))
                waiting += [*references, f"{name}.import"]
    variables = [one.model_dump_json() for one in exported_variables(project, scene)]
    return checksum_of(repr((sorted(found.items()), variables)).encode())


@lru_cache(maxsize=8192)
def _summary(project: Path, name: str, status: object) -> tuple[str, list[str]]:
    """Return a file's checksum, and the paths that it refers to. It is read again when its `status` changes."""
    file = project / name
    suffix = file.suffix.lower()
    check_file(file, MAX_KIT_BYTES)
    if suffix in (*TEXT_SUFFIXES, ".scn", ".res", ".mesh", ".material", ".meshlib"):
        data, paths = read_resource(file)
        data = _without_ids(data) if suffix in TEXT_SUFFIXES else data
        return checksum_of(data), [path.decode(errors="replace") for path in paths]
    data = file.read_bytes().replace(b"\r\n", b"\n")
    if suffix == ".import":
        options = _without_ids(data.partition(b"[params]")[2])
        return checksum_of(options), [path.decode(errors="replace") for path in _PROJECT_PATH.findall(options)]
    named = _NEIGHBOUR.findall(data) if suffix in (".gltf", ".glb", ".obj", ".mtl") else []
    neighbours = (unquote(uri or path).strip() for uri, path in named)
    return checksum_of(data), [posixpath.normpath(posixpath.join(posixpath.dirname(name), one)) for one in neighbours]


def _without_ids(text: bytes) -> bytes:
    """Number a text resource's own ids in the order of their first use, and drop the others, and all white space."""
    numbers: dict[tuple[bytes, bytes], int] = {}

    def renumbered(found: re.Match[bytes]) -> bytes:
        key = (found[1] or found[2]).lower(), found[3]
        return found[0].removesuffix(found[3]) + b"%d" % numbers.setdefault(key, len(numbers))

    return b"".join(_LOCAL_ID.sub(renumbered, _BOOKKEEPING.sub(b"", text)).split())
