"""The outlines of the nine kinds of island, before erosion. x and z run from −1 to 1 across an island's square."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array, box_blur, smoothstep
from pyrelago.world.core.noise import fractal_noise


class IslandOutline(NamedTuple):
    """An island's coast and steepness, from which erosion makes its heights."""

    inland: Array
    """Each sample's distance from the coast, which is below 0 at sea."""
    steepness: Array
    """The slope of the hillsides at each sample."""
    finish: Callable[[Array], Array] = np.asarray
    """Adds to the eroded heights what erosion cannot make, such as cones and cliffs."""


OutlineFunction = Callable[[Array, Array, int], IslandOutline]


def _warp(x: Array, z: Array, seed: int, amount: float) -> tuple[Array, Array]:
    return x + amount * fractal_noise(1.7 * x, 1.7 * z, seed + 1, 4), z + amount * fractal_noise(
        1.7 * x, 1.7 * z, seed + 2, 4
    )


def _coast_noise(x: Array, z: Array, seed: int) -> Array:
    return fractal_noise(3.4 * x, 3.4 * z, seed + 3, 3)


def _bump(x: Array, z: Array, centre: tuple[float, float], width: float) -> Array:
    return np.asarray(np.exp(-((x - centre[0]) ** 2 + (z - centre[1]) ** 2) / width**2))


def _with_islets(inland: Array, x: Array, z: Array, *islets: tuple[float, float, float]) -> Array:
    for islet_x, islet_z, radius in islets:
        inland = np.maximum(inland, 0.8 * (radius - np.hypot(x - islet_x, z - islet_z)))
    return inland


def _beach_factor(inland: Array, width: float = 0.07) -> Array:
    """Return a factor for the steepness that flattens the ground near the coast."""
    return 0.1 + 0.9 * smoothstep(0.0, width, inland)


def cay(x: Array, z: Array, seed: int) -> IslandOutline:
    """Return the outline of a cay: a mountain spine, with a rolling plain in its lee."""
    x, z = _warp(x, z, seed, 0.2)
    inland = (
        0.70
        - np.hypot(x / 1.08, z / 0.96)
        - 0.30 * _bump(x, z, (-0.30, 0.58), 0.2236)
        + 0.10 * _coast_noise(x, z, seed)
    )
    inland = _with_islets(inland, x, z, (-0.42, 0.68, 0.085), (0.68, 0.62, 0.07), (-0.72, -0.55, 0.07))
    spine = np.exp(-((z + 0.30 + 0.22 * x - 0.30 * x * x) ** 2) / 0.075) * smoothstep(0.95, 0.25, abs(x + 0.08))
    spine *= 0.62 + 0.55 * np.exp(-((x - 0.12) ** 2) / 0.05) + 0.25 * np.cos(11 * x)  # a main peak, and lesser ones
    knolls = smoothstep(0.1, 0.7, fractal_noise(3.5 * x, 3.5 * z, seed + 4, 2))
    return IslandOutline(inland, (0.16 + 1.15 * spine + 0.5 * knolls * (1 - spine)) * _beach_factor(inland))


def volcano(x: Array, z: Array, seed: int) -> IslandOutline:
    """Return the outline of a volcano: a gullied cone with a crater, and a lesser vent on its flank."""
    from_vent = np.hypot(*_warp(x, z, seed, 0.035))
    from_flank = np.hypot(x - 0.40, z - 0.30)
    x, z = _warp(x, z, seed, 0.14)
    inland = _with_islets(0.76 - np.hypot(x, z) + 0.09 * _coast_noise(x, z, seed), x, z, (-0.7, 0.66, 0.06))

    def finish(height: Array) -> Array:
        def cone(distance: Array, rim: float, tall_m: float, spread: float, deep_m: float) -> Array:
            flank_m = tall_m * np.exp(-np.maximum(distance - rim, 0) / spread)
            return np.asarray(flank_m - deep_m * smoothstep(rim * 1.05, rim * 0.3, distance))

        cones = cone(from_vent, 0.085, 520, 0.21, 150) + cone(from_flank, 0.028, 85, 0.06, 36)
        return np.asarray(height + cones * smoothstep(0.0, 0.3, inland))

    gullied = smoothstep(0.75, 0.3, from_vent) * smoothstep(0.05, 0.2, from_vent)
    return IslandOutline(inland, (0.14 + 0.5 * gullied) * _beach_factor(inland), finish)


def jungle(x: Array, z: Array, seed: int) -> IslandOutline:
    """Return the outline of a jungle island: knife ridges round a deep bay, and limestone towers."""
    x, z = _warp(x, z, seed, 0.22)
    inland = 0.76 - np.hypot(x / 1.05, z) - 0.42 * _bump(x, z, (0.18, 0.62), 0.26) + 0.12 * _coast_noise(x, z, seed)
    inland = _with_islets(
        inland, x, z, (0.2, 0.62, 0.05), (0.08, 0.74, 0.035), (0.34, 0.76, 0.04), (-0.74, -0.62, 0.07)
    )
    ridge = np.exp(-((np.hypot(x - 0.1, z - 0.3) - 0.55) ** 2) / 0.05) * smoothstep(0.5, -0.1, z)
    towers = smoothstep(0.25, 0.6, fractal_noise(9 * x, 9 * z, seed + 4, 2))
    stacks_m = 70 * smoothstep(0.012, 0.03, inland) * _bump(x, z, (0.2, 0.68), 0.22) * smoothstep(0.42, 0.56, z)
    return IslandOutline(
        inland,
        (0.2 + 1.5 * ridge + 1.0 * towers * (1 - 0.8 * ridge)) * _beach_factor(inland, 0.04),
        lambda height: height + stacks_m,
    )


