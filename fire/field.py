"""The solver's cells for one island, filled in block by block as the fire comes near."""

import math
from collections.abc import Iterator

import numpy as np

from pyrelago.fire.conditions import Conditions
from pyrelago.fire.ellipse import fill_costs
from pyrelago.fire.front import BLOCK, CELL, FIREPROOF, IDLE, NO_CORNER, UNKNOWN
from pyrelago.world.arrays import Array
from pyrelago.world.grid import Key, Rect
from pyrelago.world.jit import kernel
from pyrelago.world.region import Region


class Field:
    """The array spans the island, but zeroed pages cost nothing until written: a small fire uses little memory."""

    def __init__(self, conditions: Conditions) -> None:
        self.conditions = conditions
        self.grid = grid = conditions.island.grid
        self.width = grid.columns + 2
        self._bordered = np.zeros((grid.rows + 2, self.width), CELL)
        self.flat = self._bordered.reshape(-1)
        self.cells = self._bordered[1:-1, 1:-1]
        self.touched = np.zeros((-(-grid.rows // BLOCK), -(-grid.columns // BLOCK)), np.bool_)
        """The blocks whose times may have changed since `take_touched`."""
        self._known: dict[Key, dict[Region, Array]] = {}
        """Each block that is filled in, with the regions that it came from: its neighbours will want them too."""

    @property
    def nbytes(self) -> int:
        regions = {region for held in self._known.values() for region in held}
        return len(self._known) * BLOCK * BLOCK * CELL.itemsize + sum(region.nbytes for region in regions)

    def index(self, row: int, column: int) -> int:
        return (row + 1) * self.width + column + 1

    def discover_around(self, index: int) -> None:
        """Fill in the blocks that hold a cell and its neighbours."""
        row, column = divmod(index - self.width - 1, self.width)
        for key in self.grid.tiles_in(Rect(row, column, row + 1, column + 1).grown(1), BLOCK):
            if key not in self._known:
                self._fill(key)

    def knows_any(self, rect: Rect) -> bool:
        return any(key in self._known for key in self.grid.tiles_in(rect, BLOCK))

    def earliest_s(self, rect: Rect) -> float:
        """When the fire first reaches a block, as far as it has been solved."""
        cells = self.cells[rect.clipped(self.grid.rect).slices]
        return float(np.min(cells["time"], where=cells["cost"] != UNKNOWN, initial=np.inf))

    def refill(self, conditions: Conditions, changed: list[Rect]) -> None:
        """Take up new conditions, which differ only in these blocks of ground."""
        self.conditions = conditions
        for key in {key for rect in changed for key in self.grid.tiles_in(rect, BLOCK)} & set(self._known):
            self._fill(key)

    def forget_from(self, time_s: float) -> None:
        """Make unburnt every cell that the fire reaches at this time or later."""
        for key in self._known:
            self.touched[key] |= _forget_from(self.cells[self.grid.tile_rect(key, BLOCK).slices], time_s)

    def touch(self, indices: Array) -> None:
        rows, columns = np.divmod(indices - self.width - 1, self.width)
        self.touched[rows // BLOCK, columns // BLOCK] = True

    def take_touched(self, before_s: float) -> Iterator[tuple[Key, Array]]:
        """The arrival times of each region that has changed since the last call, as far as `before_s`."""
        blocks = [self.grid.tile_rect((row, column), BLOCK) for row, column in np.argwhere(self.touched).tolist()]
        self.touched[:] = False
        for key in sorted({key for rect in blocks for key in self.grid.regions_in(rect)}):
            yield key, _times_before(self.cells[self.grid.region_rect(key).slices], before_s)

    def _fill(self, key: Key) -> None:
        conditions, rect = self.conditions, self.grid.tile_rect(key, BLOCK)
        island, margin = conditions.island, rect.grown(1).clipped(self.grid.rect)
        self._known[key] = island.load(margin)
        fill_costs(
            self.cells[rect.slices],
            island.height.read(margin),
            rect.top - margin.top,
            rect.left - margin.left,
            island.material.read(rect),
            island.flammability.read(rect),
            island.wind.read(rect),
            conditions.spread_m_s,
            conditions.wind_response,
            conditions.weather,
        )
        around = self._bordered[rect.grown(1).moved(1, 1).slices]
        overhang = (rect.top == 0, rect.bottom == self.grid.rows, rect.left == 0, rect.right == self.grid.columns)
        for edge, off_island in zip((around[0], around[-1], around[:, 0], around[:, -1]), overhang, strict=True):
            if off_island:
                edge[:] = (math.inf, 0.0, NO_CORNER, FIREPROOF, 0.0, 0.0, IDLE)


@kernel
def _forget_from(cells: Array, time_s: float) -> bool:
    forgot = False
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            cell = cells[row, column]
            if time_s <= cell["time"] < math.inf:
                cell["time"], cell["due"] = math.inf, IDLE
                forgot = True
    return forgot


@kernel
def _times_before(cells: Array, before_s: float) -> Array:
    times = np.empty(cells.shape, np.float32)
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            cell = cells[row, column]
            times[row, column] = cell["time"] if cell["cost"] != UNKNOWN and cell["time"] < before_s else math.inf
    return times
