"""A prototype's shape at each level of detail, and the binary glTF that holds it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from pyrelago.world.assets.files import AssetFile
from pyrelago.world.assets.prototype import Prototype
from pyrelago.world.assets.sources.levels import read_source_levels
from pyrelago.world.assets.sources.model import Model, SourceModel
from pyrelago.world.core.errors import InputError, ignore_warning
from pyrelago.world.io.mesh.gltf import read_gltf
from pyrelago.world.io.mesh.referenced_files import refuse_references
from pyrelago.world.io.mesh.texture_baking import bake_texture
from pyrelago.world.io.mesh.triangles import Mesh


def lods_to_glb(levels: Sequence[Mesh]) -> bytes:
    """Return a mesh's levels of detail, finest first, as the bytes of a binary glTF file.

    The nodes are `lod0_solid`, `lod0_leaves`, `lod1_solid` and so on.
    """
    return nodes_to_glb(
        {
            f"lod{level}_{part}": mesh.select(members)
            for level, mesh in enumerate(levels)
            for part, members in (("solid", ~mesh.leafy), ("leaves", mesh.leafy))
            if members.any()
        },
        normals=False,
    )


def nodes_to_glb(nodes: Mapping[str, Mesh], *, normals: bool) -> bytes:
    """Return named meshes as the bytes of a binary glTF file, with a node for each.

    `normals` adds flat normals, which a game engine needs. Pyrelago works them out from the corners.
    """
    import trimesh

    scene: Any = trimesh.Scene()
    for name, mesh in nodes.items():
        vertices = mesh.corners.reshape(-1, 3)
        colours = np.round(255 * mesh.colours.reshape(-1, 3).clip(0, 1))
        faces = np.arange(len(vertices)).reshape(-1, 3)
        geometry: Any = trimesh.Trimesh(vertices, faces, vertex_colors=colours.astype(np.uint8), process=False)
        if normals:
            has_area = np.linalg.norm(mesh.normals, axis=1, keepdims=True) > 0.5
            geometry.vertex_normals = np.where(has_area, mesh.normals, (0.0, 1.0, 0.0)).repeat(3, axis=0)
        scene.add_geometry(geometry, node_name=name, geom_name=name)
    return bytes(scene.export(file_type="glb", include_normals=normals))


def read_prototype_lods(prototype: Prototype) -> tuple[Mesh, ...]:
    """Read a prototype's levels of detail, finest first, scaled to its height."""
    levels = read_lods(prototype.mesh, prototype.traits.name)
    scale = prototype.traits.height_m / levels[0].corners[..., 1].max()
    return tuple(mesh.transformed(scale) for mesh in levels)


def read_lods(model: Model, name: str = "A model", *, standing: bool = True) -> tuple[Mesh, ...]:
    """Read a model's levels of detail, finest first. The first has all of its source's triangles.

    A `standing` mesh must rise above its foot, or it is refused.
    """
    return read_source_levels(model) if isinstance(model, SourceModel) else _read_own_file(model, name, standing)


def _read_own_file(file: AssetFile, name: str, standing: bool) -> tuple[Mesh, ...]:
    """Read a file that `lods_to_glb` has written."""
    data = file.read()
    parts = dict[int, list[Mesh]]()
    try:
        for primitive in sorted(
            read_gltf(data, SimpleNamespace(read=refuse_references), ignore_warning),
            key=lambda primitive: primitive.node,
        ):
            level = re.match(r"lod(\d)", primitive.node)
            corners, colours = bake_texture(primitive)
            leafy = np.full(len(corners), primitive.node.endswith("leaves"))
            parts.setdefault(int(level[1]) if level else 0, []).append(Mesh(corners, colours, leafy))
        levels = tuple(Mesh.concatenate(parts[level]) for level in sorted(parts))
        if not levels or not all(len(mesh.corners) and np.isfinite(mesh.corners).all() for mesh in levels):
            raise ValueError("it has no triangles, or corners that are not numbers")
        if standing and not levels[0].corners[..., 1].max() > 0:
            raise ValueError("none of it is above its foot")
    except ValueError as error:
        raise InputError(f"{file.source or name} is not a mesh that can be used: {error}. Replace it.") from error
    return levels
