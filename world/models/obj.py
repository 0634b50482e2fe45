"""Reading Wavefront OBJ files, and the materials that they name. trimesh would pass over a missing one."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.models.neighbours import Neighbours
from pyrelago.world.models.polygons import triangles_of
from pyrelago.world.models.sheet import GAMMA, UNPAINTED, Sheet, Textures, check_triangles
from pyrelago.world.progress import Progress
from pyrelago.world.text import encoding_of

_FACE = re.compile(r"^[ \t]*f[ \t]([^\n#]*)", re.MULTILINE)
_MAP_OPTIONS = re.compile(r"(-(imfchan|type)\s+\S+\s+|-\w+(\s+([-+.\d]+|on|off)(?=\s))+\s+)*")
_LINES_A_REPORT = 20_000
Materials = dict[str, dict[str, str]]


class _Faces:
    """Those of one object and one material. A corner is the numbers of its place and of its uv, from 1."""

    def __init__(self) -> None:
        self.sizes: list[int] = []
        self.places: list[int] = []
        self.uv: list[int] = []

    def add(self, words: list[str], places: int, uvs: int) -> None:
        self.sizes.append(len(words))
        for word in words:
            first, second, *_ = f"{word}/".split("/")
            place, uv = int(first), int(second or 0)
            self.places.append(place if place >= 0 else max(places + 1 + place, 0))
            self.uv.append(uv if uv >= 0 else max(uvs + 1 + uv, 0))


def read_obj(data: bytes, neighbours: Neighbours, warn: Callable[[str], None], progress: Progress) -> list[Sheet]:
    """Raises `ValueError`, with the cause."""
    check_triangles(data.count(b"\nf "))
    text = _text(data).replace("\r\n", "\n").replace("\r", "\n").replace("\\\n", " ")
    check_triangles(sum(len(face.split()) - 2 for face in _FACE.findall(text)))
    places, uvs, materials = list[list[float]](), list[list[float]](), Materials()
    groups: dict[tuple[str, str], _Faces] = defaultdict(_Faces)
    name = material = ""
    lines, names_objects = text.split("\n"), "\no " in f"\n{text}"
    for number, line in enumerate(lines, 1):
        if number % _LINES_A_REPORT == 0:
            progress("Reading", number / len(lines))
        kind, *words = line.partition(" #")[0].split() or [""]
        try:
            if kind == "v":
                x, y, z, *colour = _floats(words)
                places.append([x, y, z, *(colour[:3] if len(colour) >= 3 else (-1, -1, -1))])
            elif kind == "vt":
                uvs.append([*_floats(words), 0, 0][:2])
            elif kind == "f" and len(words) >= 3:
                groups[name, material].add(words, len(places), len(uvs))
        except ValueError as error:
            raise ValueError(f"line {number} should hold numbers, and is {line.strip()!r:.60}") from error
        if kind == ("o" if names_objects else "g"):
            name = " ".join(words)
        elif kind == "usemtl":
            material = " ".join(words)
        elif kind == "mtllib":
            materials |= _materials(" ".join(words), neighbours, warn)
    with np.errstate(all="ignore"):
        tables = np.array(places, np.float32).reshape(-1, 6), np.array([(0, 0), *uvs], np.float32)
        texture = cache(partial(_texture, neighbours, warn, Textures()))
        return [
            _sheet(*key, faces, *tables, materials.get(key[1], {}), texture, progress) for key, faces in groups.items()
        ]


def _text(data: bytes) -> str:
    """The shape is all ASCII, so a comment or a name in some code page does no harm. Its bytes are spelled out."""
    return data.decode(encoding_of(data), errors="backslashreplace")


def _floats(words: list[str]) -> list[float]:
    """Some exporters write the decimal comma of their system."""
    return [float(word.replace(",", ".")) for word in words]


def _materials(name: str, neighbours: Neighbours, warn: Callable[[str], None]) -> Materials:
    try:
        text = _text(neighbours.read(name.strip('"')))
    except ValueError as error:
        warn(f"The materials in {name} were left out: {error}.{_misspelled(name)}")
        return {}
    materials, current = Materials(), dict[str, str]()
    for line in text.splitlines():
        key, rest = [*line.split(maxsplit=1), "", ""][:2]
        if key == "newmtl":  # Blender writes linear colours, and others write sRGB
            current = materials[" ".join(rest.split())] = {"linear": "yes" * ("Blender" in text[:200])}
        current[key.lower()] = rest.strip()
    return materials


def _sheet(
    name: str,
    material_name: str,
    faces: _Faces,
    places: Array,
    uvs: Array,
    material: dict[str, str],
    texture: Callable[[str, str], Array | None],
    progress: Progress,
) -> Sheet:
    if not 1 <= min(faces.places) <= max(faces.places) <= len(places) or max(faces.uv) >= len(uvs):
        raise ValueError("a face names a corner that the file lacks, so it may be cut short")
    rows = places[np.array(faces.places) - 1]
    triples = triangles_of(np.array(faces.sizes), rows[:, :3], progress)
    texels = texture(material["map_kd"], material.get("map_d", "")) if "map_kd" in material and any(faces.uv) else None
    colours = np.full((len(triples), 3, 3), _colour(material) if texels is None else 1, np.float32)
    if texels is None and (rows[:, 3:] >= 0).all():
        colours = (rows[triples, 3:] / (255 if rows[:, 3:].max() > 1.5 else 1)) ** GAMMA
    uv = uvs[np.array(faces.uv)][triples] * (1, -1) + (0, 1)
    # Alpha may hold gloss and the like. It is taken for holes only if some of it is solid, or the material says so.
    holed = texels is not None and ("map_d" in material or texels[..., 3].max() == 255)
    return Sheet(name or "part", material_name, rows[triples, :3], colours, texels, uv, 0.5 * holed, two_sided=True)


def _colour(material: dict[str, str]) -> Array:
    try:
        written = np.broadcast_to(_floats(material["kd"].split()[:3]), 3).clip(0, 1)
    except (KeyError, ValueError):
        return np.array(UNPAINTED)
    return written if material["linear"] else np.asarray(written**GAMMA)


def _texture(
    neighbours: Neighbours, warn: Callable[[str], None], textures: Textures, picture: str, mask: str
) -> Array | None:
    picture, mask = (_MAP_OPTIONS.sub("", one, count=1).strip('"') for one in (picture, mask))
    try:
        return textures.decode(neighbours.read(picture), neighbours.read(mask) if mask else None)
    except ValueError as error:
        names = " or ".join(dict.fromkeys(filter(None, (picture, mask))))
        warn(f"The texture {names} was left out: {error}.{_misspelled(names)}")
        return None


def _misspelled(name: str) -> str:
    return " Its name is not UTF-8: save the .obj and .mtl files as UTF-8." * bool(
        re.search(r"\\x[89a-f][0-9a-f]", name)
    )
