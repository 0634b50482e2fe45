"""Reading a mesh file as coloured triangles, and standing the result upright with its pivot at its base."""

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
"""Matches the names that engines' pipelines give to collision hulls and to coarser levels of detail."""
_TRUNK_HEIGHT_SHARE = 0.05
_MAX_COORDINATE = 1e9
NodeMeshes = dict[str, Mesh]
"""A model's meshes, by the names of the file's nodes."""


def read_model(
    path: Path,
    triangle_budget: int,
    *,
    z_up: bool = False,
    warn: Warn = ignore_warning,
    progress: Progress = no_progress,
) -> NodeMeshes:
    """Read a glTF, GLB or OBJ file as a coloured mesh for each visible node, with y up.

    Textures are baked into vertex colours, as finely as `triangle_budget` allows.
    """
    primitives = _read_primitives(path, warn, progress)
    primitives = [
        primitive
        for primitive in primitives
        if not any(map(_HIDDEN_NODE.search, (primitive.node, *primitive.ancestors)))
    ] or primitives
    needs_back = [primitive.two_sided and has_open_edges(primitive.corners) for primitive in primitives]
    spare_triangles = triangle_budget - sum(
        len(primitive.corners) * (1 + back) for primitive, back in zip(primitives, needs_back, strict=True)
    )
    textured_areas = np.array(
        [triangle_areas(primitive.corners).sum() * (primitive.texture is not None) for primitive in primitives], float
    )
    nodes: dict[str, list[Mesh]] = defaultdict(list)
    for index, primitive in enumerate(track_progress(primitives, "Reading the colours", progress)):
        corners, colours = bake_texture(
            primitive,
            int(
                max(spare_triangles, 0) * textured_areas[index] / (textured_areas.sum() or 1) / (1 + needs_back[index])
            ),
        )
        corners = corners[..., [0, 2, 1]] * np.array([1, 1, -1], np.float32) if z_up else corners
        if not len(corners):
            continue
        for winding in (1, -1) if needs_back[index] else (1,):
            nodes[primitive.node].append(
                Mesh(corners[:, ::winding], colours[:, ::winding], find_foliage(primitive, colours))
            )
    if not nodes:
        raise InputError(f"{path} has no triangles that can be seen. Export it again, with its meshes.")
    return {name: Mesh.concatenate(meshes) for name, meshes in nodes.items()}


def model_size(meshes: NodeMeshes) -> tuple[float, float, float]:
    """Return the width, height and depth of a model's bounding box."""
    width, height, depth = np.ptp(np.concatenate([mesh.corners for mesh in meshes.values()]), axis=(0, 1)).tolist()
    return width, height, depth


def ground_and_scale(meshes: NodeMeshes, scale: float, *, on_trunk: bool) -> NodeMeshes:
    """Return a model scaled, with its lowest point at height 0 and the middle of its box over the origin.

    With `on_trunk`, the middle of its trunk is over the origin instead.
    """
    positions = np.concatenate([mesh.corners.reshape(-1, 3) for mesh in meshes.values()])
    bottom = positions[:, 1].min()
    base = (
        positions[positions[:, 1] <= bottom + _TRUNK_HEIGHT_SHARE * np.ptp(positions[:, 1])] if on_trunk else positions
    )
    pivot = (base.min(0) + base.max(0)) / 2
    pivot[1] = bottom
    return {name: mesh._replace(corners=(mesh.corners - pivot) * np.float32(scale)) for name, mesh in meshes.items()}


def _read_primitives(path: Path, warn: Warn, progress: Progress) -> list[MeshPrimitive]:
    if path.suffix.lower() not in MODEL_SUFFIXES:
        raise InputError(f"{path} is not a {', '.join(MODEL_SUFFIXES)} file. Export it as one of those.")
    with explain_os_errors("read", path):
        check_file(path, MAX_MESH_BYTES)
        data = path.read_bytes()
        referenced = ReferencedFiles(path.parent)
    try:
        is_obj = path.suffix.lower() == ".obj"
        primitives = (
            read_obj(data, referenced, warn, progress) if is_obj else read_gltf(data, referenced, warn, progress)
        )
        if not all((abs(primitive.corners) < _MAX_COORDINATE).all() for primitive in primitives):
            raise ValueError("it has corners that are not numbers, or are impossibly far off")
    except ValueError as error:
        raise InputError(f"{path} cannot be used: {error}. Export it again.") from error
    return primitives
