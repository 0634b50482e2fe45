"""A prototype's shape at each level of detail, and the binary glTF that holds it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pyrelago.world.assets.files import AssetFile
from pyrelago.world.assets.prototype import Prototype
from pyrelago.world.assets.sources.levels import read_source_levels
from pyrelago.world.assets.sources.model import Model, SourceModel
from pyrelago.world.core.errors import InputError
from pyrelago.world.io.mesh.glb_writer import StoreImage, write_glb
from pyrelago.world.io.mesh.plain_glb import read_plain_glb, write_plain_glb
from pyrelago.world.io.mesh.reader import read_model
from pyrelago.world.io.mesh.referenced_files import refuse_references
from pyrelago.world.io.mesh.triangles import Mesh


def lods_to_glb(levels: Sequence[Mesh], *, store_image: StoreImage | None = None) -> bytes:
    """Return a mesh's levels of detail, finest first, as the bytes of a binary glTF file.

    The nodes are `lod0_solid`, `lod0_leaves`, `lod1_solid` and so on. Plain meshes are written as a world keeps them,
    with no normals or material.
    """
    nodes = {
        f"lod{level}_{part}": mesh.select(members)
        for level, mesh in enumerate(levels)
        for part, members in (("solid", ~mesh.leafy), ("leaves", mesh.leafy))
        if members.any()
    }
    is_plain = all(mesh.is_plain for mesh in levels)
    return write_plain_glb(nodes) if is_plain else nodes_to_glb(nodes, store_image=store_image)


def nodes_to_glb(nodes: Mapping[str, Mesh], *, normals: bool = True, store_image: StoreImage | None = None) -> bytes:
    """Return named meshes, with their materials, as the bytes of a binary glTF file with a node for each.

    Images are embedded, unless `store_image` puts them elsewhere, as it should for an atlas that models share.
    """
    return write_glb(nodes, normals=normals, store_image=store_image)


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
        for node, mesh in sorted((read_plain_glb(data) or _read_as_plain(data)).items()):
            level = re.match(r"lod(\d)", node)
            leafy = np.full(len(mesh.corners), node.endswith("leaves"))
            parts.setdefault(int(level[1]) if level else 0, []).append(replace(mesh, leafy=leafy))
        levels = tuple(Mesh.concatenate(parts[level]) for level in sorted(parts))
        if not levels or not all(len(mesh.corners) and np.isfinite(mesh.corners).all() for mesh in levels):
            raise ValueError("it has no triangles, or corners that are not numbers")
        if standing and not levels[0].corners[..., 1].max() > 0:
            raise ValueError("none of it is above its foot")
    except ValueError as error:
        raise InputError(f"{file.source or name} is not a mesh that can be used: {error}. Replace it.") from error
    return levels


def _read_as_plain(data: bytes) -> dict[str, Mesh]:
    """Read a GLB file that a script has made in some other way, with its materials' colours in its vertices."""
    meshes = {node.name: node.levels[0] for node in read_model("mesh.glb", data, refuse_references)}
    return {name: Mesh(mesh.corners, mesh.surface_colours(), mesh.leafy) for name, mesh in meshes.items()}
