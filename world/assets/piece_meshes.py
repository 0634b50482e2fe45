"""The triangle meshes of prefabs' pieces."""

from itertools import pairwise

import numpy as np

from pyrelago.world.assets.meshes import read_lods
from pyrelago.world.assets.prefab import Part, Piece, PieceFinish, PieceForm, PrefabLibrary
from pyrelago.world.assets.sources.model import Model
from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.triangles import Mesh

_CYLINDER_SIDES = 12
# The kinds of face, as piece.vert numbers them. Each has its own mapping of the finish.
_FRONT_OR_BACK = 0
_LEFT_OR_RIGHT = 1
_CAP = 2
_CURVED = 3


def pieces_of(part: Part) -> tuple[Piece, ...]:
    """Return the pieces that a part is drawn as. A part that lists none is drawn as its bare shape."""
    width, height, depth = part.size
    size = (min(width, depth), height, min(width, depth)) if part.round else part.size
    form = PieceForm.BARREL if part.round else PieceForm.BOX
    return part.pieces or (Piece(at=part.at, size=size, form=form, finish=PieceFinish.BOARDS),)


def read_piece_lods(file: Model) -> tuple[Mesh, ...]:
    """Return an imported piece's levels of detail, finest first, in a unit box that stands on the origin."""
    return read_lods(file, standing=False)


def build_piece_mesh(piece: Piece, prefabs: PrefabLibrary, level: int = 0) -> tuple[Mesh, Array]:
    """Return a piece's mesh in its prefab's frame, and each corner's texture coordinates in metres.

    The shape matches what piece.vert draws. `level` is the level of detail of an imported piece.
    """
    if piece.model:
        return _imported_mesh(piece, prefabs.models[piece.model], level)
    return _built_in_mesh(piece)


def unit_box_vertices() -> Array:
    """Return the triangles of a unit box that stands on the origin, as rows of x, y, z and the kind of face."""
    square = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)]) / 2
    return _prism(square, (0, 1), [_FRONT_OR_BACK, _LEFT_OR_RIGHT] * 2)


def unit_cylinder_vertices() -> Array:
    """Return the triangles of a unit cylinder that stands on the origin, as rows of x, y, z and the kind of face."""
    angles = -np.arange(_CYLINDER_SIDES) * 2 * np.pi / _CYLINDER_SIDES
    circle = np.column_stack([np.cos(angles), np.sin(angles)]) / 2
    return _prism(circle, (0, 0.33, 0.67, 1), [_CURVED] * _CYLINDER_SIDES)


def _imported_mesh(piece: Piece, file: Model, level: int) -> tuple[Mesh, Array]:
    levels = read_piece_lods(file)
    mesh = levels[min(level, len(levels) - 1)]
    corners = mesh.corners * piece.size
    facing_axis = abs(mesh.normals).argmax(1)[:, None, None]
    uv = np.choose(facing_axis, (corners[..., [2, 1]], corners[..., [2, 0]], corners[..., :2]))
    return mesh.transformed(piece.size, piece.at), uv


def _built_in_mesh(piece: Piece) -> tuple[Mesh, Array]:
    is_boxy = piece.form in (PieceForm.BOX, PieceForm.GABLE)
    x, y, z, face = (unit_box_vertices() if is_boxy else unit_cylinder_vertices()).T
    x, y, z = np.array(_deform(piece.form, x, y, z)) * np.array(piece.size)[:, None]
    around_m = 0.5 * piece.size[0] * abs(np.arctan2(z, x))
    uv = np.column_stack([np.choose(face.astype(int), (x, z, z, around_m)), np.where(face == _CAP, x, y)])
    corners = (np.column_stack([x, y + x * piece.slant[0] + z * piece.slant[1], z]) + piece.at).reshape(-1, 3, 3)
    colour = (np.frombuffer(bytes.fromhex(piece.colour[1:]), np.uint8) / 255) ** 2
    return Mesh(corners, np.broadcast_to(colour, corners.shape), np.zeros(len(corners), bool)), uv.reshape(-1, 3, 2)


def _deform(form: PieceForm, x: Array, y: Array, z: Array) -> tuple[Array, Array, Array]:
    """Bend the corners of the unit box or cylinder into a form."""
    match form:
        case PieceForm.GABLE:
            return x * (1 - y), y, z
        case PieceForm.BARREL:
            girth = 1 - 0.24 * abs(y - 0.5)
            return x * girth, y, z * girth
        case PieceForm.CONE:
            girth = 1 - y * (0.75 + 0.25 * y)
            return x * girth, y, z * girth
        case PieceForm.WHEEL:
            return y - 0.5, 0.5 - x, z
        case PieceForm.BOX:
            return x, y, z


def _prism(outline: Array, heights: tuple[float, ...], faces: list[int]) -> Array:
    """Extrude an outline through rings at these heights, into rows of x, y, z and the kind of face."""
    rings = [[(x, y, z) for x, z in outline.tolist()] for y in heights]
    corners = []
    for side, face in enumerate(faces):
        next_side = (side + 1) % len(faces)
        for low, high in pairwise(rings):
            corners += [
                (*at, face)
                for at in (low[side], low[next_side], high[next_side], low[side], high[next_side], high[side])
            ]
        if 0 < side < len(faces) - 1:
            caps = rings[-1][0], rings[-1][side], rings[-1][next_side], rings[0][0], rings[0][next_side], rings[0][side]
            corners += [(*at, _CAP) for at in caps]
    return np.array(corners)
