"""The built-in stamps. Each is 0 where it meets the ground, and reaches 1 or −1.

A saved world names them, so a change to one changes that world's ground. Add another instead.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.core.noise import fractal_noise

BuiltInName = Literal["peak", "ridge", "mesa", "crater"]
_SIDE = 385


class BuiltInStamp(NamedTuple):
    """How a built-in stamp is drawn, and the proportions that suit it."""

    shape: Callable[[Array, Array], Array]
    """Returns its heights at some places east and south, from −1 to 1 between its edges."""
    depth_per_width: float
    height_per_width: float

    def draw(self) -> Array:
        """Return its heights."""
        south, east = np.meshgrid(*[np.linspace(-1, 1, _SIDE)] * 2, indexing="ij")
        heights = self.shape(east, south)
        return np.asarray(heights / abs(heights).max(), np.float32)


def _wandering(east: Array, south: Array, seed: int, size: float, amount: float) -> tuple[Array, Array]:
    """Return places that noise has pushed about, so that nothing drawn at them is quite round or straight."""
    shifts = (amount * fractal_noise(east / size + 0.3, south / size + 0.7, seed + axis, 3) for axis in (0, 1))
    return east + next(shifts), south + next(shifts)


def _crests(x: Array, y: Array, seed: int, octaves: int) -> Array:
    """Return ridged multifractal noise from 0 to 1: sharp crests, with fine ones growing mostly on the coarse."""
    total = np.zeros(x.shape)
    weight = np.ones(x.shape)
    for octave in range(octaves):
        noise = fractal_noise(x + 0.5, y + 0.5, seed + octave, 1)
        crest = (1 - np.sqrt(noise * noise + 0.002)).clip(0) ** 2 * weight
        total += crest / 2.1**octave
        weight = (0.3 + crest).clip(0, 1)
        x, y = 1.6 * x + 1.2 * y, 1.6 * y - 1.2 * x
    return np.asarray(total / total.max())


def _spurs(east: Array, south: Array, seed: int, count: float) -> Array:
    """Return crests that run outward from the middle, and branch on the way."""
    spread = count / (np.hypot(east, south) + 0.02) ** 0.62
    return _crests(spread * east, spread * south, seed, 4)


def _peak(east: Array, south: Array) -> Array:
    x, y = _wandering(east, south, 11, 0.6, 0.08)
    radius = np.sqrt(x * x + y * y + 0.0004)
    cone = (1 - radius).clip(0) ** 1.5
    gullies = smoothstep(0, 0.45, radius) * (1 - 0.7 * _spurs(x, y, 21, 1.5) - 0.3 * _crests(3 * x, 3 * y, 31, 4))
    return np.asarray(cone * (1 - 0.62 * gullies) * smoothstep(1, 0.8, np.hypot(east, south)))


def _ridge(east: Array, south: Array) -> Array:
    x, y = _wandering(2 * east, south, 41, 0.8, 0.1)
    aside = np.sqrt((y - 0.16 * np.sin(1.9 * x + 0.5)) ** 2 + 0.0004)
    reach = np.hypot(aside, (abs(x) - 0.9).clip(0) / 1.1)
    skyline = 1 + 0.16 * fractal_noise(1.3 * x + 0.5, 0 * x + 0.4, 51, 2) * smoothstep(0.7, 0, aside) - 0.06 * x * x
    gullies = smoothstep(0, 0.4, aside) * (1 - _crests(1.5 * x, 0.8 * y, 61, 5))
    return np.asarray((1 - reach).clip(0) ** 1.8 * skyline * (1 - 0.55 * gullies) * _within_square(east, south))


def _mesa(east: Array, south: Array) -> Array:
    x, y = _wandering(east, south, 71, 0.55, 0.11)
    spurs = _spurs(x, y, 81, 2.6)
    radius = np.hypot(x, y) - 0.06 * spurs
    caprock = 0.3 * smoothstep(0.47, 0.42, radius) + 0.17 * smoothstep(0.555, 0.52, radius)
    scree = 0.53 * ((0.92 - radius) / 0.42).clip(0, 1) ** 2
    top = 0.012 * fractal_noise(4 * x, 4 * y, 91, 3) * smoothstep(0.45, 0.35, radius)
    return np.asarray((caprock + scree + top) * _within_square(east, south))


def _crater(east: Array, south: Array) -> Array:
    x, y = _wandering(east, south, 101, 0.45, 0.025)
    radius = np.hypot(x, y)
    from_rim = np.sqrt((radius - 0.5) ** 2 + 0.0003)
    furrows = 1 - _spurs(x, y, 111, 4)
    rim = 0.6 * (1 - from_rim / 0.48).clip(0) ** 2.4 * (1 - 0.45 * furrows * smoothstep(0, 0.15, from_rim))
    return np.asarray((rim - smoothstep(0.52, 0.08, radius)) * _within_square(east, south))


def _within_square(east: Array, south: Array) -> Array:
    return np.asarray(smoothstep(1, 0.85, abs(east)) * smoothstep(1, 0.85, abs(south)))


BUILT_IN_STAMPS: dict[BuiltInName, BuiltInStamp] = {
    "peak": BuiltInStamp(_peak, 1.0, 0.28),
    "ridge": BuiltInStamp(_ridge, 0.5, 0.14),
    "mesa": BuiltInStamp(_mesa, 1.0, 0.14),
    "crater": BuiltInStamp(_crater, 1.0, 0.08),
}
