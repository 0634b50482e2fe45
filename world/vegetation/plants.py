"""An island's plants and rocks, as an immutable set of 128 m chunks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid, TileKey
from pyrelago.world.core.limits import MAX_ISLAND_PLANTS
from pyrelago.world.core.region import Region

CHUNK_M = 128.0
CLEARANCE_M = 1.0
"""The margin round a path or an object in which nothing grows."""
PACKED_PLANT = np.dtype([("x", "<u2"), ("z", "<u2"), ("prototype", "<u2"), ("turn", "u1"), ("size", "u1")])
"""A plant as a chunk stores it, in eight bytes.

`x` and `z` are 65,536ths of the chunk, `turn` 256ths of a circle and `size` 64ths of the prototype's height.
There is no `y`: a plant stands on the ground, wherever that is.
"""
UNPACKED_PLANT = np.dtype([("x", "<f4"), ("z", "<f4"), ("prototype", "<u2"), ("turn", "<f4"), ("scale", "<f4")])
"""A plant in working units: metres from the island's origin, a turn in radians and a scale factor."""

_STEP_M = CHUNK_M / 2**16
_TURN_STEP = 2 * np.pi / 256
_FULL_SIZE = 64
MAX_PLANT_SCALE = 255 / _FULL_SIZE
LANDMARK_CELL_M = 16.0
_MIN_LANDMARK_HEIGHT_M = 3.0


@dataclass(frozen=True, eq=False)
class Plants:
    """An island's plants, as immutable chunks.

    A chunk is a `Region` of `PACKED_PLANT` records, grouped by prototype. An empty chunk is not kept.
    """

    chunks: Mapping[TileKey, Region] = field(default_factory=dict)

    @property
    def count(self) -> int:
        """The number of plants. No file is read."""
        return sum(chunk.shape[0] for chunk in self.chunks.values())

    def with_chunks(self, changed: Mapping[TileKey, Array]) -> Plants:
        """Return the plants with these chunks' records replaced.

        The records are sorted, so the same plants always give the same bytes.
        """
        chunks = dict(self.chunks)
        for key, records in changed.items():
            if len(records):
                chunks[key] = Region.from_array(sort_plants(records))
            else:
                chunks.pop(key, None)
        return Plants(chunks) if changed else self

    def with_added(self, new: Iterable[tuple[TileKey, Array]]) -> Plants:
        """Return the plants with more `PACKED_PLANT` records added to some chunks."""

        def with_existing(key: TileKey, records: Array) -> Array:
            old = self.chunks.get(key)
            return np.concatenate([old.read().view("<u8"), records.view("<u8")]).view(PACKED_PLANT) if old else records

        return self.with_chunks({key: with_existing(key, records) for key, records in new})


def sort_plants(records: Array) -> Array:
    """Sort packed plants by prototype, then z, then x.

    Read as one integer, a record has those fields in its low bytes, so it is rotated for the sort.
    """
    codes = records.view("<u8")
    rotated = np.sort(codes << 16 | codes >> 48)
    return np.asarray((rotated >> 16 | rotated << 48).view(PACKED_PLANT))


def check_plant_count(count: int) -> None:
    """Raise `InputError` if this is more plants than an island may have."""
    if count > MAX_ISLAND_PLANTS:
        raise InputError(f"An island has up to {MAX_ISLAND_PLANTS:,} plants. Lower the density, or erase some.")


def chunks_near(positions: Array, margin_m: float) -> list[TileKey]:
    """Return the keys of the chunks that overlap the bounding box of some (x, z) positions, plus a margin."""
    left, top = ((positions.min(0) - margin_m) // CHUNK_M).astype(int).tolist()
    right, bottom = ((positions.max(0) + margin_m) // CHUNK_M).astype(int).tolist()
    return list(product(range(max(top, 0), bottom + 1), range(max(left, 0), right + 1)))


def chunk_counts(grid: Grid) -> tuple[int, int]:
    """Return the number of rows and of columns of chunks that cover an island."""
    east_m, south_m = grid.extent_m
    return int(south_m // CHUNK_M) + 1, int(east_m // CHUNK_M) + 1


def pack_into_chunks(plants: Array) -> Iterator[tuple[TileKey, Array]]:
    """Pack `UNPACKED_PLANT` records, and yield each chunk's key with its `PACKED_PLANT` records."""
    rows, z = np.divmod((plants["z"] / _STEP_M).astype(np.int64), 2**16)
    columns, x = np.divmod((plants["x"] / _STEP_M).astype(np.int64), 2**16)
    records = np.empty(len(plants), PACKED_PLANT)
    records["x"] = x
    records["z"] = z
    records["prototype"] = plants["prototype"]
    records["turn"] = np.round(plants["turn"] / _TURN_STEP) % 256
    records["size"] = np.round(plants["scale"] * _FULL_SIZE).clip(1, 255)
    codes = rows << 16 | columns
    order = np.argsort(codes, kind="stable")
    keys, starts = np.unique(codes[order], return_index=True)
    for key, members in zip(keys.tolist(), np.split(records.view("<u8")[order], starts[1:]), strict=False):
        yield divmod(key, 2**16), sort_plants(members.view(PACKED_PLANT))


def unpack_chunk(key: TileKey, records: Array) -> Array:
    """Convert a chunk's `PACKED_PLANT` records to `UNPACKED_PLANT` records."""
    plants = np.empty(len(records), UNPACKED_PLANT)
    plants["x"] = key[1] * CHUNK_M + records["x"] * _STEP_M
    plants["z"] = key[0] * CHUNK_M + records["z"] * _STEP_M
    plants["prototype"] = records["prototype"]
    plants["turn"] = records["turn"] * _TURN_STEP
    plants["scale"] = records["size"] / _FULL_SIZE
    return plants


def find_landmarks(records: Array, heights_m: Sequence[float]) -> Array:
    """Return which of a chunk's plants are landmarks, which represent the chunk from afar.

    A landmark is the tallest plant in its 16 m cell, if that is as tall as a tree. `heights_m` is by prototype.
    """
    plant_heights_m = np.append(heights_m, 0.0).take(records["prototype"], mode="clip") * records["size"] / _FULL_SIZE
    steps_per_cell = round(LANDMARK_CELL_M / _STEP_M)
    cells = records["z"] // steps_per_cell * 256 + records["x"] // steps_per_cell
    order = np.argsort(-plant_heights_m, kind="stable")
    is_tallest = np.zeros(len(records), np.bool_)
    is_tallest[order[np.unique(cells[order], return_index=True)[1]]] = True
    return np.asarray(is_tallest & (plant_heights_m >= _MIN_LANDMARK_HEIGHT_M))
