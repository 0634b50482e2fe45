"""A mesh file as coloured triangles: upright, in metres, and with its pivot at its base."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from pyrelago.world.errors import InputError, Warn, check_file, explaining_os_errors, ignore
from pyrelago.world.limits import MAX_MESH_BYTES
from pyrelago.world.meshes import Mesh
from pyrelago.world.models.baking import areas, baked, foliage, is_open
from pyrelago.world.models.gltf import read_gltf
from pyrelago.world.models.neighbours import Neighbours
from pyrelago.world.models.obj import read_obj
from pyrelago.world.models.sheet import Sheet
from pyrelago.world.progress import Progress, silent, tracked

MODEL_SUFFIXES = ".glb", ".gltf", ".obj"
_UNSEEN = re.compile(r"^U(CX|BX|SP|CP)_|[-_$](conv)?colonly$|(^|[-_ .])lod_?0*[1-9]", re.IGNORECASE)
"""The names that engines' pipelines give to collision hulls and to coarser copies."""
_FOOT_SHARE = 0.05
_FARTHEST = 1e9
Shape = dict[str, Mesh]
"""By the names of the file's nodes."""


def read_shape(
    path: Path, triangles: int, *, z_up: bool = False, warn: Warn = ignore, progress: Progress = silent
) -> Shape:
    """Textures are followed as closely as this many triangles allow."""
    sheets = _sheets(path, warn, progress)
    sheets = [sheet for sheet in sheets if not any(map(_UNSEEN.search, (sheet.node, *sheet.ancestors)))] or sheets
    backed = [sheet.two_sided and is_open(sheet.corners) for sheet in sheets]
    spare = triangles - sum(len(sheet.corners) * (1 + back) for sheet, back in zip(sheets, backed, strict=True))
    sizes = np.array([areas(sheet.corners).sum() * (sheet.texture is not None) for sheet in sheets], float)
    nodes: dict[str, list[Mesh]] = defaultdict(list)
    for at, sheet in enumerate(tracked(sheets, "Reading the colours", progress)):
        corners, colours = baked(sheet, int(max(spare, 0) * sizes[at] / (sizes.sum() or 1) / (1 + backed[at])))
        corners = corners[..., [0, 2, 1]] * np.array([1, 1, -1], np.float32) if z_up else corners
        for way in (1, -1)[: (1 + backed[at]) * bool(len(corners))]:
            nodes[sheet.node].append(Mesh(corners[:, ::way], colours[:, ::way], foliage(sheet, colours)))
    if not nodes:
        raise InputError(f"{path} has no triangles that can be seen. Export it again, with its meshes.")
    return {name: Mesh.joined(meshes) for name, meshes in nodes.items()}


def size_of(shape: Shape) -> tuple[float, float, float]:
    width, height, depth = np.ptp(np.concatenate([mesh.corners for mesh in shape.values()]), axis=(0, 1)).tolist()
    return width, height, depth


def stood(shape: Shape, scale: float, *, on_trunk: bool) -> Shape:
    """Its lowest point is at height 0, and the middle of its trunk, or else of its box, is over the origin."""
    places = np.concatenate([mesh.corners.reshape(-1, 3) for mesh in shape.values()])
    bottom = places[:, 1].min()
    base = places[places[:, 1] <= bottom + _FOOT_SHARE * np.ptp(places[:, 1])] if on_trunk else places
    pivot = (base.min(0) + base.max(0)) / 2
    pivot[1] = bottom
    return {name: mesh._replace(corners=(mesh.corners - pivot) * np.float32(scale)) for name, mesh in shape.items()}


def _sheets(path: Path, warn: Warn, progress: Progress) -> list[Sheet]:
    if path.suffix.lower() not in MODEL_SUFFIXES:
        raise InputError(f"{path} is not a {', '.join(MODEL_SUFFIXES)} file. Export it as one of those.")
    with explaining_os_errors("read", path):
        check_file(path, MAX_MESH_BYTES)
        data, neighbours = path.read_bytes(), Neighbours(path.parent)
    try:
        is_obj = path.suffix.lower() == ".obj"
        sheets = read_obj(data, neighbours, warn, progress) if is_obj else read_gltf(data, neighbours, warn, progress)
        if not all((abs(sheet.corners) < _FARTHEST).all() for sheet in sheets):
            raise ValueError("it has corners that are not numbers, or are impossibly far off")
    except ValueError as error:
        raise InputError(f"{path} cannot be used: {error}. Export it again.") from error
    return sheets
