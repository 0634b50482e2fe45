"""Lays out the pieces that objects are built from as the instance rows that piece.vert reads."""

from functools import lru_cache
from itertools import chain

import numpy as np

from pyrelago.editor.scene.lines import rgba
from pyrelago.world.assets.piece_meshes import pieces_of
from pyrelago.world.assets.prefab import Piece, PieceFinish, PieceForm, PrefabLibrary
from pyrelago.world.assets.sources.model import SourceModel
from pyrelago.world.core.arrays import Array, concatenated_ranges
from pyrelago.world.objects.parts import PartTable
from pyrelago.world.objects.poses import EAST, LIFT, SOUTH, bases

PIECE_ATTRIBUTES = dict.fromkeys(
    ("a_base", "a_right", "a_up", "a_front", "a_size", "a_paint", "a_foot", "a_owner", "a_fire", "a_state"), 4
)
"""The attributes of a row, which piece.vert explains."""
_BASE, _RIGHT, _UP, _FRONT, _SIZE, _PAINT, _FOOT, _OWNER, _FIRE, _STATE = range(len(PIECE_ATTRIBUTES))
_VECTORS = slice(_BASE, _FRONT + 1)
_AXES = slice(_RIGHT, _FRONT + 1)
GROUND = _FOOT, 1
SHOWN = _FOOT, 3
SELECTED = _OWNER, 2
TINT = _STATE, 2
PREVIEW = _STATE, 3
DRAWN_FINELY = _FRONT, 3
"""Single numbers of a row, each as its attribute and its component."""
NEVER_S = 1e9
"""Stands for infinity, which a shader cannot do arithmetic with."""
BOX = "box"
ROUND = "round"
"""The names of the two built-in meshes."""
_SIDING = list(PieceFinish).index(PieceFinish.SIDING)


class PieceInstances:
    """One instance row for each piece of an island's objects, sorted by mesh. It notes which rows are changed.

    Its methods take the indices of some objects, and cost what those do.
    """

    def __init__(self, parts: PartTable, ground_m: Array) -> None:
        """`ground_m` has a height for each object. They are all shown, with nothing alight."""
        self._prefab_rows, meshes, first_pieces, first_parts = _prefab_rows(parts.prefabs)
        library_parts = (
            np.array([first_parts[one.prefab] for one in parts.placements], np.intp)[parts.objects["placement"]]
            + parts.objects["part"]
        )
        self._piece_counts = first_pieces[library_parts + 1] - first_pieces[library_parts]
        self._first_pieces = np.cumsum(self._piece_counts) - self._piece_counts
        pieces = concatenated_ranges(first_pieces[library_parts], self._piece_counts)
        order = np.argsort(meshes[pieces], kind="stable")
        self._library_pieces = pieces[order]
        self._rows_by_piece = np.argsort(order)
        plain_names, source_names = _mesh_names(parts.prefabs)
        used, starts = np.unique(meshes[self._library_pieces], return_index=True)
        spans = dict(zip(used.tolist(), map(slice, starts.tolist(), [*starts[1:].tolist(), len(pieces)]), strict=True))
        count = len(plain_names)
        self.spans = {plain_names[mesh]: span for mesh, span in spans.items() if mesh < count}
        """The rows of each plain mesh: `BOX`, `ROUND`, or the checksum of an imported one that kept no source."""
        self.source_spans = {source_names[mesh - count]: span for mesh, span in spans.items() if mesh >= count}
        """The rows of each model that has a source, by its checksum. They are the last."""
        self.first_source_row = min((span.start for span in self.source_spans.values()), default=len(pieces))

        self.rows = np.zeros((len(pieces), len(PIECE_ATTRIBUTES), 4), np.float32)
        self.rows[:, *SHOWN] = 1
        self.rows[:, *TINT] = NEVER_S
        self._unsupported = parts.objects["unsupported"].copy()
        self._changed: list[Array] = []
        everything = np.arange(len(parts))
        self.place(everything, parts, ground_m)
        self.set_outcomes(everything, None)
        self._changed = []

    def place(self, objects: Array, parts: PartTable, ground_m: Array) -> None:
        """Write how some objects stand and are painted. `parts` and `ground_m` have a row for each of them."""
        rows, owners = self._rows_of(objects)
        placements = parts.objects["placement"][owners]
        poses = parts.source.poses
        block = self._prefab_rows[self._library_pieces[rows]]
        block[:, _VECTORS, :3] = block[:, _VECTORS, :3] @ bases(poses).astype(np.float32)[placements].transpose(0, 2, 1)
        block[:, _BASE, 1] += poses[placements, LIFT]

        shapes = parts.objects["shape"]
        bottoms_m = shapes["bottom"].clip(0)
        block[:, _RIGHT, 3] = bottoms_m[owners]
        block[:, _UP, 3] = (shapes["top"] - bottoms_m).clip(1e-3)[owners]

        block[:, _PAINT, 3] = (block[:, _PAINT, 3] + parts.objects["key"][owners] % 997 / 997) % 1
        paints = np.array([rgba(one.paint)[:3] if one.paint else (-1, -1, -1) for one in parts.placements])
        paints = paints.reshape(-1, 3)
        painted = (block[:, _SIZE, 3] == _SIDING) & (paints[placements, 0] >= 0)
        block[painted, _PAINT, :3] = paints[placements[painted]]

        self.rows[rows, :_FOOT] = block
        self.rows[rows, _FOOT, :3] = np.column_stack(
            [poses[placements, EAST], ground_m[owners], poses[placements, SOUTH]]
        )
        self.rows[rows, _OWNER, :2] = _inward_directions(parts)[owners]
        self.rows[rows, _OWNER, 3] = objects[owners]
        self.rows[rows, _STATE, 1] = parts.objects["fuel_s"][owners]
        self._changed.append(rows)

    def set_values(self, objects: Array, field: tuple[int, int], values: Array | float) -> bool:
        """Write one number, such as `GROUND` or `SHOWN`, of some objects, and return whether that changes any."""
        values = np.broadcast_to(np.clip(values, -NEVER_S, NEVER_S), len(objects)).astype(np.float32)
        differs = self.rows[self._rows_by_piece[self._first_pieces[objects]], *field] != values
        rows, owners = self._rows_of(objects[differs])
        self.rows[rows, *field] = values[differs][owners]
        self._changed.append(rows)
        return bool(len(rows))

    def set_outcomes(self, objects: Array, outcomes: Array | None) -> bool:
        """Write when some objects burn and fall, and return whether any falls at another time than it did.

        `outcomes` has a `BURN_STATE` for every object. With None, they never burn.
        """
        for component, name in enumerate(("caught_s", "vented_s", "spent_s", "out_s")):
            self.set_values(objects, (_FIRE, component), np.inf if outcomes is None else outcomes[name][objects])
        fell_s = np.inf if outcomes is None else outcomes["fell_s"][objects]
        return self.set_values(objects, (_STATE, 0), np.where(self._unsupported[objects], -np.inf, fell_s))

    def take_changed_rows(self) -> Array:
        """Return the indices of the rows that have changed since the last call, in order."""
        changed = np.sort(np.concatenate([np.zeros(0, np.intp), *self._changed]))
        self._changed = []
        return changed[np.diff(changed, prepend=-1) > 0]

    def _rows_of(self, objects: Array) -> tuple[Array, Array]:
        """Return the rows of some objects' pieces, and for each row its object's position among them."""
        counts = self._piece_counts[objects]
        rows = self._rows_by_piece[concatenated_ranges(self._first_pieces[objects], counts)]
        return rows, np.repeat(np.arange(len(objects)), counts)


