"""Merging the regions of one layer or raster, or an island's plants, with one question for each patch in conflict."""

import math
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import product

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid, TileKey
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.modifiers.core.ground import PLANTS_GROUP
from pyrelago.world.storage.files.array_file import ArrayFile
from pyrelago.world.storage.files.layout import ARRAY_SUFFIX, key_name, path_parts, region_key_of
from pyrelago.world.storage.format.descriptions import describe_place
from pyrelago.world.version_control.merge.arrays import ArrayMerge, merge_arrays
from pyrelago.world.version_control.merge.questions import Option, Question, Side, Sides

_CELL_M = 32.0
"""Conflicts in the same or touching squares of this size are one patch, in whichever regions they lie."""
_VERBS = {
    "height": "sculpted the ground",
    "material": "painted the ground",
    "flammability": "painted flammability",
    "wind": "painted wind",
}


class GroupMerge:
    """The merge of those files of one layer, or of one island's plants, that both sides have changed."""

    def __init__(
        self,
        files: Mapping[str, Sequence[Sides[ArrayFile]]],
        grid: Grid,
        palettes: Sides[Container[str]],
        progress: Progress,
    ) -> None:
        """`files` has each file with any that are merged as one with it."""
        self._files = files
        self._grid = grid
        self._palettes = palettes
        first = next(iter(files))
        self._island_id, self._group, _ = path_parts(first)
        self._name = group_name(first)
        self.clean: dict[str, ArrayFile] = {}
        """The files that have no conflict, merged."""
        self._cells: dict[TileKey, tuple[int, Array, Array]] = {}
        """For each square with conflicts, how many, and the least and the greatest of their positions."""
        for path in track_progress(files, "Merging", progress):
            merge, positions_m = self._merge(path)
            if len(positions_m):
                self._note(positions_m)
            else:
                self.clean |= _packed(merge.settle(np.zeros(0, np.intp)))
        self._patches = list(_connected(set(self._cells)))

    def questions(self, on_island: str, owner: str) -> list[Question]:
        """Return a question for each patch. `on_island` names the island, and `owner` a raster's modifier."""
        return [self._question(patch, on_island, owner) for patch in self._patches]

    def settled(self, sides: Mapping[str, str], progress: Progress) -> dict[str, ArrayFile]:
        """Return all the files, given the side to take for each question, by its key."""
        cell_sides = {
            cell: list(Side).index(Side(sides[self._key(patch)])) for patch in self._patches for cell in patch
        }
        settled = dict(self.clean)
        for path in track_progress([path for path in self._files if path not in settled], "Merging", progress):
            merge, positions_m = self._merge(path)
            cells, which = _cells_of(positions_m)
            settled |= _packed(merge.settle(np.array([cell_sides[cell] for cell in cells])[which]))
        return settled

    def _merge(self, path: str) -> tuple[ArrayMerge, Array]:
        """Return a file's merge, and how far south and east on the island each of its conflicts is."""
        merge = merge_arrays(self._files[path], self._palettes)
        if merge is None:
            raise InputError(f"{path} does not have the same size on both sides. Restore it on the side that is wrong.")
        if self._group == PLANTS_GROUP:
            return merge, merge.conflicts
        corner = np.multiply(region_key_of(path), self._grid.region_side)
        return merge, (merge.conflicts + corner) * self._grid.spacing_m

    def _note(self, positions_m: Array) -> None:
        cells, which = _cells_of(positions_m)
        for index, cell in enumerate(cells):
            own = positions_m[which == index]
            count, low, high = self._cells.get(cell, (0, own[0], own[0]))
            self._cells[cell] = count + len(own), np.minimum(low, own.min(0)), np.maximum(high, own.max(0))

    def _key(self, patch: list[TileKey]) -> str:
        return f"{self._name}#{key_name(patch[0])}"

    def _question(self, patch: list[TileKey], on_island: str, owner: str) -> Question:
        counts, lows, highs = zip(*(self._cells[cell] for cell in patch), strict=True)
        origin = self._grid.origin[::-1]
        north, west = (np.min(lows, axis=0) + origin).tolist()
        south, east = (np.max(highs, axis=0) + origin).tolist()
        middles = np.add(lows, highs) / 2 + origin
        z, x = middles[np.hypot(*(middles - np.average(middles, 0, counts)).T).argmin()].tolist()
        where = describe_place((x, z)) + on_island
        if self._group == PLANTS_GROUP:
            spots = f"{sum(counts):,} spot{'' if sum(counts) == 1 else 's'}"
            message = f"Both sides changed the plants differently in {spots}{where}."
        else:
            area_m2 = math.ceil(sum(counts) * self._grid.spacing_m**2)
            action = _VERBS.get(self._group, f"changed {owner}")
            message = f"Both sides {action} differently over {area_m2:,} m²{where}."
        options = Option(Side.MINE, "Keep mine there"), Option(Side.THEIRS, "Take theirs there")
        return Question(self._key(patch), message, options, self._island_id, (x, z), (west, north, east, south))


def group_name(path: str) -> str:
    """Return what the paths of all the files of one layer, of one raster or of an island's plants start with."""
    return path.removesuffix(key_name(region_key_of(path)) + ARRAY_SUFFIX)[:-1]


def _packed(files: Sequence[ArrayFile]) -> dict[str, ArrayFile]:
    """Return files by their paths as their compressed bytes, which take far less memory than their arrays."""
    return {file.path: ArrayFile.from_bytes(file.path, file.read()) for file in files}


def _cells_of(positions_m: Array) -> tuple[list[TileKey], Array]:
    """Return the squares that some positions are in, and the index among them of each position's."""
    rows, columns = (positions_m // _CELL_M).astype(np.int64).T
    codes, which = np.unique(rows << 16 | columns, return_inverse=True)
    return [divmod(code, 2**16) for code in codes.tolist()], which


def _connected(cells: set[TileKey]) -> Iterator[list[TileKey]]:
    """Yield each set of squares that touch, at a side or a corner. Its first is its least."""
    for first in sorted(cells):
        if first in cells:
            cells.remove(first)
            patch = [first]
            for row, column in patch:
                touching = cells.intersection(product(range(row - 1, row + 2), range(column - 1, column + 2)))
                cells -= touching
                patch += touching
            yield patch
