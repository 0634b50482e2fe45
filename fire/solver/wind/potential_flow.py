"""Potential flow over a sheet of cells: the least change to a uniform wind that conserves the air's mass.

A cell's face lets through `conductance × (wind + the step in potential across it)`, and the potential is 0 beyond the
sheet. The flow is linear in the wind, so it is solved for a wind to the east and one to the south together. The method
is conjugate gradients, with a multigrid cycle as its preconditioner.
"""

from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import kernel

_TOLERANCE = 5e-3
_MAX_ITERATIONS = 40


class FaceConductances(NamedTuple):
    """How freely air passes through each cell's west face and north face, as float32.

    `west` has one more column than there are cells, and `north` one more row.
    """

    west: Array
    north: Array

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows and columns of cells."""
        return self.west.shape[0], self.north.shape[1]

    def coarser(self) -> "FaceConductances":
        """Return the conductances of a grid with half as many cells each way."""
        return FaceConductances(_coarsen(self.west), np.ascontiguousarray(_coarsen(self.north.T).T))


def _coarsen(west: Array) -> Array:
    lines = west[:, [*range(0, west.shape[1] - 1, 2), -1]]
    sums = lines[::2].copy()
    sums[: len(lines) // 2] += lines[1::2]
    return np.ascontiguousarray(sums / 2)


def solve_flow(faces: FaceConductances) -> Array:
    """Return each cell's matrix from the wind to the flow: east from east and from south, then south from each."""
    west, north = faces
    inflow = np.stack([np.diff(west, axis=1), np.diff(north, axis=0)])
    potential = _solve_potential(faces, np.pad(inflow, [(0, 0), (1, 1), (1, 1)]))
    across = west * (np.diff(potential[:, 1:-1], axis=2) + np.array([1, 0], np.float32)[:, None, None])
    down = north * (np.diff(potential[:, :, 1:-1], axis=1) + np.array([0, 1], np.float32)[:, None, None])
    east = (across[..., 1:] + across[..., :-1]) / np.maximum(west[:, 1:] + west[:, :-1], 1e-6)
    south = (down[:, 1:] + down[:, :-1]) / np.maximum(north[1:] + north[:-1], 1e-6)
    return np.stack([*east, *south], axis=-1)


def _solve_potential(faces: FaceConductances, residual: Array) -> Array:
    """Find the potential by conjugate gradients. All the arrays are 2 × rows × columns, with a border of zeros."""
    levels = [faces]
    while max(levels[-1].shape) > 1:
        levels.append(levels[-1].coarser())
    potential, response, no_source = (np.zeros_like(residual) for _ in range(3))
    direction = _v_cycle(levels, residual)
    first_error = error = _dot(residual, direction)
    for _ in range(_MAX_ITERATIONS):
        if (error <= _TOLERANCE**2 * first_error.max()).all():
            break
        _residual(*faces, direction, no_source, response)
        step = _ratio(error, -_dot(direction, response))
        potential += step * direction
        residual += step * response
        smoothed = _v_cycle(levels, residual)
        previous_error = error
        error = _dot(residual, smoothed)
        direction = smoothed + _ratio(error, previous_error) * direction
    return potential


def _dot(first: Array, second: Array) -> Array:
    return np.asarray((first * second).sum((1, 2), keepdims=True))


def _ratio(numerator: Array, denominator: Array) -> Array:
    return np.asarray(np.divide(numerator, denominator, out=np.zeros_like(numerator), where=denominator > 0))


def _v_cycle(levels: list[FaceConductances], source: Array) -> Array:
    """Return a rough potential for a source, from one multigrid V-cycle."""
    faces = levels[0]
    guess = np.zeros_like(source)
    _relax(*faces, guess, source, 0)
    if len(levels) > 1:
        residual = np.zeros_like(source)
        rows, columns = levels[1].shape
        _residual(*faces, guess, source, residual)
        coarse = np.zeros((2, rows + 2, columns + 2), np.float32)
        _transfer(residual, coarse, True)
        _transfer(guess, _v_cycle(levels[1:], coarse), False)
        _relax(*faces, guess, source, 1)
    return guess


@kernel
def _relax(west: Array, north: Array, guess: Array, source: Array, first_colour: int) -> None:
    """Improve `guess` by one red-black Gauss-Seidel sweep."""
    for colour in range(first_colour, first_colour + 2):
        for r in range(west.shape[0]):
            for c in range((r + colour) & 1, north.shape[1], 2):
                w = west[r, c]
                e = west[r, c + 1]
                n = north[r, c]
                s = north[r + 1, c]
                share = np.float32(1) / (w + e + n + s) if w + e + n + s > 0 else np.float32(0)
                for k in range(2):
                    around = w * guess[k, r + 1, c] + e * guess[k, r + 1, c + 2]
                    around += n * guess[k, r, c + 1] + s * guess[k, r + 2, c + 1]
                    guess[k, r + 1, c + 1] = (source[k, r + 1, c + 1] + around) * share


@kernel
def _residual(west: Array, north: Array, guess: Array, source: Array, out: Array) -> None:
    """Write to `out` each cell's net inflow under the potential `guess`, plus its source."""
    for k in range(2):
        for r in range(west.shape[0]):
            for c in range(north.shape[1]):
                own = guess[k, r + 1, c + 1]
                across = west[r, c] * (guess[k, r + 1, c] - own) + west[r, c + 1] * (guess[k, r + 1, c + 2] - own)
                down = north[r, c] * (guess[k, r, c + 1] - own) + north[r + 1, c] * (guess[k, r + 2, c + 1] - own)
                out[k, r + 1, c + 1] = source[k, r + 1, c + 1] + across + down


@kernel
def _transfer(fine: Array, coarse: Array, gather: bool) -> None:
    """Add each fine cell to the coarse cell that holds it if `gather` is set, or else the coarse cell to the fine."""
    for k in range(2):
        for r in range(1, fine.shape[1] - 1):
            for c in range(1, fine.shape[2] - 1):
                if gather:
                    coarse[k, (r + 1) >> 1, (c + 1) >> 1] += fine[k, r, c]
                else:
                    fine[k, r, c] += coarse[k, (r + 1) >> 1, (c + 1) >> 1]
