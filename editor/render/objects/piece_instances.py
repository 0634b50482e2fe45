"""Lays out the pieces that objects are built from as the instance rows that piece.vert reads."""

from functools import lru_cache

import numpy as np

from pyrelago.editor.scene.lines import rgba
from pyrelago.world.assets.piece_meshes import pieces_of
from pyrelago.world.assets.prefab import Part, Piece, PieceFinish, PieceForm, PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.parts import PartTable

PIECE_ATTRIBUTES = dict.fromkeys(
    ("a_foot", "a_base", "a_size", "a_slant", "a_paint", "a_owner", "a_fire", "a_state"), 4
)
"""The attributes of a row, which piece.vert explains."""
_FOOT, _BASE, _SIZE, _SLANT, _PAINT, _OWNER, _FIRE, _STATE = range(len(PIECE_ATTRIBUTES))
_NEVER_S = 1e9
"""Stands for infinity, which a shader cannot do arithmetic with."""
BOX = "box"
ROUND = "round"
"""The names of the two built-in meshes."""


class PieceInstances:
    """One instance row for each piece of an island's objects, sorted by mesh."""

    def __init__(self, parts: PartTable) -> None:
        prefab_rows, meshes, first_pieces, first_parts = _prefab_rows(parts.prefabs)
        placements = parts.objects["placement"]
        library_parts = (
            np.array([first_parts[placement.prefab] for placement in parts.placements], np.intp)[placements]
            + parts.objects["part"]
        )
        counts = first_pieces[library_parts + 1] - first_pieces[library_parts]
        owners = np.repeat(np.arange(len(parts)), counts)
        pieces = np.arange(len(owners)) + np.repeat(first_pieces[library_parts] - np.cumsum(counts) + counts, counts)
        order = np.argsort(meshes[pieces], kind="stable")
        self._rows: Array = prefab_rows[pieces[order]]
        self.parts = parts
        self._owners = owners[order]
        """For each row, the index of the object that it is a piece of."""
        names = BOX, ROUND, *parts.prefabs.models
        ends = np.searchsorted(meshes[pieces[order]], range(len(names) + 1)).tolist()
        self.spans = {
            name: slice(start, end) for name, start, end in zip(names, ends, ends[1:], strict=False) if end > start
        }
        """The rows of each mesh: `BOX`, `ROUND`, or an imported one's checksum."""

        rows = self._rows
        piece_placements = placements[self._owners]
        east_m, south_m, lift_m, turn_deg = parts.poses[piece_placements].T
        rows[:, _FOOT] = np.column_stack([east_m, 0 * east_m, south_m, np.radians(turn_deg)])
        rows[:, _BASE, 1] += lift_m
        rows[:, _SLANT, 2] += lift_m
        rows[:, _OWNER, 2] = piece_placements
        rows[:, _OWNER, 3] = self._owners
        rows[:, _PAINT, 3] = (rows[:, _PAINT, 3] + parts.objects["key"][self._owners] % 997 / 997) % 1
        paints = np.array(
            [rgba(placement.paint)[:3] if placement.paint else (-1, -1, -1) for placement in parts.placements]
        ).reshape(-1, 3)
        painted = (rows[:, _SIZE, 3] == list(PieceFinish).index(PieceFinish.SIDING)) & (
            paints[piece_placements, 0] >= 0
        )
        rows[painted, _PAINT, :3] = paints[piece_placements[painted]]

    def update_rows(
        self, ground_m: Array, outcomes: Array | None, tints: Array | None, *, preview: bool = False
    ) -> Array:
        """Write the ground height, the fire's times and the overlay's value into the rows, and return the rows.

        Each array has an entry for each object.
        """
        objects = self.parts.objects
        fire_times_s = np.full((len(objects), 4), np.inf)
        states = np.full((len(objects), 4), np.inf)
        states[objects["unsupported"], 0] = -np.inf
        if outcomes is not None:
            fire_times_s[:] = np.column_stack([outcomes[name] for name in ("caught_s", "vented_s", "spent_s", "out_s")])
            states[:, 0] = outcomes["fell_s"]
        states[:, 1] = objects["fuel_s"]
        states[:, 2] = np.inf if tints is None else tints
        states[:, 3] = preview
        self._rows[:, _FOOT, 1] = ground_m[self._owners]
        self._rows[:, _FIRE] = fire_times_s.clip(-_NEVER_S, _NEVER_S)[self._owners]
        self._rows[:, _STATE] = states.clip(-_NEVER_S, _NEVER_S)[self._owners]
        return self._rows


@lru_cache(maxsize=4)
def _prefab_rows(prefabs: PrefabLibrary) -> tuple[Array, Array, Array, dict[str, int]]:
    """Return what all placements of a library's prefabs share.

    That is: a row for every piece of every part; each piece's mesh number; each part's first piece; and each prefab's
    first part, by its id.
    """
    parts = [part for prefab in prefabs.entries for part in prefab.parts]
    rows_by_part = [[_piece_row(part, piece) for piece in pieces_of(part)] for part in parts]
    rows = np.zeros((sum(map(len, rows_by_part)), len(PIECE_ATTRIBUTES), 4), np.float32)
    rows[:, _BASE : _OWNER + 1] = np.reshape([row for part in rows_by_part for row in part], (-1, _OWNER, 4))
    rows[:, _PAINT, 3] = np.arange(len(rows)) * 0.381966 % 1
    first_parts = np.cumsum([0, *(len(prefab.parts) for prefab in prefabs.entries)]).tolist()
    mesh_numbers = {checksum: number for number, checksum in enumerate(prefabs.models, 2)}
    meshes = [
        mesh_numbers[piece.model] if piece.model else piece.form not in (PieceForm.BOX, PieceForm.GABLE)
        for part in parts
        for piece in pieces_of(part)
    ]
    return (
        rows,
        np.array(meshes, np.int32),
        np.cumsum([0, *map(len, rows_by_part)]),
        dict(zip(prefabs.by_id, first_parts, strict=False)),
    )


def _piece_row(part: Part, piece: Piece) -> list[tuple[float, ...]]:
    """Return a piece's attributes from `a_base` to `a_owner`, in its prefab's frame."""
    x, bottom, z = part.at
    off_centre_m = float(np.hypot(x, z))
    inward = (-x / off_centre_m, -z / off_centre_m) if off_centre_m else (0, 0.6)
    return [
        (*piece.at, 0 if piece.model else list(PieceForm).index(piece.form)),
        (*piece.size, list(PieceFinish).index(piece.finish)),
        (*piece.slant, bottom, part.size[1]),
        tuple(rgba(piece.colour, 0)),
        (*inward, 0, 0),
    ]
