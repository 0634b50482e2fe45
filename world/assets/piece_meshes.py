"""The triangles of the pieces that objects are drawn as."""

from itertools import pairwise

import numpy as np

from pyrelago.world.assets.meshes import read_lods
from pyrelago.world.assets.prefab import Part, Piece, PieceFinish, PieceForm, PrefabLibrary
from pyrelago.world.assets.prototype import MeshFile
from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.triangles import Mesh

_SIDES = 12


def pieces_of(part: Part) -> tuple[Piece, ...]:
    """A part with none is drawn as its bare shape."""
    width, height, depth = part.size
    size = (min(width, depth), height, min(width, depth)) if part.round else part.size
    form = PieceForm.BARREL if part.round else PieceForm.BOX
    return part.pieces or (Piece(at=part.at, size=size, form=form, finish=PieceFinish.BOARDS),)


def read_piece_lods(file: MeshFile) -> tuple[Mesh, ...]:
    """An imported piece's meshes, finest first, in a unit box that stands on the origin."""
    return read_lods(file, standing=False)


def build_piece_mesh(piece: Piece, kit: PrefabLibrary, level: int = 0) -> tuple[Mesh, Array]:
    """In its prefab's frame, formed as piece.vert forms it; and each corner's place on its face, in metres."""
    if piece.model:
        mesh = read_piece_lods(kit.models[piece.model])[: level + 1][-1]
        within = mesh.corners * piece.size
        facing = abs(mesh.normals).argmax(1)[:, None, None]
        uv = np.choose(facing, (within[..., [2, 1]], within[..., [2, 0]], within[..., :2]))
        return mesh._replace(corners=within + piece.at), uv
    x, y, z, face = (
        unit_box_vertices() if piece.form in (PieceForm.BOX, PieceForm.GABLE) else unit_cylinder_vertices()
    ).T
    girth = {PieceForm.BARREL: 1 - 0.24 * abs(y - 0.5), PieceForm.CONE: 1 - y * (0.75 + 0.25 * y)}.get(piece.form, 1)
    x = x * girth * (1 - y if piece.form is PieceForm.GABLE else 1)
    z = z * girth
    x, y, z = np.array((y - 0.5, 0.5 - x, z) if piece.form is PieceForm.WHEEL else (x, y, z)) * np.c_[list(piece.size)]
    round_m = 0.5 * piece.size[0] * abs(np.arctan2(z, x))
    uv = np.column_stack([np.choose(face.astype(int), (x, z, z, round_m)), np.where(face == 2, x, y)])
    corners = (np.column_stack([x, y + x * piece.slant[0] + z * piece.slant[1], z]) + piece.at).reshape(-1, 3, 3)
    colour = (np.frombuffer(bytes.fromhex(piece.colour[1:]), np.uint8) / 255) ** 2
    return Mesh(corners, np.broadcast_to(colour, corners.shape), np.zeros(len(corners), bool)), uv.reshape(-1, 3, 2)


def unit_box_vertices() -> Array:
    square = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)]) / 2
    return _prism(square, (0, 1), [0, 1, 0, 1])


def unit_cylinder_vertices() -> Array:
    angles = -np.arange(_SIDES) * 2 * np.pi / _SIDES
    return _prism(np.column_stack([np.cos(angles), np.sin(angles)]) / 2, (0, 0.33, 0.67, 1), [3] * _SIDES)


def _prism(outline: Array, heights: tuple[float, ...], faces: list[int]) -> Array:
    """Separate triangles, whose fourth number is the kind of face."""
    rings = [[(x, y, z) for x, z in outline.tolist()] for y in heights]
    corners = []
    for side, face in enumerate(faces):
        after = (side + 1) % len(faces)
        for low, high in pairwise(rings):
            corners += [(*at, face) for at in (low[side], low[after], high[after], low[side], high[after], high[side])]
        if 0 < side < len(faces) - 1:
            lids = rings[-1][0], rings[-1][side], rings[-1][after], rings[0][0], rings[0][after], rings[0][side]
            corners += [(*at, 2) for at in lids]
    return np.array(corners)
