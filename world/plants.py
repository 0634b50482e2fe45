"""An island's plants and rocks, as an immutable set of 128 m chunks."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.grid import Grid, Key
from pyrelago.world.region import Region

CHUNK_M = 128.0
PLANT = np.dtype([("x", "<u2"), ("z", "<u2"), ("prototype", "<u2"), ("turn", "u1"), ("size", "u1")])
"""`x` and `z` are 65,536ths of the chunk, `turn` 256ths of a circle and `size` 64ths of the prototype's height.

There is no `y`: a plant stands on the ground, wherever that is.
"""
PLACED = np.dtype([("x", "<f4"), ("z", "<f4"), ("prototype", "<u2"), ("turn", "<f4"), ("scale", "<f4")])
"""The same in metres from the island's origin, radians and a factor."""

_STEP_M = CHUNK_M / 2**16
_TURN = 2 * np.pi / 256
_FULL_SIZE = 64
LANDMARK_CELL_M = 16.0
_LANDMARK_LEAST_M = 3.0


@dataclass(frozen=True, eq=False)
class Plants:
    """A chunk is a `Region` of `PLANT` records, grouped by prototype. An empty chunk is not kept."""

    chunks: Mapping[Key, Region] = field(default_factory=dict)

    @property
    def count(self) -> int:
        return sum(chunk.shape[0] for chunk in self.chunks.values())


def chunk_counts(grid: Grid) -> tuple[int, int]:
    """How many rows and columns of chunks cover an island."""
    east_m, south_m = grid.extent_m
    return int(south_m // CHUNK_M) + 1, int(east_m // CHUNK_M) + 1


def into_chunks(plants: Array) -> Iterator[tuple[Key, Array]]:
    """Sort `PLACED` records into chunks of `PLANT` records."""
    (rows, z), (columns, x) = (np.divmod((plants[axis] / _STEP_M).astype(np.int64), 2**16) for axis in "zx")
    records = np.empty(len(plants), PLANT)
    records["x"], records["z"], records["prototype"] = x, z, plants["prototype"]
    records["turn"] = np.round(plants["turn"] / _TURN) % 256
    records["size"] = np.round(plants["scale"] * _FULL_SIZE).clip(1, 255)
    order = np.lexsort((x, z, plants["prototype"], columns, rows))
    keys, starts = np.unique((rows << 16 | columns)[order], return_index=True)
    for key, members in zip(keys.tolist(), np.split(order, starts[1:]), strict=False):
        yield divmod(key, 2**16), records[members]


def placed(key: Key, records: Array) -> Array:
    """A chunk's records as `PLACED` ones."""
    plants = np.empty(len(records), PLACED)
    plants["x"], plants["z"] = key[1] * CHUNK_M + records["x"] * _STEP_M, key[0] * CHUNK_M + records["z"] * _STEP_M
    plants["prototype"] = records["prototype"]
    plants["turn"], plants["scale"] = records["turn"] * _TURN, records["size"] / _FULL_SIZE
    return plants


def landmarks(records: Array, heights_m: Sequence[float]) -> Array:
    """Which of a chunk's plants stand for it from afar: the tallest in each 16 m cell, if that is a tree's height."""
    tall_m = np.append(heights_m, 0.0).take(records["prototype"], mode="clip") * records["size"] / _FULL_SIZE
    steps = round(LANDMARK_CELL_M / _STEP_M)
    cells = records["z"] // steps * 256 + records["x"] // steps
    order = np.argsort(-tall_m, kind="stable")
    chosen = np.zeros(len(records), np.bool_)
    chosen[order[np.unique(cells[order], return_index=True)[1]]] = True
    return np.asarray(chosen & (tall_m >= _LANDMARK_LEAST_M))
