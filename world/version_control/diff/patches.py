"""Gathering changed samples or plants into patches that hang together, with an outline for each."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid
from pyrelago.world.version_control.diff.change import ChangeShape
from pyrelago.world.version_control.diff.wording import place_text

MAX_PATCHES = 12
"""Of one kind on one island. The last stands for all the smaller ones too."""
_MAX_TILES_A_SIDE = 1024
_TILES_PER_ROW = 2**20
_TAGS = 2**20
_MAX_OUTLINES = 300
_MAX_OUTLINE_POINTS = 2000
_TALLY = np.dtype([("key", "i8"), ("count", "i8"), ("least", "f4"), ("most", "f4")])
"""What has changed with one tag in one tile. The key is the tile's number times `_TAGS`, plus the tag."""


class ChangedPatch(NamedTuple):
    """Changed samples or plants that lie together, or all the small patches that a list has no room for."""

    size: int
    """The number of samples or plants."""
    least: float
    most: float
    """The range of their amounts."""
    tags: dict[int, int]
    """How many have each tag, the commonest first."""
    pieces: int
    """How many separate patches it stands for."""
    place: tuple[float, float]
    """The world's x and z of a spot in it, as near to its middle as can be."""
    shape: ChangeShape

    @property
    def where(self) -> str:
        """The words that say where it is."""
        near = f"near {place_text(self.place)}"
        return near if self.pieces == 1 else f"in {self.pieces:,} smaller patches, the largest {near}"


class PatchFinder:
    """Collects what has changed on an island in square tiles, and joins tiles that touch into patches.

    It keeps one row for each tile and tag, however many samples it is given.
    """

    def __init__(self, grid: Grid, tile_m: float) -> None:
        """What is less than about `tile_m` apart is one patch. A large island has larger tiles."""
        self._grid = grid
        samples = max(round(tile_m / grid.spacing_m), math.ceil(max(grid.shape) / _MAX_TILES_A_SIDE))
        self._tile_m = samples * grid.spacing_m
        self._start_m = -grid.spacing_m / 2
        self._tallies: list[Array] = []

    def add(self, east_m: Array, south_m: Array, amounts: Array | float = 0, tags: Array | int = 0) -> None:
        """Note changes at some positions, each with an amount, and a small whole number that tells its sort."""
        if not len(east_m):
            return
        rows, columns = (((along_m - self._start_m) / self._tile_m).astype(np.int64) for along_m in (south_m, east_m))
        keys = (rows * _TILES_PER_ROW + columns) * _TAGS + tags
        order = np.argsort(keys, kind="stable")
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        amounts = np.broadcast_to(amounts, keys.shape)[order]
        tallies = np.empty(len(starts), _TALLY)
        tallies["key"] = keys[order[starts]]
        tallies["count"] = np.diff(starts, append=len(keys))
        tallies["least"] = np.minimum.reduceat(amounts, starts)
        tallies["most"] = np.maximum.reduceat(amounts, starts)
        self._tallies.append(tallies)

    def patches(self) -> list[ChangedPatch]:
        """Return up to `MAX_PATCHES` patches, the largest first."""
        if not self._tallies:
            return []
        tallies = np.concatenate(self._tallies)
        tiles, tile_indices = np.unique(tallies["key"] // _TAGS, return_inverse=True)
        labels = np.unique(_connected_components(tiles), return_inverse=True)[1][tile_indices]
        ranks = np.argsort(np.argsort(-np.bincount(labels, tallies["count"]), kind="stable"))[labels]
        listed = np.minimum(ranks, MAX_PATCHES - 1)
        return [self._patch(tallies[listed == rank], ranks[listed == rank]) for rank in range(listed.max() + 1)]

    def _patch(self, tallies: Array, ranks: Array) -> ChangedPatch:
        tiles, tags = np.divmod(tallies["key"], _TAGS)
        cells = np.column_stack(np.divmod(tiles, _TILES_PER_ROW)[::-1])
        is_largest = ranks == ranks.min()
        middle = np.average(cells[is_largest], axis=0, weights=tallies["count"][is_largest])
        nearest = cells[is_largest][np.hypot(*(cells[is_largest] - middle).T).argmin()]
        spot = middle if np.abs(middle - nearest).max() <= 0.5 else nearest
        x, z = (self._metres(spot + 0.5) + self._grid.origin).round(1).tolist()
        counts = np.bincount(tags, tallies["count"]).astype(int)
        return ChangedPatch(
            int(counts.sum()),
            float(tallies["least"].min()),
            float(tallies["most"].max()),
            {int(tag): int(counts[tag]) for tag in sorted(np.flatnonzero(counts), key=lambda tag: -counts[tag])},
            int(np.ptp(ranks)) + 1,
            (x, z),
            ChangeShape(tuple(map(self._metres, _outlines(cells)))),
        )

    def _metres(self, tile_positions: Array) -> Array:
        return np.asarray((self._start_m + tile_positions * self._tile_m).clip(0, self._grid.extent_m))


def _connected_components(tiles: Array) -> Array:
    """Label sorted tile numbers, so that tiles that touch at a side or a corner have one label.

    This is union-find on whole arrays: each round hooks roots onto lower ones, and then flattens the trees.
    """
    neighbours = tiles[:, None] + (1, _TILES_PER_ROW - 1, _TILES_PER_ROW, _TILES_PER_ROW + 1)
    found = tiles.searchsorted(neighbours).clip(max=len(tiles) - 1)
    firsts, sides = np.nonzero(tiles[found] == neighbours)
    seconds = found[firsts, sides]
    labels = np.arange(len(tiles))
    while (apart := labels[firsts] != labels[seconds]).any():
        firsts, seconds = labels[firsts[apart]], labels[seconds[apart]]
        np.minimum.at(labels, np.maximum(firsts, seconds), np.minimum(firsts, seconds))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    return labels


def _outlines(cells: Array) -> list[Array]:
    """Return the longest rings round some (column, row) tiles and round their holes, measured in tiles."""
    from rasterio.features import shapes

    corner = cells.min(0)
    mask = np.zeros(np.ptp(cells, axis=0)[::-1] + 1, np.uint8)
    mask[tuple((cells - corner).T[::-1])] = 1
    rings = [ring for polygon, _ in shapes(mask, mask.view(np.bool_)) for ring in polygon["coordinates"]]
    return [_smoothed(np.array(ring)) + corner for ring in sorted(rings, key=len, reverse=True)[:_MAX_OUTLINES]]


def _smoothed(ring: Array) -> Array:
    """Return a ring of tiles' edges without its stair steps, and with enough points to follow the ground."""
    corners_along = np.cumsum([0, *np.abs(np.diff(ring, axis=0)).sum(1)])
    length = corners_along[-1]
    along = np.linspace(0, length, int(min(max(length, 16), _MAX_OUTLINE_POINTS)), endpoint=False)
    points = np.column_stack([np.interp(along, corners_along, axis) for axis in ring.T])
    for _ in range(3):
        points = (np.roll(points, 1, axis=0) + 2 * points + np.roll(points, -1, axis=0)) / 4
    return np.vstack([points, points[:1]])