def savanna(x: Array, z: Array, seed: int) -> IslandOutline:
    """Return the outline of a savanna island: a wide plain under an escarpment, with bare domes of rock."""
    x, z = _warp(x, z, seed, 0.17)
    inland = (
        0.78 - np.hypot(x / 0.98, z / 1.06) - 0.22 * _bump(x, z, (0.7, 0.2), 0.25) + 0.07 * _coast_noise(x, z, seed)
    )
    scarp = np.exp(-((z + 0.36 + 0.3 * x) ** 2) / 0.012) * smoothstep(0.75, 0.3, abs(x))
    domes = smoothstep(0.48, 0.8, fractal_noise(7 * x, 7 * z, seed + 4, 3)) * smoothstep(0.05, 0.2, inland)
    return IslandOutline(
        inland, (0.11 + 0.75 * scarp) * _beach_factor(inland), lambda height: height + 46 * np.sqrt(domes)
    )


def highland(x: Array, z: Array, seed: int) -> IslandOutline:
    """Return the outline of a highland island: snowy peaks, cut by fjords."""
    x, z = _warp(x, z, seed, 0.2)
    fjords = smoothstep(0.2, 0.0, abs(fractal_noise(1.9 * x, 1.9 * z, seed + 4, 2))) * smoothstep(
        0.22, 0.6, np.hypot(x, z)
    )
    inland = 0.80 - np.hypot(x, z) - 0.42 * fjords + 0.08 * _coast_noise(x, z, seed)
    massif = _bump(x, z, (-0.05, -0.08), 0.42) * (0.9 + 0.35 * fractal_noise(4 * x, 4 * z, seed + 5, 2))
    return IslandOutline(inland, (0.34 + 1.1 * massif) * _beach_factor(inland, 0.035))


def mesa(x: Array, z: Array, seed: int) -> IslandOutline:
    """Return the outline of a mesa island: flat tops in two tiers, with cliffs above slopes of scree."""
    x, z = _warp(x, z, seed, 0.15)
    inland = 0.76 - np.hypot(x / 1.06, z / 0.97) + 0.08 * _coast_noise(x, z, seed)

    def finish(height: Array) -> Array:
        caprock = fractal_noise(2.9 * x, 2.9 * z, seed + 4, 5) + 1.5 * np.minimum(inland - 0.26, 0.1)
        caprock = caprock + 0.02 * (height - box_blur(height, 12))  # streams bite into the cliffs
        for edge, cliff_m, scree_m in ((0.1, 52, 42), (0.42, 44, 26)):
            scree = np.clip((caprock - edge) / 0.26 + 1, 0, 1) ** 2
            height = height + cliff_m * smoothstep(edge - 0.02, edge + 0.025, caprock) + scree_m * scree
        return height

    return IslandOutline(inland, 0.13 * _beach_factor(inland), finish)


def atoll(x: Array, z: Array, seed: int) -> IslandOutline:
    """Return the outline of an atoll: a broken ring of sand round a lagoon, and the last peak of its volcano."""
    x, z = _warp(x, z, seed, 0.13)
    radius = np.hypot(x / 1.06, z / 0.94)
    ring = 0.055 - abs(radius - 0.62) + 0.085 * fractal_noise(2.6 * x, 2.6 * z, seed + 3, 3)
    peak = 0.15 - np.hypot(x + 0.1, z + 0.08) + 0.05 * _coast_noise(x, z, seed + 1)
    inland = np.maximum(ring, peak)

    def finish(height: Array) -> Array:
        bed_m = -1.0 + 24 * inland.clip(-0.22, 0) * (1 + 0.9 * fractal_noise(13 * x, 13 * z, seed + 4, 3)).clip(0.1, 2)
        return np.asarray(height + np.maximum(bed_m - height, 0) * smoothstep(0.8, 0.68, radius) + 30 * ring.clip(0))

    return IslandOutline(inland, (0.05 + 1.5 * smoothstep(0.02, 0.11, peak)) * _beach_factor(inland, 0.04), finish)


def marsh(x: Array, z: Array, seed: int) -> IslandOutline:
    """Return the outline of a marsh island: flats among winding creeks, below one low hill."""
    x, z = _warp(x, z, seed, 0.2)
    hill = _bump(x, z, (-0.2, -0.32), 0.27)
    creeks = 0.2 * abs(fractal_noise(2.8 * x, 2.8 * z, seed + 4, 3)) - 0.016 + 0.25 * hill**2
    inland = np.minimum(0.76 - np.hypot(x, z) + 0.1 * _coast_noise(x, z, seed), creeks)
    return IslandOutline(
        inland, (0.03 + 0.42 * hill) * _beach_factor(inland), lambda height: height + 26 * inland.clip(-0.03, 0.03)
    )


def skerries(x: Array, z: Array, seed: int) -> IslandOutline:
    """Return the outline of skerries: moorland behind sea cliffs, crumbling into stacks."""
    x, z = _warp(x, z, seed, 0.22)
    inland = 0.66 - np.hypot(x / 1.12, z / 0.92) + 0.26 * fractal_noise(3.2 * x, 3.2 * z, seed + 3, 5) * np.hypot(x, z)
    cliffs_m = (
        44 * smoothstep(-0.3, 0.35, fractal_noise(1.6 * x, 1.6 * z, seed + 4, 2)) * smoothstep(0.0, 0.022, inland)
    )
    fells = smoothstep(-0.1, 0.6, fractal_noise(2.4 * x, 2.4 * z, seed + 5, 2))
    return IslandOutline(inland, (0.16 + 0.34 * fells) * _beach_factor(inland), lambda height: height + cliffs_m)
