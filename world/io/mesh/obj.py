"""Reading Wavefront OBJ files, and the MTL materials that they name."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from typing import Any as ReferencedFiles

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import Warn
from pyrelago.world.core.progress import Progress
from pyrelago.world.io.mesh.primitive import DEFAULT_COLOUR, GAMMA, MeshPrimitive, TextureDecoder, check_triangle_count
from pyrelago.world.io.mesh.triangulation import triangulate
from pyrelago.world.io.text import detect_encoding

_FACE = re.compile(r"^[ \t]*f[ \t]([^\n#]*)", re.MULTILINE)
_MAP_OPTIONS = re.compile(r"(-(imfchan|type)\s+\S+\s+|-\w+(\s+([-+.\d]+|on|off)(?=\s))+\s+)*")
_LINES_PER_PROGRESS = 20_000
MtlMaterials = dict[str, dict[str, str]]
"""For each material's name, the text of its statements by their lower-case keywords."""


class _ObjFaces:
    """The polygons of one object and one material, as each one's size and each corner's vertex and UV, from 1."""

    def __init__(self) -> None:
        self.sizes: list[int] = []
        self.vertices: list[int] = []
        self.uv: list[int] = []

    def add(self, tokens: list[str], vertex_count: int, uv_count: int) -> None:
        """Add the polygon of an `f` line. Negative indices count back from the vertices and UVs read so far."""
        self.sizes.append(len(tokens))
        for token in tokens:
            first, second, *_ = f"{token}/".split("/")
            vertex = int(first)
            uv = int(second or 0)
            self.vertices.append(vertex if vertex >= 0 else max(vertex_count + 1 + vertex, 0))
            self.uv.append(uv if uv >= 0 else max(uv_count + 1 + uv, 0))


def read_obj(data: bytes, referenced: ReferencedFiles, warn: Warn, progress: Progress) -> list[MeshPrimitive]:
    """Return a primitive for each object and material of an OBJ file, or raise `ValueError` with the cause."""
    check_triangle_count(data.count(b"\nf "))
    text = _decode(data).replace("\r\n", "\n").replace("\r", "\n").replace("\\\n", " ")
    check_triangle_count(sum(len(face.split()) - 2 for face in _FACE.findall(text)))
    vertices = list[list[float]]()
    uvs = list[list[float]]()
    materials = MtlMaterials()
    groups: dict[tuple[str, str], _ObjFaces] = defaultdict(_ObjFaces)
    name = material = ""
    lines = text.split("\n")
    has_objects = "\no " in f"\n{text}"
    for line_number, line in enumerate(lines, 1):
        if line_number % _LINES_PER_PROGRESS == 0:
            progress("Reading", line_number / len(lines))
        keyword, *tokens = line.partition(" #")[0].split() or [""]
        try:
            if keyword == "v":
                x, y, z, *colour = _parse_floats(tokens)
                vertices.append([x, y, z, *(colour[:3] if len(colour) >= 3 else (-1, -1, -1))])
            elif keyword == "vt":
                uvs.append([*_parse_floats(tokens), 0, 0][:2])
            elif keyword == "f" and len(tokens) >= 3:
                groups[name, material].add(tokens, len(vertices), len(uvs))
        except ValueError as error:
            raise ValueError(f"line {line_number} should hold numbers, and is {line.strip()!r:.60}") from error
        if keyword == ("o" if has_objects else "g"):
            name = " ".join(tokens)
        elif keyword == "usemtl":
            material = " ".join(tokens)
        elif keyword == "mtllib":
            materials |= _read_mtl(" ".join(tokens), referenced, warn)
    with np.errstate(all="ignore"):
        tables = np.array(vertices, np.float32).reshape(-1, 6), np.array([(0, 0), *uvs], np.float32)
        read_texture = cache(partial(_read_texture, referenced, warn, TextureDecoder()))
        return [
            _build_primitive(*key, faces, *tables, materials.get(key[1], {}), read_texture, progress)
            for key, faces in groups.items()
        ]