def piece_positions(rows: Array) -> Array:
    """Return the middle of the underside of each row's piece, from the island's origin."""
    return np.asarray(rows[:, _FOOT, :3] + rows[:, _BASE, :3])


def piece_sizes_m(rows: Array) -> Array:
    """Return the length of the longest edge of each row's piece, as it is scaled."""
    return np.asarray((rows[:, _SIZE, :3] * np.linalg.norm(rows[:, _AXES, :3], axis=2)).max(1))


def piece_spheres(rows: Array) -> Array:
    """Return each row's piece's middle, its diagonal or 0 if it is hidden, and how far it may reach as it falls."""
    edges = rows[:, _AXES, :3] * rows[:, _SIZE, :3, None]
    offsets = rows[:, _BASE, :3] + edges[:, 1] / 2
    diagonals_m = np.linalg.norm(edges, axis=(1, 2)) * rows[:, *SHOWN]
    return np.column_stack([rows[:, _FOOT, :3] + offsets, diagonals_m, diagonals_m + abs(offsets[:, 1])])


@lru_cache(maxsize=4)
def _mesh_names(prefabs: PrefabLibrary) -> tuple[list[str], list[str]]:
    """Return the names of a library's plain meshes, and of those that have sources, in the order of their numbers."""
    sources = {name: isinstance(model, SourceModel) for name, model in prefabs.models.items()}
    return [BOX, ROUND, *(name for name in sources if not sources[name])], [name for name in sources if sources[name]]


def _inward_directions(parts: PartTable) -> Array:
    """Return the level direction in which each object topples: toward its placement's origin, or else forward."""
    shapes = parts.objects["shape"]
    offsets = parts.source.poses[parts.objects["placement"], :LIFT] - np.column_stack([shapes["x"], shapes["z"]])
    distances_m = np.linalg.norm(offsets, axis=1, keepdims=True)
    forward = 0.6 * np.column_stack([-shapes["sin"], shapes["cos"]])
    return np.asarray(np.where(distances_m > 1e-6, offsets / distances_m.clip(1e-6), forward))


@lru_cache(maxsize=4)
def _prefab_rows(prefabs: PrefabLibrary) -> tuple[Array, Array, Array, dict[str, int]]:
    """Return what all placements of a library's prefabs share.

    That is: a `_piece_row` for every piece of every part; each piece's mesh number; each part's first piece; and each
    prefab's first part, by its id.
    """
    pieces_by_part = [pieces_of(part) for prefab in prefabs.entries for part in prefab.parts]
    pieces = [piece for part in pieces_by_part for piece in part]
    rows = np.array(list(map(_piece_row, pieces)), np.float32).reshape(-1, _FOOT, 4)
    rows[:, _PAINT, 3] = np.arange(len(rows)) * 0.381966 % 1
    first_parts = np.cumsum([0, *(len(prefab.parts) for prefab in prefabs.entries)]).tolist()
    mesh_numbers = {name: number for number, name in enumerate(chain(*_mesh_names(prefabs)))}
    meshes = [
        mesh_numbers[piece.model] if piece.model else piece.form not in (PieceForm.BOX, PieceForm.GABLE)
        for piece in pieces
    ]
    return (
        rows,
        np.array(meshes, np.int32),
        np.cumsum([0, *map(len, pieces_by_part)]),
        dict(zip(prefabs.by_id, first_parts, strict=False)),
    )


def _piece_row(piece: Piece) -> list[tuple[float, ...]]:
    """Return a piece's attributes from `a_base` to `a_paint`, in its prefab's frame."""
    return [
        (*piece.at, 0 if piece.model else list(PieceForm).index(piece.form)),
        (1, piece.slant[0], 0, 0),
        (0, 1, 0, 0),
        (0, piece.slant[1], 1, 0),
        (*piece.size, list(PieceFinish).index(piece.finish)),
        tuple(rgba(piece.colour, 0)),
    ]
