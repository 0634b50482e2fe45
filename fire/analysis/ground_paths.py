"""The path that ground fire took to a cell, read back from the arrival times."""

import numpy as np

from pyrelago.world.core.grid import Rect
from pyrelago.world.core.layer import Layer

Cell = tuple[int, int]
"""A sample's row and column."""

_SEARCH_RADII = (1, 3)
"""How far round a cell to look for an earlier one. In a strong wind a cell can be earlier than all its neighbours."""


class GroundPathTracer:
    """Traces the paths of ground fire backwards through a map of arrival times."""

    def __init__(self, arrival: Layer, seed_indices: Layer) -> None:
        corners = np.array([arrival.grid.region_rect(key) for key in arrival.regions])
        self._rect = Rect(*corners[:, :2].min(0).tolist(), *corners[:, 2:].max(0).tolist())
        self._times = arrival.read(self._rect)
        self._seeds = seed_indices.read(self._rect)

    def trace_back(self, cell: Cell) -> list[Cell]:
        """Return the corners of the path from a cell back to its seed, as straight as the burnt ground allows."""
        cells = [(cell[0] - self._rect.top, cell[1] - self._rect.left)]
        while earlier := next(filter(None, (self._earlier(cells[-1], radius) for radius in _SEARCH_RADII)), None):
            cells.append(earlier)
        kept = [cells[0], *self._corners(cells, 0, len(cells) - 1), cells[-1]] if len(cells) > 1 else cells
        return [(row + self._rect.top, column + self._rect.left) for row, column in kept]

    def _earlier(self, cell: Cell, radius: int) -> Cell | None:
        """Return the earliest cell within a radius that burned from the same seed, if any is earlier than `cell`."""
        top, left = max(cell[0] - radius, 0), max(cell[1] - radius, 0)
        window = np.s_[top : cell[0] + radius + 1, left : cell[1] + radius + 1]
        gain = np.where(self._seeds[window] == self._seeds[cell], self._times[cell] - self._times[window], 0)
        row, column = divmod(int(gain.argmax()), gain.shape[1])
        return (top + row, left + column) if gain[row, column] > 0 else None

    def _corners(self, cells: list[Cell], first: int, last: int) -> list[Cell]:
        """Return the cells between two of a path's that must be kept for every stretch to be straight."""
        if last - first < 2 or self._is_straight(cells[first], cells[last]):
            return []
        middle = (first + last) // 2
        return [*self._corners(cells, first, middle), cells[middle], *self._corners(cells, middle, last)]

    def _is_straight(self, later: Cell, earlier: Cell) -> bool:
        """Return whether the times fall all along the line between two cells, to within a few cells' worth."""
        count = max(abs(later[0] - earlier[0]), abs(later[1] - earlier[1])) + 1
        times = self._times[tuple(np.linspace(later, earlier, count).round().astype(np.intp).T)]
        slack_s = 3 * (times[0] - times[-1]) / count
        return bool(np.isfinite(times).all() and (times <= np.minimum.accumulate(times) + slack_s).all())
