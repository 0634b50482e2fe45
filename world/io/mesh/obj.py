"""Reading Wavefront OBJ files, and the materials that they name. trimesh would pass over a missing one."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import Progress
from pyrelago.world.io.mesh.primitive import DEFAULT_COLOUR, GAMMA, MeshPrimitive, TextureDecoder, check_triangle_count
from pyrelago.world.io.mesh.referenced_files import ReferencedFiles
from pyrelago.world.io.mesh.triangulation import triangulate
from pyrelago.world.io.text import detect_encoding

_FACE = re.compile(r"^[ \t]*f[ \t]([^\n#]*)", re.MULTILINE)
_MAP_OPTIONS = re.compile(r"(-(imfchan|type)\s+\S+\s+|-\w+(\s+([-+.\d]+|on|off)(?=\s))+\s+)*")
_LINES_PER_PROGRESS = 20_000
MtlMaterials = dict[str, dict[str, str]]


class _ObjFaces:
    """Those of one object and one material. A corner is the numbers of its place and of its uv, from 1."""

    def __init__(self) -> None:
        self.sizes: list[int] = []
        self.vertices: list[int] = []
        self.uv: list[int] = []

    def add(self, words: list[str], places: int, uvs: int) -> None:
        self.sizes.append(len(words))
        for word in words:
            first, second, *_ = f"{word}/".split("/")
            place = int(first)
            uv = int(second or 0)
            self.vertices.append(place if place >= 0 else max(places + 1 + place, 0))
            self.uv.append(uv if uv >= 0 else max(uvs + 1 + uv, 0))


def read_obj(
    data: bytes, neighbours: ReferencedFiles, warn: Callable[[str], None], progress: Progress
) -> list[MeshPrimitive]:
    """Raises `ValueError`, with the cause."""
    check_triangle_count(data.count(b"\nf "))
    text = _decode(data).replace("\r\n", "\n").replace("\r", "\n").replace("\\\n", " ")
    check_triangle_count(sum(len(face.split()) - 2 for face in _FACE.findall(text)))
    places = list[list[float]]()
    uvs = list[list[float]]()
    materials = MtlMaterials()
    groups: dict[tuple[str, str], _ObjFaces] = defaultdict(_ObjFaces)
    name = material = ""
    lines = text.split("\n")
    names_objects = "\no " in f"\n{text}"
    for number, line in enumerate(lines, 1):
        if number % _LINES_PER_PROGRESS == 0:
            progress("Reading", number / len(lines))
        kind, *words = line.partition(" #")[0].split() or [""]
        try:
            if kind == "v":
                x, y, z, *colour = _parse_floats(words)
                places.append([x, y, z, *(colour[:3] if len(colour) >= 3 else (-1, -1, -1))])
            elif kind == "vt":
                uvs.append([*_parse_floats(words), 0, 0][:2])
            elif kind == "f" and len(words) >= 3:
                groups[name, material].add(words, len(places), len(uvs))
        except ValueError as error:
            raise ValueError(f"line {number} should hold numbers, and is {line.strip()!r:.60}") from error
        if kind == ("o" if names_objects else "g"):
            name = " ".join(words)
        elif kind == "usemtl":
            material = " ".join(words)
        elif kind == "mtllib":
            materials |= _read_mtl(" ".join(words), neighbours, warn)
    with np.errstate(all="ignore"):
        tables = np.array(places, np.float32).reshape(-1, 6), np.array([(0, 0), *uvs], np.float32)
        texture = cache(partial(_read_texture, neighbours, warn, TextureDecoder()))
        return [
            _build_primitive(*key, faces, *tables, materials.get(key[1], {}), texture, progress)
            for key, faces in groups.items()
        ]


def _decode(data: bytes) -> str:
    """The shape is all ASCII, so a comment or a name in some code page does no harm. Its bytes are spelled out."""
    return data.decode(detect_encoding(data), errors="backslashreplace")


def _parse_floats(words: list[str]) -> list[float]:
    """Some exporters write the decimal comma of their system."""
    return [float(word.replace(",", ".")) for word in words]


def _read_mtl(name: str, neighbours: ReferencedFiles, warn: Callable[[str], None]) -> MtlMaterials:
    try:
        text = _decode(neighbours.read(name.strip('"')))
    except ValueError as error:
        warn(f"The materials in {name} were left out: {error}.{_encoding_advice(name)}")
        return {}
    materials = MtlMaterials()
    current = dict[str, str]()
    for line in text.splitlines():
        key, rest = [*line.split(maxsplit=1), "", ""][:2]
        if key == "newmtl":  # Blender writes linear colours, and others write sRGB
            current = materials[" ".join(rest.split())] = {"linear": "yes" * ("Blender" in text[:200])}
        current[key.lower()] = rest.strip()
    return materials


def _build_primitive(
    name: str,
    material_name: str,
    faces: _ObjFaces,
    places: Array,
    uvs: Array,
    material: dict[str, str],
    texture: Callable[[str, str], Array | None],
    progress: Progress,
) -> MeshPrimitive:
    if not 1 <= min(faces.vertices) <= max(faces.vertices) <= len(places) or max(faces.uv) >= len(uvs):
        raise ValueError("a face names a corner that the file lacks, so it may be cut short")
    rows = places[np.array(faces.vertices) - 1]
    triples = triangulate(np.array(faces.sizes), rows[:, :3], progress)
    texels = texture(material["map_kd"], material.get("map_d", "")) if "map_kd" in material and any(faces.uv) else None
    colours = np.full((len(triples), 3, 3), _diffuse_colour(material) if texels is None else 1, np.float32)
    if texels is None and (rows[:, 3:] >= 0).all():
        colours = (rows[triples, 3:] / (255 if rows[:, 3:].max() > 1.5 else 1)) ** GAMMA
    uv = uvs[np.array(faces.uv)][triples] * (1, -1) + (0, 1)
    # Alpha may hold gloss and the like. It is taken for holes only if some of it is solid, or the material says so.
    holed = texels is not None and ("map_d" in material or texels[..., 3].max() == 255)
    return MeshPrimitive(
        name or "part", material_name, rows[triples, :3], colours, texels, uv, 0.5 * holed, two_sided=True
    )


def _diffuse_colour(material: dict[str, str]) -> Array:
    try:
        written = np.broadcast_to(_parse_floats(material["kd"].split()[:3]), 3).clip(0, 1)
    except (KeyError, ValueError):
        return np.array(DEFAULT_COLOUR)
    return written if material["linear"] else np.asarray(written**GAMMA)


def _read_texture(
    neighbours: ReferencedFiles, warn: Callable[[str], None], textures: TextureDecoder, picture: str, mask: str
) -> Array | None:
    picture, mask = (_MAP_OPTIONS.sub("", one, count=1).strip('"') for one in (picture, mask))
    try:
        return textures.decode(neighbours.read(picture), neighbours.read(mask) if mask else None)
    except ValueError as error:
        names = " or ".join(dict.fromkeys(filter(None, (picture, mask))))
        warn(f"The texture {names} was left out: {error}.{_encoding_advice(names)}")
        return None


def _encoding_advice(name: str) -> str:
    return " Its name is not UTF-8: save the .obj and .mtl files as UTF-8." * bool(
        re.search(r"\\x[89a-f][0-9a-f]", name)
    )
