"""Objects' pieces as the instances that piece.vert reads."""

from functools import lru_cache

import numpy as np

from pyrelago.world.assets.piece_meshes import pieces_of
from pyrelago.world.assets.prefab import Part, Piece, PieceFinish, PieceForm, PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.parts import PartTable

PIECE_ATTRIBUTES = dict.fromkeys(("a_foot", "a_at", "a_size", "a_slant", "a_paint", "a_whose", "a_fire", "a_fate"), 4)
_FOOT, _AT, _SIZE, _SLANT, _PAINT, _WHOSE, _FIRE, _FATE = range(len(PIECE_ATTRIBUTES))
_NEVER_S = 1e9
"""Stands for infinity, which a shader cannot do sums with."""
BOX = "box"
ROUND = "round"


class PieceInstances:
    """A row for each piece, with those of one mesh together."""

    def __init__(self, parts: PartTable) -> None:
        looks, meshes, starts, firsts = _prefab_rows(parts.prefabs)
        placements = parts.objects["placement"]
        kinds = np.array([firsts[one.prefab] for one in parts.placements], np.intp)[placements] + parts.objects["part"]
        counts = starts[kinds + 1] - starts[kinds]
        owners = np.repeat(np.arange(len(parts)), counts)
        pieces = np.arange(len(owners)) + np.repeat(starts[kinds] - np.cumsum(counts) + counts, counts)
        order = np.argsort(meshes[pieces], kind="stable")
        self._rows: Array = looks[pieces[order]]
        self.parts = parts
        self._owners = owners[order]
        names = BOX, ROUND, *parts.prefabs.models
        ends = np.searchsorted(meshes[pieces[order]], range(len(names) + 1)).tolist()
        self.spans = {
            name: slice(start, end) for name, start, end in zip(names, ends, ends[1:], strict=False) if end > start
        }
        """The rows of each mesh: `BOX`, `ROUND`, or an imported one's checksum."""

        rows = self._rows
        whose = placements[self._owners]
        east_m, south_m, lift_m, turn_deg = parts.poses[whose].T
        rows[:, _FOOT] = np.column_stack([east_m, 0 * east_m, south_m, np.radians(turn_deg)])
        rows[:, _AT, 1] += lift_m
        rows[:, _SLANT, 2] += lift_m
        rows[:, _WHOSE, 2] = whose
        rows[:, _WHOSE, 3] = self._owners
        rows[:, _PAINT, 3] = (rows[:, _PAINT, 3] + parts.objects["key"][self._owners] % 997 / 997) % 1
        paints = np.array([_rgb(one.paint) if one.paint else (-1, -1, -1) for one in parts.placements]).reshape(-1, 3)
        painted = (rows[:, _SIZE, 3] == list(PieceFinish).index(PieceFinish.SIDING)) & (paints[whose, 0] >= 0)
        rows[painted, _PAINT, :3] = paints[whose[painted]]

    def update_rows(self, ground_m: Array, fates: Array | None, tints: Array | None, *, ghost: bool = False) -> Array:
        """Each argument has a value for each object."""
        objects = self.parts.objects
        states = np.full((len(objects), 2, 4), np.inf)
        states[objects["unsupported"], 1, 0] = -np.inf
        if fates is not None:
            states[:, 0] = np.column_stack([fates[name] for name in ("caught_s", "vented_s", "spent_s", "out_s")])
            states[:, 1, 0] = fates["fell_s"]
        states[:, 1, 1] = objects["fuel_s"]
        states[:, 1, 3] = ghost
        states[:, 1, 2] = np.inf if tints is None else tints
        self._rows[:, _FOOT, 1] = ground_m[self._owners]
        self._rows[:, _FIRE:] = states.clip(-_NEVER_S, _NEVER_S)[self._owners]
        return self._rows


@lru_cache(maxsize=4)
def _prefab_rows(kit: PrefabLibrary) -> tuple[Array, Array, Array, dict[str, int]]:
    """The rows of all the pieces in turn, each one's mesh, where each part's start, and each prefab's first part."""
    parts = [part for prefab in kit.entries for part in prefab.parts]
    listed = [[_row(part, piece) for piece in pieces_of(part)] for part in parts]
    rows = np.zeros((sum(map(len, listed)), len(PIECE_ATTRIBUTES), 4), np.float32)
    rows[:, _AT : _WHOSE + 1] = np.reshape([row for part in listed for row in part], (-1, _WHOSE, 4))
    rows[:, _PAINT, 3] = np.arange(len(rows)) * 0.381966 % 1
    firsts = np.cumsum([0, *(len(prefab.parts) for prefab in kit.entries)]).tolist()
    numbers = {checksum: number for number, checksum in enumerate(kit.models, 2)}
    meshes = [
        numbers[one.model] if one.model else one.form not in (PieceForm.BOX, PieceForm.GABLE)
        for part in parts
        for one in pieces_of(part)
    ]
    return (
        rows,
        np.array(meshes, np.int32),
        np.cumsum([0, *map(len, listed)]),
        dict(zip(kit.by_id, firsts, strict=False)),
    )


def _row(part: Part, piece: Piece) -> list[tuple[float, ...]]:
    x, bottom, z = part.at
    off_centre_m = float(np.hypot(x, z))
    inward = (-x / off_centre_m, -z / off_centre_m) if off_centre_m else (0, 0.6)
    return [
        (*piece.at, 0 if piece.model else list(PieceForm).index(piece.form)),
        (*piece.size, list(PieceFinish).index(piece.finish)),
        (*piece.slant, bottom, part.size[1]),
        (*_rgb(piece.colour), 0),
        (*inward, 0, 0),
    ]


def _rgb(colour: str) -> tuple[float, ...]:
    return tuple(channel / 255 for channel in bytes.fromhex(colour[1:]))