def _decode(data: bytes) -> str:
    """Decode an OBJ or MTL file, escaping the bytes that do not fit its encoding.

    The geometry is all ASCII, so a comment or a name in some other code page does no harm.
    """
    return data.decode(detect_encoding(data), errors="backslashreplace")


def _parse_floats(tokens: list[str]) -> list[float]:
    """Parse numbers, allowing the decimal comma that some exporters take from their system."""
    return [float(token.replace(",", ".")) for token in tokens]


def _read_mtl(name: str, referenced: ReferencedFiles, warn: Warn) -> MtlMaterials:
    try:
        text = _decode(referenced.read(name.strip('"')))
    except ValueError as error:
        warn(f"The materials in {name} were left out: {error}.{_encoding_advice(name)}")
        return {}
    materials = MtlMaterials()
    current = dict[str, str]()
    for line in text.splitlines():
        key, rest = [*line.split(maxsplit=1), "", ""][:2]
        if key == "newmtl":  # Blender writes linear colours, and others write sRGB
            current = {"linear": "yes" if "Blender" in text[:200] else ""}
            materials[" ".join(rest.split())] = current
        current[key.lower()] = rest.strip()
    return materials


def _build_primitive(
    name: str,
    material_name: str,
    faces: _ObjFaces,
    vertices: Array,
    uvs: Array,
    material: dict[str, str],
    read_texture: Callable[[str, str], Array | None],
    progress: Progress,
) -> MeshPrimitive:
    if not 1 <= min(faces.vertices) <= max(faces.vertices) <= len(vertices) or max(faces.uv) >= len(uvs):
        raise ValueError("a face names a corner that the file lacks, so it may be cut short")
    rows = vertices[np.array(faces.vertices) - 1]
    triangles = triangulate(np.array(faces.sizes), rows[:, :3], progress)
    texels = (
        read_texture(material["map_kd"], material.get("map_d", "")) if "map_kd" in material and any(faces.uv) else None
    )
    colours = np.full((len(triangles), 3, 3), _diffuse_colour(material) if texels is None else 1, np.float32)
    if texels is None and (rows[:, 3:] >= 0).all():
        colours = (rows[triangles, 3:] / (255 if rows[:, 3:].max() > 1.5 else 1)) ** GAMMA
    uv = uvs[np.array(faces.uv)][triangles] * (1, -1) + (0, 1)
    # Alpha may hold gloss and the like. It is taken for holes only if some of it is solid, or the material says so.
    has_holes = texels is not None and ("map_d" in material or texels[..., 3].max() == 255)
    cutoff = 0.5 if has_holes else 0.0
    return MeshPrimitive(
        name or "part", material_name, rows[triangles, :3], colours, texels, uv, cutoff, two_sided=True
    )


def _diffuse_colour(material: dict[str, str]) -> Array:
    try:
        colour = np.broadcast_to(_parse_floats(material["kd"].split()[:3]), 3).clip(0, 1)
    except (KeyError, ValueError):
        return np.array(DEFAULT_COLOUR)
    return colour if material["linear"] else np.asarray(colour**GAMMA)


def _read_texture(
    referenced: ReferencedFiles, warn: Warn, textures: TextureDecoder, picture: str, mask: str
) -> Array | None:
    picture, mask = (_MAP_OPTIONS.sub("", statement, count=1).strip('"') for statement in (picture, mask))
    try:
        return textures.decode(referenced.read(picture), referenced.read(mask) if mask else None)
    except ValueError as error:
        names = " or ".join(dict.fromkeys(filter(None, (picture, mask))))
        warn(f"The texture {names} was left out: {error}.{_encoding_advice(names)}")
        return None


def _encoding_advice(name: str) -> str:
    """Return a sentence of advice if a file's name holds bytes that `_decode` had to escape."""
    if re.search(r"\\x[89a-f][0-9a-f]", name):
        return " Its name is not UTF-8: save the .obj and .mtl files as UTF-8."
    return ""
