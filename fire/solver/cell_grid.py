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
    """The solver's per-cell arrays for one island, filled in block by block as the fire comes near.

    The arrays span the island, but zeroed pages cost nothing until written, so a small fire uses little memory.
    """

    def __init__(self, conditions: FireConditions, inputs: SolverInputs) -> None:
        self.conditions = conditions
        self.inputs = inputs
        self.flow = inputs.flow
        grid = conditions.island.grid
        self.grid = grid
        self.width = grid.columns + 2
        self._bordered = np.zeros((grid.rows + 2, self.width), CELL)
        maps = [
            _sparse_zeros(self._bordered.shape, dtype) for dtype in (CELL_DETAIL, CELL_TREE, _HEIGHT, BUILDING_WIND)
        ]
        self.flat_cells = self._bordered.ravel()
        self.flat_maps = tuple(array.ravel() for array in maps)
        """The details, trees, heights and building winds, indexed as `flat_cells` is."""
        self.cells = self._bordered[1:-1, 1:-1]
        self._details, self._trees, self._heights, self._building_winds = (array[1:-1, 1:-1] for array in maps)
        self.touched = np.zeros((-(-grid.rows // BLOCK_SIZE), -(-grid.columns // BLOCK_SIZE)), np.bool_)
        """The blocks whose times may have changed since `take_touched`."""
        self.detailed_blocks: set[TileKey] = set()
        """The blocks in which any `CELL_DETAIL` is kept, because more than a steady spread can happen there."""
        self._filled: dict[TileKey, dict[Region, Array]] = {}
        """Each block that is filled in, with the regions that it came from, which its neighbours will need too."""
        self._reset_state()

    def clear(self, conditions: FireConditions) -> None:
        """Empty the grid for another fire on the same inputs.

        The memory is reused: fresh pages would cost more, and threads would queue for them.
        """
        for key in self._filled:
            rect = self.grid.tile_rect(key, BLOCK_SIZE)
            arrays = [self.cells, self._trees]
            if key in self.detailed_blocks:
                arrays.append(self._details)
            for array in arrays:
                array[rect.slices].view(np.uint8).fill(0)
        self.conditions = conditions
        self.detailed_blocks = set()
        self._filled = {}
        self.touched[:] = False
        self._reset_state()

    def _reset_state(self) -> None:
        conditions = self.conditions
        state = np.zeros(1, SOLVER_STATE)
        state["params"] = conditions.params
        state["width"] = self.width
        state["ticks_per_s"] = 1 / conditions.settings.tick_s
        state["wind_varies"] = not conditions.is_steady
        state["wind_east"], state["wind_south"] = winds_from_keys(conditions.params, conditions.wind_keys, [0])[0]
        self.initial_state = state
        """The `SOLVER_STATE` at time 0, apart from its queue."""

    @property
    def nbytes(self) -> int:
        """The memory that the filled blocks, their regions and the flow map take."""
        regions = {region for held in self._filled.values() for region in held}
        plain = len(self._filled) * (CELL.itemsize + _HEIGHT.itemsize)
        detailed = len(self.detailed_blocks) * (CELL_DETAIL.itemsize + CELL_TREE.itemsize)
        return (plain + detailed) * BLOCK_SIZE**2 + sum(region.nbytes for region in regions) + self.flow.nbytes

    def fill_around(self, index: int) -> None:
        """Fill in the blocks that hold a cell and its neighbours."""
        row, column = divmod(index - self.width - 1, self.width)
        for key in self.grid.tiles_in(Rect(row, column, row + 1, column + 1).grown(1), BLOCK_SIZE):
            if key not in self._filled:
                self._fill(key)

    def any_filled(self, rect: Rect) -> bool:
        """Return whether any block that overlaps a rectangle has been filled in."""
        return any(key in self._filled for key in self.grid.tiles_in(rect, BLOCK_SIZE))

    def earliest_s(self, rect: Rect) -> float:
        """Return when the fire first reaches a rectangle, as far as it has been solved."""
        cells = self.cells[rect.clipped(self.grid.rect).slices]
        return float(np.min(cells["time"], where=cells["cost"] != UNFILLED, initial=np.inf))

    def refill(self, conditions: FireConditions, changed: list[Rect]) -> None:
        """Switch to new conditions, which differ only in the `changed` rectangles of ground."""
        self.conditions = conditions
        self.inputs = SolverInputs(conditions, self.flow, self.inputs.objects)
        for key in {key for rect in changed for key in self.grid.tiles_in(rect, BLOCK_SIZE)} & set(self._filled):
            self._fill(key)

    def unburn_from(self, tick: int) -> None:
        """Make unburnt every cell that the fire reaches in this tick or later."""
        for key in self._filled:
            block = self.grid.tile_rect(key, BLOCK_SIZE).slices
            self.touched[key] |= _unburn_cells(self.cells[block], tick * self.conditions.settings.tick_s)
            if key in self.detailed_blocks:
                _reset_details(self.cells[block], self._details[block], tick)

    def touch(self, indices: Array) -> None:
        """Record that the arrival times of the cells with these indices have changed."""
        rows, columns = np.divmod(indices - self.width - 1, self.width)
        self.touched[rows // BLOCK_SIZE, columns // BLOCK_SIZE] = True

    def take_touched(self) -> list[TileKey]:
        """Return the regions whose arrival times may have changed since the last call."""
        blocks = [self.grid.tile_rect((row, column), BLOCK_SIZE) for row, column in np.argwhere(self.touched).tolist()]
        self.touched[:] = False
        return sorted({key for rect in blocks for key in self.grid.regions_in(rect)})

    def arrival_times(self, region: TileKey, before_s: float) -> Array:
        """Return a region's arrival times, with infinity for those that are not before `before_s`."""
        return _times_before(self.cells[self.grid.region_rect(region).slices], before_s)

    def seed_indices(self, region: TileKey) -> Array:
        """Return, for each cell of a region, the seed that its fire has spread from."""
        return self.cells["seed"][self.grid.region_rect(region).slices].copy()

    def _fill(self, key: TileKey) -> None:
        conditions = self.conditions
        rect = self.grid.tile_rect(key, BLOCK_SIZE)
        block, trees, regions = self.inputs.block_inputs(key, with_trees=key not in self._filled)
        if trees is not None:
            self._trees.view(np.uint32)[rect.slices] = trees
        self._filled[key] = regions
        block = block._replace(has_trees=block.has_trees or key in self.detailed_blocks)
        self._heights[rect.slices] = block.height[block.top :, block.left :][: rect.shape[0], : rect.shape[1]]
        has_emitters = fill_block(
            self.initial_state,
            self.cells[rect.slices],
            self._details[rect.slices],
            self._trees[rect.slices],
            self._building_winds[rect.slices],
            block,
            conditions.fuels,
        )
        if has_emitters or block.buildings.size or not conditions.is_steady:
            self.detailed_blocks.add(key)
        self._fireproof_border(rect)

    def _fireproof_border(self, rect: Rect) -> None:
        """Make the border cells fireproof wherever a block touches the edge of the island."""
        around = self._bordered[rect.grown(1).moved(1, 1).slices]
        overhang = (rect.top == 0, rect.bottom == self.grid.rows, rect.left == 0, rect.right == self.grid.columns)
        for edge, off_island in zip((around[0], around[-1], around[:, 0], around[:, -1]), overhang, strict=True):
            if off_island:
                edge[:] = (math.inf, 0.0, NO_CORNER, 0, FIREPROOF, 0.0, 0.0, NOT_QUEUED)


def _sparse_zeros(shape: tuple[int, ...], dtype: np.dtype) -> Array:
    """Return zeros in small pages.

    numpy asks for huge ones, so that writing a block clears a band across the island.
    """
    memory = mmap.mmap(-1, math.prod(shape) * dtype.itemsize, access=mmap.ACCESS_COPY)
    return np.frombuffer(memory, dtype).reshape(shape)


def load_grid_kernels() -> None:
    """Compile or load the grid's kernels that a first fire may not call."""
    cells, details, trees = (np.zeros((2, 3), dtype)[:, :2] for dtype in (CELL, CELL_DETAIL, CELL_TREE))
    _unburn_cells(cells, 0.0)
    _reset_details(cells, details, 0)
    mark_trees(np.zeros(0, UNPACKED_PLANT), np.zeros((0, 2)), 1.0, 1.0, 0, 0, trees)


@kernel
def _unburn_cells(cells: Array, time_s: float) -> bool:
    changed = False
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            cell = cells[row, column]
            if time_s <= cell["time"] < math.inf:
                cell["time"] = math.inf
                cell["due"] = NOT_QUEUED
                cell["seed"] = 0
                changed = True
    return changed


@kernel
def _reset_details(cells: Array, details: Array, tick: int) -> None:
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            cell = cells[row, column]
            detail = details[row, column]
            if detail["lit_tick"] > tick:
                detail["lit_tick"] = 0
            if detail["ellipse_tick"] > tick:
                detail["ellipse_tick"] = 0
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
