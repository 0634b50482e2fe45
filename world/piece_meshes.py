"""The triangles of the pieces that objects are drawn as."""

from itertools import pairwise

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.meshes import Mesh, levels_in
from pyrelago.world.prefab import Finish, Form, Kit, Part, Piece
from pyrelago.world.prototype import MeshFile

_SIDES = 12


def pieces_of(part: Part) -> tuple[Piece, ...]:
    """A part with none is drawn as its bare shape."""
    width, height, depth = part.size
    size = (min(width, depth), height, min(width, depth)) if part.round else part.size
    form = Form.BARREL if part.round else Form.BOX
    return part.pieces or (Piece(at=part.at, size=size, form=form, finish=Finish.BOARDS),)


def model_levels(file: MeshFile) -> tuple[Mesh, ...]:
    """An imported piece's meshes, finest first, in a unit box that stands on the origin."""
    return levels_in(file, standing=False)


def mesh_of(piece: Piece, kit: Kit, level: int = 0) -> tuple[Mesh, Array]:
    """In its prefab's frame, formed as piece.vert forms it; and each corner's place on its face, in metres."""
    if piece.model:
        mesh = model_levels(kit.models[piece.model])[: level + 1][-1]
        within, facing = mesh.corners * piece.size, abs(mesh.normals).argmax(1)[:, None, None]
        uv = np.choose(facing, (within[..., [2, 1]], within[..., [2, 0]], within[..., :2]))
        return mesh._replace(corners=within + piece.at), uv
    x, y, z, face = (box_mesh() if piece.form in (Form.BOX, Form.GABLE) else round_mesh()).T
    girth = {Form.BARREL: 1 - 0.24 * abs(y - 0.5), Form.CONE: 1 - y * (0.75 + 0.25 * y)}.get(piece.form, 1)
    x, z = x * girth * (1 - y if piece.form is Form.GABLE else 1), z * girth
    x, y, z = np.array((y - 0.5, 0.5 - x, z) if piece.form is Form.WHEEL else (x, y, z)) * np.c_[list(piece.size)]
    round_m = 0.5 * piece.size[0] * abs(np.arctan2(z, x))
    uv = np.column_stack([np.choose(face.astype(int), (x, z, z, round_m)), np.where(face == 2, x, y)])
    corners = (np.column_stack([x, y + x * piece.slant[0] + z * piece.slant[1], z]) + piece.at).reshape(-1, 3, 3)
    colour = (np.frombuffer(bytes.fromhex(piece.colour[1:]), np.uint8) / 255) ** 2
    return Mesh(corners, np.broadcast_to(colour, corners.shape), np.zeros(len(corners), bool)), uv.reshape(-1, 3, 2)


def box_mesh() -> Array:
    square = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)]) / 2
    return _prism(square, (0, 1), [0, 1, 0, 1])


def round_mesh() -> Array:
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
