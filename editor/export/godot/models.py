"""The meshes of plants and prefabs, as the add-on's scenery/assets.gd reads them."""

from typing import Any

import numpy as np

from pyrelago.editor.export.godot.encoding import PackedVectors
from pyrelago.world.assets.meshes import read_prototype_lods
from pyrelago.world.assets.piece_meshes import build_piece_mesh, pieces_of
from pyrelago.world.assets.prefab import Part, PieceFinish, PrefabLibrary
from pyrelago.world.assets.prototype import Prototype
from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.triangles import Mesh
from pyrelago.world.objects.placements import Placement, random_key_of


def plant_data(prototype: Prototype) -> dict[str, Any]:
    """Return the vertex arrays of each of a plant's levels of detail."""
    return {"levels": [_plant_lod(mesh, prototype.traits.combustibility) for mesh in read_prototype_lods(prototype)]}


def prop_name(placement: Placement) -> str:
    """Return the name of a placement's model, which differs for each set of missing parts."""
    missing_suffix = f"_{random_key_of(' '.join(sorted(placement.missing))):08x}" if placement.missing else ""
    return f"prop_{placement.prefab}{missing_suffix}"


def prop_data(library: PrefabLibrary, placement: Placement) -> dict[str, Any]:
    """Return the vertex arrays of each of a placement's levels of detail, without its missing parts."""
    prefab = library[placement.prefab]
    parts = [part for part in prefab.parts if part.id not in placement.missing]
    return {"levels": [_prop_lod(library, parts, level) for level in range(2 if prefab.model_checksums else 1)]}


def _prop_lod(library: PrefabLibrary, parts: list[Part], level: int) -> dict[str, Any]:
    part_pieces = ((row, piece) for row, part in enumerate(parts) for piece in pieces_of(part))
    pieces = [(row, piece, *build_piece_mesh(piece, library, level)) for row, piece in part_pieces]
    parts_and_finishes = [
        np.broadcast_to((row, list(PieceFinish).index(piece.finish)), uv.shape) for row, piece, _, uv in pieces
    ]
    _, _, meshes, uvs = zip(*pieces, strict=True)
    return _mesh_arrays(Mesh.concatenate(meshes), uv=np.concatenate(uvs), uv2=np.concatenate(parts_and_finishes))


def _plant_lod(mesh: Mesh, combustibility: float) -> dict[str, Any]:
    uv = np.full((len(mesh.corners), 3, 2), combustibility)
    uv[..., 0] = 0.1 + 0.8 * (0.618 * np.arange(len(uv))[:, None] % 1)
    return _mesh_arrays(mesh, uv=uv)


def _mesh_arrays(mesh: Mesh, **uv_arrays: Array) -> dict[str, Any]:
    """Return a mesh's arrays for Godot, whose front faces are clockwise.

    Its vertex colours have 8 bits, so they are given a gamma of 2.
    """
    normals = np.broadcast_to(mesh.normals[:, None], mesh.corners.shape)
    colours = np.dstack([np.sqrt(mesh.colours), np.broadcast_to(mesh.leafy[:, None], mesh.corners.shape[:2])])
    arrays = {"vertices": mesh.corners, "normals": normals, "colours": colours, **uv_arrays}
    return {name: PackedVectors(values[:, ::-1], are_colours=name == "colours") for name, values in arrays.items()}
