"""The solver's cells for one island, filled in block by block as the fire comes near."""

import math
import mmap

import numpy as np

from pyrelago.fire.solver.core.rasteriser import mark_trees
from pyrelago.fire.solver.core.records import (
    BLOCK_SIZE,
    BUILDING_WIND,
    CELL,
    CELL_DETAIL,
    CELL_TREE,
    FIREPROOF,
    NO_CORNER,
    NO_ELLIPSE,
    NOT_QUEUED,
    SOLVER_STATE,
    UNFILLED,
)
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.inputs.solver_inputs import SolverInputs
from pyrelago.fire.solver.kernels.block_fill import fill_block
from pyrelago.fire.solver.wind.weather import winds_from_keys
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect, TileKey
from pyrelago.world.core.jit import kernel
from pyrelago.world.core.region import Region
from pyrelago.world.vegetation.plants import UNPACKED_PLANT

_HEIGHT = np.dtype(np.float32)


class CellGrid:
    """The arrays span the island, but zeroed pages cost nothing until written: a small fire uses little memory."""

    def __init__(self, conditions: FireConditions, groundwork: SolverInputs) -> None:
        self.conditions = conditions
        self.inputs = groundwork
        self.flow = groundwork.flow
        self.grid = grid = conditions.island.grid
        self.width = grid.columns + 2
        self._bordered = np.zeros((grid.rows + 2, self.width), CELL)
        maps = [_sparse_zeros(self._bordered.shape, kind) for kind in (CELL_DETAIL, CELL_TREE, _HEIGHT, BUILDING_WIND)]
        self.flat_cells = self._bordered.ravel()
        self.flat_maps = tuple(one.ravel() for one in maps)
        """The sites, stands, heights and bends."""
        self.cells = self._bordered[1:-1, 1:-1]
        self._sites, self._stands, self._heights, self._bends = (one[1:-1, 1:-1] for one in maps)
        self.touched = np.zeros((-(-grid.rows // BLOCK_SIZE), -(-grid.columns // BLOCK_SIZE)), np.bool_)
        """The blocks whose times may have changed since `take_touched`."""
        self.detailed_blocks: set[TileKey] = set()
        """The blocks in which any site is kept, because more than a steady spread can happen there."""
        self._known: dict[TileKey, dict[Region, Array]] = {}
        """Each block that is filled in, with the regions that it came from: its neighbours will want them too."""
        self._begin()

    def clear(self, conditions: FireConditions) -> None:
        """For another fire on the same groundwork. Fresh pages would cost more, and threads would queue for them."""
        for key in self._known:
            rect = self.grid.tile_rect(key, BLOCK_SIZE)
            for array in (self.cells, self._stands, *[self._sites] * (key in self.detailed_blocks)):
                array[rect.slices].view(np.uint8).fill(0)
        self.conditions = conditions
        self.detailed_blocks = set()
        self._known = {}
        self.touched[:] = False
        self._begin()

    def _begin(self) -> None:
        conditions = self.conditions
        self.initial_state = np.zeros(1, SOLVER_STATE)
        self.initial_state["rules"] = conditions.params
        self.initial_state["width"] = self.width
        self.initial_state["ticks_a_second"] = 1 / conditions.settings.tick_s
        self.initial_state["changing"] = not conditions.is_steady
        self.initial_state["wind_east"], self.initial_state["wind_south"] = winds_from_keys(
            conditions.params, conditions.wind_keys, [0]
        )[0]
        """The `SOLVER_STATE` at time 0, but for its queue."""

    @property
    def nbytes(self) -> int:
        regions = {region for held in self._known.values() for region in held}
        cells = len(self._known) * (CELL.itemsize + _HEIGHT.itemsize) + len(self.detailed_blocks) * (
            CELL_DETAIL.itemsize + CELL_TREE.itemsize
        )
        return cells * BLOCK_SIZE * BLOCK_SIZE + sum(region.nbytes for region in regions) + self.flow.nbytes

    def index(self, row: int, column: int) -> int:
        return (row + 1) * self.width + column + 1

    def fill_around(self, index: int) -> None:
        """Fill in the blocks that hold a cell and its neighbours."""
        row, column = divmod(index - self.width - 1, self.width)
        for key in self.grid.tiles_in(Rect(row, column, row + 1, column + 1).grown(1), BLOCK_SIZE):
            if key not in self._known:
                self._fill(key)

    def any_filled(self, rect: Rect) -> bool:
        return any(key in self._known for key in self.grid.tiles_in(rect, BLOCK_SIZE))

    def earliest_s(self, rect: Rect) -> float:
        """When the fire first reaches a block, as far as it has been solved."""
        cells = self.cells[rect.clipped(self.grid.rect).slices]
        return float(np.min(cells["time"], where=cells["cost"] != UNFILLED, initial=np.inf))

    def refill(self, conditions: FireConditions, changed: list[Rect]) -> None:
        """Take up new conditions, which differ only in these blocks of ground."""
        self.conditions = conditions
        self.inputs = SolverInputs(conditions, self.flow, self.inputs.objects)
        for key in {key for rect in changed for key in self.grid.tiles_in(rect, BLOCK_SIZE)} & set(self._known):
            self._fill(key)

    def unburn_from(self, tick: int) -> None:
        """Make unburnt every cell that the fire reaches in this tick or later."""
        for key in self._known:
            block = self.grid.tile_rect(key, BLOCK_SIZE).slices
            self.touched[key] |= _unburn_cells(self.cells[block], tick * self.conditions.settings.tick_s)
            if key in self.detailed_blocks:
                _reset_details(self.cells[block], self._sites[block], tick)

    def touch(self, indices: Array) -> None:
        rows, columns = np.divmod(indices - self.width - 1, self.width)
        self.touched[rows // BLOCK_SIZE, columns // BLOCK_SIZE] = True

    def take_touched(self) -> list[TileKey]:
        """The regions that have changed since the last call."""
        blocks = [self.grid.tile_rect((row, column), BLOCK_SIZE) for row, column in np.argwhere(self.touched).tolist()]
        self.touched[:] = False
        return sorted({key for rect in blocks for key in self.grid.regions_in(rect)})

    def arrival_times(self, region: TileKey, before_s: float) -> Array:
        return _times_before(self.cells[self.grid.region_rect(region).slices], before_s)

    def seed_indices(self, region: TileKey) -> Array:
        return self.cells["seed"][self.grid.region_rect(region).slices].copy()

    def _fill(self, key: TileKey) -> None:
        conditions = self.conditions
        rect = self.grid.tile_rect(key, BLOCK_SIZE)
        block, trees, regions = self.inputs.block_inputs(key, with_trees=key not in self._known)
        if trees is not None:
            self._stands.view(np.uint32)[rect.slices] = trees
        self._known[key] = regions
        block = block._replace(has_trees=block.has_trees or key in self.detailed_blocks)
        self._heights[rect.slices] = block.height[block.top :, block.left :][: rect.shape[0], : rect.shape[1]]
        arrays = self.cells[rect.slices], self._sites[rect.slices], self._stands[rect.slices], self._bends[rect.slices]
        if (
            fill_block(self.initial_state, *arrays, block, conditions.fuels)
            or block.buildings.size
            or not conditions.is_steady
        ):
            self.detailed_blocks.add(key)
        around = self._bordered[rect.grown(1).moved(1, 1).slices]
        overhang = (rect.top == 0, rect.bottom == self.grid.rows, rect.left == 0, rect.right == self.grid.columns)
        for edge, off_island in zip((around[0], around[-1], around[:, 0], around[:, -1]), overhang, strict=True):
            if off_island:
                edge[:] = (math.inf, 0.0, NO_CORNER, 0, FIREPROOF, 0.0, 0.0, NOT_QUEUED)


def _sparse_zeros(shape: tuple[int, ...], kind: np.dtype) -> Array:
    """numpy would ask for huge pages, and then writing one block clears a band as wide as the island."""
    return np.frombuffer(mmap.mmap(-1, math.prod(shape) * kind.itemsize, access=mmap.ACCESS_COPY), kind).reshape(shape)


def load_grid_kernels() -> None:
    """Compile the kernels that a first fire may not call."""
    cells, sites, stands = (np.zeros((2, 3), kind)[:, :2] for kind in (CELL, CELL_DETAIL, CELL_TREE))
    _unburn_cells(cells, 0.0)
    _reset_details(cells, sites, 0)
    mark_trees(np.zeros(0, UNPACKED_PLANT), np.zeros((0, 2)), 1.0, 1.0, 0, 0, stands)


@kernel
def _unburn_cells(cells: Array, time_s: float) -> bool:
    forgot = False
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            cell = cells[row, column]
            if time_s <= cell["time"] < math.inf:
                cell["time"] = math.inf
                cell["due"] = NOT_QUEUED
                cell["seed"] = 0
                forgot = True
    return forgot


@kernel
def _reset_details(cells: Array, sites: Array, tick: int) -> None:
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            cell = cells[row, column]
            site = sites[row, column]
            if site["caught"] > tick:
                site["caught"] = 0
            if site["shaped"] > tick:
                site["shaped"] = 0
                cell["cost"] = NO_ELLIPSE
                cell["drift_x"] = 0.0
                cell["drift_z"] = 0.0


@kernel
def _times_before(cells: Array, before_s: float) -> Array:
    times = np.empty(cells.shape, np.float32)
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            cell = cells[row, column]
            times[row, column] = cell["time"] if cell["cost"] != UNFILLED and cell["time"] < before_s else math.inf
    return times
