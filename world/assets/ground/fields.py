"""Seeded fields that tile, from which the ground's patterns are made: noise, cells and scattered shapes."""

from itertools import product
from typing import NamedTuple

import numpy as np

from pyrelago.world.assets.ground.maps import standardised
from pyrelago.world.core.arrays import Array
from pyrelago.world.io.texels import resize_plane

PATTERN_SIDE = 512
DOWN, ACROSS = np.indices((PATTERN_SIDE, PATTERN_SIDE), np.float32, sparse=True)
"""Each texel's row and column."""

BLADE = np.array([(0, -0.5), (0.55, -0.3), (1, 0.9), (0.5, 0.6), (0, 0.5)])
LEAF = np.array([(0, 0), (0.15, -0.36), (0.42, -0.5), (0.72, -0.3), (1, 0), (0.72, 0.3), (0.42, 0.5), (0.15, 0.36)])
PEBBLE = np.array([(0, -0.1), (0.2, -0.44), (0.62, -0.5), (0.95, -0.24), (1, 0.16), (0.68, 0.5), (0.18, 0.4)])
"""Outlines, along and across a shape whose length and width are 1."""


class WorleyCells(NamedTuple):
    """For each texel, the cell that it is in."""

    number: Array
    edge: Array
    """About how far the cell's edge is, in cells."""
    down: Array
    across: Array
    """The way from the cell's middle, in cells."""


class DrawnShapes(NamedTuple):
    """Shapes that have been drawn over each other. Each field is 0 where there is none."""

    height: Array
    """From 0 to 1: later shapes lie higher."""
    shade: Array
    warmth: Array
    """From −1 to 1, at random for each shape."""


def clouds(random: np.random.Generator, low: float, high: float) -> Array:
    """Return noise with a deviation of 1, which has from `low` to `high` waves across the tile."""
    waves = np.hypot(np.fft.fftfreq(PATTERN_SIDE)[:, None], np.fft.rfftfreq(PATTERN_SIDE)) * PATTERN_SIDE
    spectrum = (waves >= low) * np.exp(-((waves / high) ** 2)) / np.maximum(waves, 1)
    white = random.standard_normal((*waves.shape, 2), np.float32).view(np.complex64)[..., 0]
    return standardised(np.fft.irfft2(white * spectrum.astype(np.float32), norm="forward"))


def blurred(values: Array, radius_px: float) -> Array:
    """Return a field under a Gaussian blur that wraps round."""
    squared = np.fft.fftfreq(PATTERN_SIDE)[:, None] ** 2 + np.fft.rfftfreq(PATTERN_SIDE) ** 2
    gain = np.exp(-2 * (np.pi * radius_px) ** 2 * squared).astype(np.float32)
    return np.fft.irfft2(np.fft.rfft2(values) * gain)


def worley_cells(random: np.random.Generator, rows: int, columns: int, warp_px: float) -> WorleyCells:
    """Return a grid of cells with their middles at random, and with their edges bent by about `warp_px`."""
    down = (DOWN + warp_px * clouds(random, 2, 14)) * (rows / PATTERN_SIDE)
    across = (ACROSS + warp_px * clouds(random, 2, 14)) * (columns / PATTERN_SIDE)
    middles = random.random((2, rows * columns), np.float32)
    nearest = second = np.full(down.shape, np.inf, np.float32)
    found = np.zeros((3, *down.shape), np.float32)
    for step_down, step_across in product((-1, 0, 1), repeat=2):
        row = np.floor(down) + step_down
        column = np.floor(across) + step_across
        number = row.astype(np.int32) % rows * columns + column.astype(np.int32) % columns
        way = down - row - middles[0, number], across - column - middles[1, number]
        distance = np.sqrt(way[0] ** 2 + way[1] ** 2)
        for kept, new in zip(found, (number, *way), strict=True):
            np.copyto(kept, new, where=distance < nearest)
        second = np.minimum(second, np.maximum(distance, nearest))
        nearest = np.minimum(nearest, distance)
    return WorleyCells(found[0].astype(np.intp), second - nearest, found[1], found[2])


def clustered_places(random: np.random.Generator, clusters: int, each: int, radius_px: float) -> Array:
    """Return the columns and rows of some places, a cluster at a time."""
    middles = random.random((clusters, 1, 2)) * PATTERN_SIDE
    return (middles + random.normal(0, radius_px, (clusters, each, 2))).reshape(-1, 2) % PATTERN_SIDE


def draw_shapes(
    random: np.random.Generator,
    outline: Array,
    places: Array,
    size_px: tuple[float, float],
    turns: Array | None = None,
) -> DrawnShapes:
    """Draw a shape of about this length and width at each place, turned by `turns` in radians or else at random."""
    from PIL import Image, ImageDraw

    count = len(places)
    turns = random.uniform(0, 2 * np.pi, count) if turns is None else turns
    flat = outline[:, 0] * size_px[0] + 1j * outline[:, 1] * size_px[1]
    corners = (places @ (1, 1j))[:, None] + flat * (np.exp(1j * turns) * random.uniform(0.55, 1.3, count))[:, None]
    inks = np.column_stack([np.linspace(90, 255, count), random.integers(1, 256, (count, 2))]).astype(np.intp)
    side = 2 * PATTERN_SIDE  # and then halved, for smooth edges
    copies = 2 * corners[:, None] + side * np.array([complex(*step) for step in product((-1, 0, 1), repeat=2)])[:, None]
    points = np.stack([copies.real, copies.imag], -1)
    shapes, visible = np.nonzero(((points.max(2) >= 0) & (points.min(2) <= side)).all(-1))
    picture = Image.new("RGB", (side, side), (0, 128, 128))
    pen = ImageDraw.Draw(picture)
    for polygon, ink in zip(points[shapes, visible].reshape(len(shapes), -1), inks[shapes], strict=True):
        pen.polygon(polygon.tolist(), tuple(ink.tolist()))
    height, shade, warmth = (
        resize_plane(np.asarray(band), (PATTERN_SIDE, PATTERN_SIDE)).astype(np.float32) for band in picture.split()
    )
    return DrawnShapes(height / 255, shade / 128 - 1, warmth / 128 - 1)
