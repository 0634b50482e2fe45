"""Eroding 1024 × 1024 samples with the default settings, on one thread and on two, beside the usual droplet method."""

import math

import numpy as np

from benchmarks.timing import medians, seconds
from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.jit import kernel
from pyrelago.world.core.noise import noise_over_rect
from pyrelago.world.terrain.erosion.settings import ErosionSettings
from pyrelago.world.terrain.erosion.simulation import erode_heights

SIDE = 1024
SPACING_M = 2.0
DROPLET_STEPS = 64


def mountain() -> tuple[Array, Array]:
    """A rough mountain about 400 m high that runs into the sea, and a fade toward the block's edges."""
    south, east = np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j]
    height_m = 400 * (1 - np.hypot(east, south)) + 50 * noise_over_rect(Rect(0, 0, SIDE, SIDE), 300, 1, octaves=4)
    return height_m.clip(-20).astype(np.float32), smoothstep(1, 0.7, abs(east)) * smoothstep(1, 0.7, abs(south))


@kernel
def roll_droplets(height: Array, starts: Array) -> None:
    """The plain baseline: droplets roll down one after another, and each cuts or fills the four samples round it."""
    for drop in range(len(starts)):
        x, y = starts[drop, 0], starts[drop, 1]
        dx = dy = load = 0.0
        for _ in range(DROPLET_STEPS):
            if not (0 <= x < SIDE - 1 and 0 <= y < SIDE - 1):
                break
            row, column = int(y), int(x)
            u, v = x - column, y - row
            nw, ne = height[row, column], height[row, column + 1]
            sw, se = height[row + 1, column], height[row + 1, column + 1]
            east = (ne - nw) * (1 - v) + (se - sw) * v
            south = (sw - nw) * (1 - u) + (se - ne) * u
            dx, dy = 0.1 * dx - 0.9 * east, 0.1 * dy - 0.9 * south
            length = math.sqrt(dx * dx + dy * dy)
            if length == 0:
                break
            dx, dy = dx / length, dy / length
            cut = 0.1 * (max(-(east * dx + south * dy), 0.0) - load)
            load += cut
            height[row, column] -= cut * (1 - u) * (1 - v)
            height[row, column + 1] -= cut * u * (1 - v)
            height[row + 1, column] -= cut * (1 - u) * v
            height[row + 1, column + 1] -= cut * u * v
            x, y = x + dx, y + dy


def main() -> None:
    height_m, fade = mountain()
    starts = np.random.default_rng(0).uniform(0, SIDE - 1, (SIDE * SIDE, 2))
    results = {}

    def erode(threads: int) -> None:
        results[threads] = erode_heights(height_m, SPACING_M, ErosionSettings(), fade, threads=threads)

    erode_heights(height_m[::32, ::32], SPACING_M, ErosionSettings())
    roll_droplets(height_m.copy(), starts[:1])
    plain_s, one_s, two_s = medians(
        lambda: seconds(lambda: roll_droplets(height_m.copy(), starts)),
        lambda: seconds(lambda: erode(1)),
        lambda: seconds(lambda: erode(2)),
        rounds=3,
    )
    print(f"Plain droplets, one for each sample, of {DROPLET_STEPS} steps, on one thread: {plain_s:.2f} s")
    print(f"Erosion on one thread: {one_s:.2f} s; {plain_s / one_s:.2f}× the droplets")
    print(
        f"Erosion on two threads: {two_s:.2f} s; {plain_s / two_s:.2f}× the droplets, {one_s / two_s:.2f}× one thread"
    )
    print(
        "The same bytes on both:",
        all(one.tobytes() == two.tobytes() for one, two in zip(*results.values(), strict=True)),
    )
    change_m3 = ((height_m + results[2].change_m).astype(np.float64) - height_m) * SPACING_M**2
    cut_m3 = -change_m3[change_m3 < 0].sum()
    print(f"Cut: {cut_m3:,.0f} m³. Gained: {change_m3.sum():,.1f} m³, or {change_m3.sum() / cut_m3:.5%} of that")


if __name__ == "__main__":
    main()
