"""Potential flow over a sheet of cells: the least change to a uniform wind that conserves the air's mass.

A cell's face lets through `conductance × (wind + the step in potential across it)`, and the potential is 0 beyond the
sheet. The flow is linear in the wind, so it is solved for a wind to the east and one to the south together. The method
is conjugate gradients, with a multigrid cycle as its preconditioner.
"""

from typing import NamedTuple

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.jit import kernel

_TOLERANCE = 5e-3
_MOST_ROUNDS = 40


class Faces(NamedTuple):
    """float32 conductances: of each cell's west face with one more column, and of its north face with one more row."""

    west: Array
    north: Array

    @property
    def shape(self) -> tuple[int, int]:
        return self.west.shape[0], self.north.shape[1]

    def coarser(self) -> "Faces":
        return Faces(_halved(self.west), np.ascontiguousarray(_halved(self.north.T).T))


def _halved(west: Array) -> Array:
    lines = west[:, [*range(0, west.shape[1] - 1, 2), -1]]
    sums = lines[::2].copy()
    sums[: len(lines) // 2] += lines[1::2]
    return np.ascontiguousarray(sums / 2)


def flow_through(faces: Faces) -> Array:
    """For each cell, the matrix from the wind to the flow: east from east and from south, then south from each."""
    west, north = faces
    inflow = np.stack([np.diff(west, axis=1), np.diff(north, axis=0)])
    potential = _solved(faces, np.pad(inflow, [(0, 0), (1, 1), (1, 1)]))
    across = west * (np.diff(potential[:, 1:-1], axis=2) + np.array([1, 0], np.float32)[:, None, None])
    down = north * (np.diff(potential[:, :, 1:-1], axis=1) + np.array([0, 1], np.float32)[:, None, None])
    east = (across[..., 1:] + across[..., :-1]) / np.maximum(west[:, 1:] + west[:, :-1], 1e-6)
    south = (down[:, 1:] + down[:, :-1]) / np.maximum(north[1:] + north[:-1], 1e-6)
    return np.stack([*east, *south], axis=-1)


def _solved(faces: Faces, residual: Array) -> Array:
    """All its arrays are 2 × rows × columns, with a border of zeros."""
    levels = [faces]
    while max(levels[-1].shape) > 1:
        levels.append(levels[-1].coarser())
    potential, image, nothing = (np.zeros_like(residual) for _ in range(3))
    direction = _cycle(levels, residual)
    first = agreement = _dot(residual, direction)
    for _ in range(_MOST_ROUNDS):
        if (agreement <= _TOLERANCE**2 * first.max()).all():
            break
        _leftover(*faces, direction, nothing, image)
        step = _ratio(agreement, -_dot(direction, image))
        potential += step * direction
        residual += step * image
        smoothed, before = _cycle(levels, residual), agreement
        agreement = _dot(residual, smoothed)
        direction = smoothed + _ratio(agreement, before) * direction
    return potential


def _dot(first: Array, second: Array) -> Array:
    return np.asarray((first * second).sum((1, 2), keepdims=True))


def _ratio(above: Array, below: Array) -> Array:
    return np.asarray(np.divide(above, below, out=np.zeros_like(above), where=below > 0))


def _cycle(levels: list[Faces], source: Array) -> Array:
    faces, guess = levels[0], np.zeros_like(source)
    _relax(*faces, guess, source, 0)
    if len(levels) > 1:
        left, (rows, columns) = np.zeros_like(source), levels[1].shape
        _leftover(*faces, guess, source, left)
        coarse = np.zeros((2, rows + 2, columns + 2), np.float32)
        _exchange(left, coarse, True)
        _exchange(guess, _cycle(levels[1:], coarse), False)
        _relax(*faces, guess, source, 1)
    return guess


@kernel
def _relax(west: Array, north: Array, guess: Array, source: Array, first: int) -> None:
    """Gauss-Seidel, on one colour of a chessboard and then the other."""
    for colour in range(first, first + 2):
        for r in range(west.shape[0]):
            for c in range((r + colour) & 1, north.shape[1], 2):
                w, e, n, s = west[r, c], west[r, c + 1], north[r, c], north[r + 1, c]
                share = np.float32(1) / (w + e + n + s) if w + e + n + s > 0 else np.float32(0)
                for k in range(2):
                    around = w * guess[k, r + 1, c] + e * guess[k, r + 1, c + 2]
                    around += n * guess[k, r, c + 1] + s * guess[k, r + 2, c + 1]
                    guess[k, r + 1, c + 1] = (source[k, r + 1, c + 1] + around) * share


@kernel
def _leftover(west: Array, north: Array, guess: Array, source: Array, out: Array) -> None:
    for k in range(2):
        for r in range(west.shape[0]):
            for c in range(north.shape[1]):
                own = guess[k, r + 1, c + 1]
                across = west[r, c] * (guess[k, r + 1, c] - own) + west[r, c + 1] * (guess[k, r + 1, c + 2] - own)
                down = north[r, c] * (guess[k, r, c + 1] - own) + north[r + 1, c] * (guess[k, r + 2, c + 1] - own)
                out[k, r + 1, c + 1] = source[k, r + 1, c + 1] + across + down


@kernel
def _exchange(fine: Array, coarse: Array, gather: bool) -> None:
    """Add each fine cell to the coarse one that holds it, or the other way."""
    for k in range(2):
        for r in range(1, fine.shape[1] - 1):
            for c in range(1, fine.shape[2] - 1):
                if gather:
                    coarse[k, (r + 1) >> 1, (c + 1) >> 1] += fine[k, r, c]
                else:
                    fine[k, r, c] += coarse[k, (r + 1) >> 1, (c + 1) >> 1]
