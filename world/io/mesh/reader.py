"""A mesh file as coloured triangles: upright, in metres, and with its pivot at its base."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from pyrelago.world.core.errors import InputError, Warn, check_file, explain_os_errors, ignore_warning
from pyrelago.world.core.limits import MAX_MESH_BYTES
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.io.mesh.gltf import read_gltf
from pyrelago.world.io.mesh.obj import read_obj
from pyrelago.world.io.mesh.primitive import MeshPrimitive
from pyrelago.world.io.mesh.referenced_files import ReferencedFiles
from pyrelago.world.io.mesh.texture_baking import bake_texture, find_foliage, has_open_edges, triangle_areas
from pyrelago.world.io.mesh.triangles import Mesh

MODEL_SUFFIXES = ".glb", ".gltf", ".obj"
_HIDDEN_NODE = re.compile(r"^U(CX|BX|SP|CP)_|[-_$](conv)?colonly$|(^|[-_ .])lod_?0*[1-9]", re.IGNORECASE)
"""The names that engines' pipelines give to collision hulls and to coarser copies."""
_TRUNK_HEIGHT_SHARE = 0.05
_MAX_COORDINATE = 1e9
NodeMeshes = dict[str, Mesh]
"""By the names of the file's nodes."""


def read_model(
    path: Path, triangles: int, *, z_up: bool = False, warn: Warn = ignore_warning, progress: Progress = no_progress
) -> NodeMeshes:
    """Textures are followed as closely as this many triangles allow."""
    sheets = _read_primitives(path, warn, progress)
    sheets = [sheet for sheet in sheets if not any(map(_HIDDEN_NODE.search, (sheet.node, *sheet.ancestors)))] or sheets
    backed = [sheet.two_sided and has_open_edges(sheet.corners) for sheet in sheets]
    spare = triangles - sum(len(sheet.corners) * (1 + back) for sheet, back in zip(sheets, backed, strict=True))
    sizes = np.array([triangle_areas(sheet.corners).sum() * (sheet.texture is not None) for sheet in sheets], float)
    nodes: dict[str, list[Mesh]] = defaultdict(list)
    for at, sheet in enumerate(track_progress(sheets, "Reading the colours", progress)):
        corners, colours = bake_texture(sheet, int(max(spare, 0) * sizes[at] / (sizes.sum() or 1) / (1 + backed[at])))
        corners = corners[..., [0, 2, 1]] * np.array([1, 1, -1], np.float32) if z_up else corners
        for way in (1, -1)[: (1 + backed[at]) * bool(len(corners))]:
            nodes[sheet.node].append(Mesh(corners[:, ::way], colours[:, ::way], find_foliage(sheet, colours)))
    if not nodes:
        raise InputError(f"{path} has no triangles that can be seen. Export it again, with its meshes.")
    return {name: Mesh.concatenate(meshes) for name, meshes in nodes.items()}


def model_size(shape: NodeMeshes) -> tuple[float, float, float]:
    width, height, depth = np.ptp(np.concatenate([mesh.corners for mesh in shape.values()]), axis=(0, 1)).tolist()
    return width, height, depth


def ground_and_scale(shape: NodeMeshes, scale: float, *, on_trunk: bool) -> NodeMeshes:
    """Its lowest point is at height 0, and the middle of its trunk, or else of its box, is over the origin."""
    places = np.concatenate([mesh.corners.reshape(-1, 3) for mesh in shape.values()])
    bottom = places[:, 1].min()
    base = places[places[:, 1] <= bottom + _TRUNK_HEIGHT_SHARE * np.ptp(places[:, 1])] if on_trunk else places
    pivot = (base.min(0) + base.max(0)) / 2
    pivot[1] = bottom
    return {name: mesh._replace(corners=(mesh.corners - pivot) * np.float32(scale)) for name, mesh in shape.items()}


def _read_primitives(path: Path, warn: Warn, progress: Progress) -> list[MeshPrimitive]:
    if path.suffix.lower() not in MODEL_SUFFIXES:
        raise InputError(f"{path} is not a {', '.join(MODEL_SUFFIXES)} file. Export it as one of those.")
    with explain_os_errors("read", path):
        check_file(path, MAX_MESH_BYTES)
        data = path.read_bytes()
        neighbours = ReferencedFiles(path.parent)
    try:
        is_obj = path.suffix.lower() == ".obj"
        sheets = read_obj(data, neighbours, warn, progress) if is_obj else read_gltf(data, neighbours, warn, progress)
        if not all((abs(sheet.corners) < _MAX_COORDINATE).all() for sheet in sheets):
            raise ValueError("it has corners that are not numbers, or are impossibly far off")
    except ValueError as error:
        raise InputError(f"{path} cannot be used: {error}. Export it again.") from error
    return sheets
