"""The solver's cells for one island, filled in block by block as the fire comes near."""

import math
import mmap

import numpy as np

from pyrelago.fire.conditions import Conditions
from pyrelago.fire.groundwork import Groundwork
from pyrelago.fire.kernels.filling import fill_block
from pyrelago.fire.kernels.sampling import mark_trees
from pyrelago.fire.kernels.state import (
    BEND,
    BLOCK,
    CELL,
    FIREPROOF,
    FRONT,
    IDLE,
    NO_CORNER,
    SITE,
    STAND,
    UNKNOWN,
    UNSHAPED,
)
from pyrelago.fire.weather import winds_of_keys
from pyrelago.world.arrays import Array
from pyrelago.world.grid import Key, Rect
from pyrelago.world.jit import kernel
from pyrelago.world.plants import PLACED
from pyrelago.world.region import Region

_HEIGHT = np.dtype(np.float32)


class Field:
    """The arrays span the island, but zeroed pages cost nothing until written: a small fire uses little memory."""

    def __init__(self, conditions: Conditions, groundwork: Groundwork) -> None:
        self.conditions, self.groundwork, self.flow = conditions, groundwork, groundwork.flow
        self.grid = grid = conditions.island.grid
        self.width = grid.columns + 2
        self._bordered = np.zeros((grid.rows + 2, self.width), CELL)
        maps = [_sparse_zeros(self._bordered.shape, kind) for kind in (SITE, STAND, _HEIGHT, BEND)]
        self.flat = self._bordered.ravel()
        self.flat_maps = tuple(one.ravel() for one in maps)
        """The sites, stands, heights and bends."""
        self.cells = self._bordered[1:-1, 1:-1]
        self._sites, self._stands, self._heights, self._bends = (one[1:-1, 1:-1] for one in maps)
        self.touched = np.zeros((-(-grid.rows // BLOCK), -(-grid.columns // BLOCK)), np.bool_)
        """The blocks whose times may have changed since `take_touched`."""
        self.sited: set[Key] = set()
        """The blocks in which any site is kept, because more than a steady spread can happen there."""
        self._known: dict[Key, dict[Region, Array]] = {}
        """Each block that is filled in, with the regions that it came from: its neighbours will want them too."""
        self._begin()

    def clear(self, conditions: Conditions) -> None:
        """For another fire on the same groundwork. Fresh pages would cost more, and threads would queue for them."""
        for key in self._known:
            rect = self.grid.tile_rect(key, BLOCK)
            for array in (self.cells, self._stands, *[self._sites] * (key in self.sited)):
                array[rect.slices].view(np.uint8).fill(0)
        self.conditions, self.sited, self._known, self.touched[:] = conditions, set(), {}, False
        self._begin()

    def _begin(self) -> None:
        conditions = self.conditions
        self.start = np.zeros(1, FRONT)
        self.start["rules"], self.start["width"] = conditions.rules, self.width
        self.start["ticks_a_second"], self.start["changing"] = 1 / conditions.settings.tick_s, not conditions.steady
        self.start["wind_east"], self.start["wind_south"] = winds_of_keys(conditions.rules, conditions.keys, [0])[0]
        """The `FRONT` at time 0, but for its queue."""

    @property
    def nbytes(self) -> int:
        regions = {region for held in self._known.values() for region in held}
        cells = len(self._known) * (CELL.itemsize + _HEIGHT.itemsize) + len(self.sited) * (
            SITE.itemsize + STAND.itemsize
        )
        return cells * BLOCK * BLOCK + sum(region.nbytes for region in regions) + self.flow.nbytes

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
        self.conditions, self.groundwork = conditions, Groundwork(conditions, self.flow, self.groundwork.town)
        for key in {key for rect in changed for key in self.grid.tiles_in(rect, BLOCK)} & set(self._known):
            self._fill(key)

    def forget_from(self, tick: int) -> None:
        """Make unburnt every cell that the fire reaches in this tick or later."""
        for key in self._known:
            block = self.grid.tile_rect(key, BLOCK).slices
            self.touched[key] |= _forget_from(self.cells[block], tick * self.conditions.settings.tick_s)
            if key in self.sited:
                _forget_sites_from(self.cells[block], self._sites[block], tick)

    def touch(self, indices: Array) -> None:
        rows, columns = np.divmod(indices - self.width - 1, self.width)
        self.touched[rows // BLOCK, columns // BLOCK] = True

    def take_touched(self) -> list[Key]:
        """The regions that have changed since the last call."""
        blocks = [self.grid.tile_rect((row, column), BLOCK) for row, column in np.argwhere(self.touched).tolist()]
        self.touched[:] = False
        return sorted({key for rect in blocks for key in self.grid.regions_in(rect)})

    def times(self, region: Key, before_s: float) -> Array:
        return _times_before(self.cells[self.grid.region_rect(region).slices], before_s)

    def sources(self, region: Key) -> Array:
        return self.cells["seed"][self.grid.region_rect(region).slices].copy()

    def _fill(self, key: Key) -> None:
        conditions, rect = self.conditions, self.grid.tile_rect(key, BLOCK)
        block, trees, regions = self.groundwork.plot(key, with_trees=key not in self._known)
        if trees is not None:
            self._stands.view(np.uint32)[rect.slices] = trees
        self._known[key], block = regions, block._replace(has_stands=block.has_stands or key in self.sited)
        self._heights[rect.slices] = block.height[block.top :, block.left :][: rect.shape[0], : rect.shape[1]]
        arrays = self.cells[rect.slices], self._sites[rect.slices], self._stands[rect.slices], self._bends[rect.slices]
        if fill_block(self.start, *arrays, block, conditions.fuels) or block.buildings.size or not conditions.steady:
            self.sited.add(key)
        around = self._bordered[rect.grown(1).moved(1, 1).slices]
        overhang = (rect.top == 0, rect.bottom == self.grid.rows, rect.left == 0, rect.right == self.grid.columns)
        for edge, off_island in zip((around[0], around[-1], around[:, 0], around[:, -1]), overhang, strict=True):
            if off_island:
                edge[:] = (math.inf, 0.0, NO_CORNER, 0, FIREPROOF, 0.0, 0.0, IDLE)


def _sparse_zeros(shape: tuple[int, ...], kind: np.dtype) -> Array:
    """numpy would ask for huge pages, and then writing one block clears a band as wide as the island."""
    return np.frombuffer(mmap.mmap(-1, math.prod(shape) * kind.itemsize, access=mmap.ACCESS_COPY), kind).reshape(shape)


def warm_up_field() -> None:
    """Compile the kernels that a first fire may not call."""
    cells, sites, stands = (np.zeros((2, 3), kind)[:, :2] for kind in (CELL, SITE, STAND))
    _forget_from(cells, 0.0)
    _forget_sites_from(cells, sites, 0)
    mark_trees(np.zeros(0, PLACED), np.zeros((0, 2)), 1.0, 1.0, 0, 0, stands)


@kernel
def _forget_from(cells: Array, time_s: float) -> bool:
    forgot = False
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            cell = cells[row, column]
            if time_s <= cell["time"] < math.inf:
                cell["time"], cell["due"], cell["seed"] = math.inf, IDLE, 0
                forgot = True
    return forgot


@kernel
def _forget_sites_from(cells: Array, sites: Array, tick: int) -> None:
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            cell, site = cells[row, column], sites[row, column]
            if site["caught"] > tick:
                site["caught"] = 0
            if site["shaped"] > tick:
                site["shaped"], cell["cost"], cell["drift_x"], cell["drift_z"] = 0, UNSHAPED, 0.0, 0.0


@kernel
def _times_before(cells: Array, before_s: float) -> Array:
    times = np.empty(cells.shape, np.float32)
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            cell = cells[row, column]
            times[row, column] = cell["time"] if cell["cost"] != UNKNOWN and cell["time"] < before_s else math.inf
    return times
