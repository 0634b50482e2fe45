"""Merging one array file: a layer's region sample by sample, and plants plant by plant."""

from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.layer import MATERIAL
from pyrelago.world.storage.files.array_file import LAYER_ARRAY, ArrayFile
from pyrelago.world.storage.files.layout import parse_key
from pyrelago.world.storage.files.legends import IdLegend
from pyrelago.world.vegetation.plants import PACKED_PLANT, sort_plants, unpack_chunk
from pyrelago.world.version_control.merge.questions import Sides

BASE, MINE, THEIRS = range(3)
"""The position of each side in `Sides`."""
_NO_PLANTS = np.empty(0, PACKED_PLANT)
_POSITION_BITS = np.uint64(2**32 - 1)
"""Of a `PACKED_PLANT` that is read as one integer."""


class ArrayMerge(NamedTuple):
    """An array file's merge, apart from the samples or plants that are in conflict."""

    conflicts: Array
    """For a layer, the row and column of each within the region. For plants, metres south and east on the island."""
    settle: Callable[[Array], list[ArrayFile]]
    """Returns the merged files, given the position in `Sides` of the version to take for each conflict."""


def merge_arrays(files: Sequence[Sides[ArrayFile]], palettes: Sides[Container[str]] | None = None) -> ArrayMerge | None:
    """Merge three versions of an array file, or return None if one side's must be taken whole.

    Several files are rasters over one region, in all of which each sample comes from the same side.
    `palettes` are the ids of each version's materials. With them, paint wins over what a removed material's heir took.
    """
    shapes = {file.header.shape for versions in files for file in versions}
    if len(shapes) > 1:
        return None
    legend = IdLegend.union([file.legend for versions in files for file in versions])
    arrays = [Sides(*(file.read_arrays(legend) for file in versions)) for versions in files]
    if shapes == {None}:
        return _merge_plants(files[0].mine.path, arrays[0], legend)
    return _merge_layers(files, [Sides(*(own[LAYER_ARRAY] for own in one)) for one in arrays], legend, palettes)


def _differs(first: Array, second: Array) -> Array:
    """Return which samples differ. The channels of one count together."""
    return np.asarray((first != second).reshape(*first.shape[:2], -1).any(axis=2))


def _merge_layers(
    files: Sequence[Sides[ArrayFile]],
    layers: Sequence[Sides[Array]],
    legend: IdLegend,
    palettes: Sides[Container[str]] | None,
) -> ArrayMerge:
    def changes(side: int) -> tuple[Array, Array]:
        """Return the samples that a side has changed, and those of them that it did not merely inherit."""
        changed = painted = np.zeros(layers[0].base.shape[:2], np.bool_)
        for values in layers:
            own = _differs(values.base, values[side])
            changed = changed | own
            if palettes and values.base.dtype == MATERIAL.dtype:
                own &= ~_inherited(values.base, values[side], legend, palettes[side])
            painted = painted | own
        return changed, painted

    by_me, painted_by_me = changes(MINE)
    by_them, painted_by_them = changes(THEIRS)
    by_me &= painted_by_me | ~painted_by_them
    by_them &= painted_by_them | ~painted_by_me
    in_conflict = by_me & by_them & np.logical_or.reduce([_differs(one.mine, one.theirs) for one in layers])

    def settle(sides: Array) -> list[ArrayFile]:
        chosen = np.where(by_them & ~by_me, THEIRS, MINE)
        chosen[in_conflict] = sides
        settled = []
        for versions, values in zip(files, layers, strict=True):
            merged = {LAYER_ARRAY: np.choose(chosen.reshape(chosen.shape + (1,) * (values.base.ndim - 2)), values)}
            settled.append(_with_facing(ArrayFile.from_arrays(versions.mine.path, merged.copy, legend), versions))
        return settled

    return ArrayMerge(np.argwhere(in_conflict), settle)


def _inherited(base: Array, side: Array, legend: IdLegend, palette: Container[str]) -> Array:
    """Return which samples a side changed only by removing their material. Its heir is what most of them became."""
    inherited = np.zeros(base.shape, np.bool_)
    for index, id in enumerate(legend.materials):
        if id not in palette and (had_it := base == index).any():
            inherited |= had_it & (side == np.bincount(side[had_it]).argmax())
    return inherited


def _with_facing(merged: ArrayFile, files: Sides[ArrayFile]) -> ArrayFile:
    """Return a height file with, for each edge, the facing edge that a side with that same edge last saw."""
    if not (merged.header.edges and all(len(file.header.edges) == len(file.header.facing) == 4 for file in files)):
        return merged
    facing = []
    for index, edge in enumerate(merged.header.edges):
        seen = [file.header.facing[index] for file in files[MINE:] if file.header.edges[index] == edge]
        facing.append(next((one for one in seen if one != files.base.header.facing[index]), (*seen, "")[0]))
    return merged.with_facing(tuple(facing))


def _merge_plants(path: str, arrays: Sides[dict[str, Array]], legend: IdLegend) -> ArrayMerge:
    """Merge chunks of plants. A plant is known by its position, so two different ones in one place are a conflict."""
    chunks = {
        name: _ChunkMerge(parse_key(name), Sides(*(own.get(name, _NO_PLANTS).view("<u8") for own in arrays)))
        for name in sorted({name for own in arrays for name in own})
    }
    conflicts = [chunk.conflicts() for chunk in chunks.values()]

    def settle(sides: Array) -> list[ArrayFile]:
        own_sides = np.split(sides, np.cumsum([len(one) for one in conflicts]))
        merged = {name: chunk.settled(own) for (name, chunk), own in zip(chunks.items(), own_sides, strict=False)}
        return [ArrayFile.from_arrays(path, lambda: merged, legend)]

    return ArrayMerge(np.concatenate([np.empty((0, 2)), *conflicts]), settle)


class _ChunkMerge:
    """Three versions of one chunk, whose plants are read as integers."""

    def __init__(self, key: TileKey, codes: Sides[Array]) -> None:
        self._key = key
        self._codes = codes
        self._by_them = _changed_positions(codes.base, codes.theirs)
        by_both = np.intersect1d(_changed_positions(codes.base, codes.mine), self._by_them)
        self._in_conflict = np.intersect1d(by_both, _changed_positions(codes.mine, codes.theirs))

    def conflicts(self) -> Array:
        plants = unpack_chunk(self._key, self._in_conflict.view(PACKED_PLANT))
        return np.column_stack([plants["z"], plants["x"]])

    def settled(self, sides: Array) -> Array:
        from_base = self._in_conflict[sides == BASE]
        from_theirs = np.setdiff1d(self._by_them, self._in_conflict[sides != THEIRS])
        base, mine, theirs = self._codes
        kept = (
            base[np.isin(base & _POSITION_BITS, from_base)],
            mine[~np.isin(mine & _POSITION_BITS, np.union1d(from_base, from_theirs))],
            theirs[np.isin(theirs & _POSITION_BITS, from_theirs)],
        )
        return sort_plants(np.concatenate(kept).view(PACKED_PLANT))


def _changed_positions(old: Array, new: Array) -> Array:
    """Return the positions at which two versions of a chunk do not have the same plants, as many times each."""
    codes, which = np.unique(np.concatenate([old, new]), return_inverse=True)
    surplus = np.bincount(which, np.repeat([-1, 1], [len(old), len(new)]), len(codes))
    return np.unique(codes[surplus != 0] & _POSITION_BITS)
