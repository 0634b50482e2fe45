"""Resampling a map of classes, such as materials, onto an island without losing thin lines such as firebreaks.

Each sample takes the pixel under it. Two neighbouring samples then stay connected only if their pixels are connected in
the map, by a path that stays near them. So any path that the fire finds on the island, it could have found in the map:
a closed firebreak stays closed. A speck has a path around it, and so is not enlarged to a whole sample.
"""

import math

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel, routine
from pyrelago.world.io.raster.core.voids import KEEP_EXISTING
from pyrelago.world.io.raster.fitting.alignment import Alignment, values_at

_MAX_LINE_SHARE = 0.34
"""A class that fills more than this share of the window around two samples is an area, and not a line."""
_NONE = -1
"""The row and column that stand for no pixel."""
_ANY_FUEL = -2
"""Given in place of a class, this matches any class that burns."""

Pixel = tuple[int, int]
Window = tuple[int, int, int, int]
"""Top, left, bottom and right."""


def fit_classes(classes: Array, alignment: Alignment, old: Array, fireproof: Array, walls: Array) -> Array:
    """Resample a map of classes onto an island, keeping its thin lines unbroken.

    The island keeps the `old` class where the map has `KEEP_EXISTING` or does not reach. `fireproof` says of each class
    whether it stops fire, and `walls` marks the samples that stop fire for another reason.
    """
    steps = alignment.steps
    shrinking = max(steps) > 1.001
    if not (shrinking or alignment.georeferences):
        fitted = alignment.sample_nearest(classes, KEEP_EXISTING)
        return np.where(fitted == KEEP_EXISTING, old, fitted)
    classes = np.ascontiguousarray(classes, np.int16)
    stops_fire = np.append(fireproof, False)  # so that `KEEP_EXISTING` indexes the last
    margins = np.array([math.ceil(step / 2) if shrinking else 0 for step in steps])
    max_window_pixels = int(
        np.prod([min(4 * math.ceil(step) + 4, side) for step, side in zip(steps, classes.shape, strict=True)])
    )
    scratch = np.empty((2, max_window_pixels), np.int32)
    pixels = alignment.pixels()
    if shrinking:
        moved_pixels = pixels.copy()
        _draw_lines(classes, stops_fire, pixels, moved_pixels, margins, scratch)
        _join_diagonals(classes, stops_fire, moved_pixels, scratch)
        pixels = moved_pixels
    fitted = values_at(classes, pixels, KEEP_EXISTING)
    kept = fitted == KEEP_EXISTING
    fitted[kept] = old[kept]
    walls = np.pad(walls | (kept & stops_fire[fitted]), 1, constant_values=alignment.georeferences is not None)
    _close_breaks(classes, stops_fire, pixels, fitted, _dilate(walls)[1:-1, 1:-1].copy(), margins, scratch)
    return fitted


def _dilate(mask: Array) -> Array:
    dilated = mask.copy()
    for view in (dilated, dilated.T):
        before = view.copy()
        view[1:] |= before[:-1]
        view[:-1] |= before[1:]
    return dilated


@inlined
def _pixel(pixels: Array, row: int, column: int) -> Pixel:
    return np.int64(pixels[0, row, column]), np.int64(pixels[1, row, column])  # type: ignore[return-value]


@inlined
def _is_inside(classes: Array, pixel: Pixel) -> bool:
    return bool(0 <= pixel[0] < classes.shape[0] and 0 <= pixel[1] < classes.shape[1])


@inlined
def _is_passable(pixel_class: int, stops_fire: Array, first: int, second: int) -> bool:
    """Return whether a path may cross a class: it is `first` or `second`, or with `_ANY_FUEL` it burns."""
    return bool(not stops_fire[pixel_class] if first == _ANY_FUEL else (pixel_class == first) | (pixel_class == second))


@routine
def _first_obstacle(classes: Array, stops_fire: Array, first: int, second: int, start: Pixel, end: Pixel) -> Pixel:
    """Return the first impassable pixel on the straight path between two pixels, which takes no diagonal step."""
    row, column = start
    down = abs(end[0] - row)
    across = abs(end[1] - column)
    error = down - across
    for _ in range(down + across):
        if column == end[1] or (row != end[0] and error > 0):
            row += 1 if end[0] > start[0] else -1
            error -= 2 * across
        else:
            column += 1 if end[1] > start[1] else -1
            error += 2 * down
        if _is_inside(classes, (row, column)) and not _is_passable(classes[row, column], stops_fire, first, second):
            return row, column
    return _NONE, _NONE


@routine
def _window(classes: Array, start: Pixel, end: Pixel, rows: int, columns: int) -> Window:
    """Return the bounding box of two pixels, grown by some rows and columns and clipped to the map."""
    top = max(min(start[0], end[0]) - rows, 0)
    left = max(min(start[1], end[1]) - columns, 0)
    bottom = min(max(start[0], end[0]) + rows + 1, classes.shape[0])
    right = min(max(start[1], end[1]) + columns + 1, classes.shape[1])
    return top, left, bottom, right


@routine
def _is_connected(
    classes: Array, stops_fire: Array, first: int, second: int, start: Pixel, end: Pixel, window: Window, scratch: Array
) -> bool:
    """Return whether a flood fill from one pixel reaches another within a window.

    The first row of `scratch` marks the visited pixels, and the second is the queue.
    """
    top, left, bottom, right = window
    width = right - left
    if not (_is_inside(classes, start) and _is_inside(classes, end)) or (bottom - top) * width > scratch.shape[1]:
        return False
    for index in range((bottom - top) * width):
        scratch[0, index] = 0
    scratch[1, 0] = (start[0] - top) * width + start[1] - left
    scratch[0, scratch[1, 0]] = 1
    done = 0
    queued = 1
    while done < queued:
        here = top + scratch[1, done] // width, left + scratch[1, done] % width
        done += 1
        for down, across in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            row, column = here[0] + down, here[1] + across
            index = (row - top) * width + column - left
            unvisited = top <= row < bottom and left <= column < right and not scratch[0, index]
            if unvisited and _is_passable(classes[row, column], stops_fire, first, second):
                if row == end[0] and column == end[1]:
                    return True
                scratch[0, index] = 1
                scratch[1, queued] = index
                queued += 1
    return False


@routine
def _is_thin(classes: Array, pixel_class: int, window: Window) -> bool:
    top, left, bottom, right = window
    count = 0
    for row in range(top, bottom):
        for column in range(left, right):
            count += classes[row, column] == pixel_class
    return count <= _MAX_LINE_SHARE * (bottom - top) * (right - left)


@inlined
def _is_nearer_start(pixel: Pixel, start: Pixel, end: Pixel) -> bool:
    return abs(pixel[0] - start[0]) + abs(pixel[1] - start[1]) <= abs(pixel[0] - end[0]) + abs(pixel[1] - end[1])


@inlined
def _set_pixel(pixels: Array, row: int, column: int, pixel: Pixel) -> None:
    pixels[0, row, column] = pixel[0]
    pixels[1, row, column] = pixel[1]


@kernel
def _draw_lines(classes: Array, stops_fire: Array, pixels: Array, moved: Array, margins: Array, scratch: Array) -> None:
    """Move a sample onto any thin line that separates it from its neighbour.

    A fuse, which is a line that burns between fireproof classes, takes both samples, or it would not carry the fire.
    """
    for row in range(pixels.shape[1]):
        for column in range(pixels.shape[2]):
            for next_row, next_column in ((row, column + 1), (row + 1, column)):
                if next_row == pixels.shape[1] or next_column == pixels.shape[2]:
                    continue
                start = _pixel(pixels, row, column)
                end = _pixel(pixels, next_row, next_column)
                if not (_is_inside(classes, start) and _is_inside(classes, end)):
                    continue
                first = classes[start]
                second = classes[end]
                line = _first_obstacle(classes, stops_fire, first, second, start, end)
                if line[0] == _NONE:
                    continue
                window = _window(classes, start, end, margins[0], margins[1])
                if _is_connected(classes, stops_fire, first, second, start, end, window, scratch):
                    continue
                if _is_thin(classes, classes[line], window):
                    fuse = stops_fire[first] and stops_fire[second] and not stops_fire[classes[line]]
                    if fuse or _is_nearer_start(line, start, end):
                        _set_pixel(moved, row, column, line)
                    if fuse or not _is_nearer_start(line, start, end):
                        _set_pixel(moved, next_row, next_column, line)


@inlined
def _burns(classes: Array, stops_fire: Array, pixel: Pixel) -> bool:
    return bool(not _is_inside(classes, pixel) or not stops_fire[classes[pixel]])


@kernel
def _join_diagonals(classes: Array, stops_fire: Array, pixels: Array, scratch: Array) -> None:
    """Open a gap between two diagonal fireproof samples wherever the map has a path between them.

    Without the gap the fire would stop there, since it takes no diagonal step between two fireproof samples.
    """
    for row in range(pixels.shape[1] - 1):
        for column in range(pixels.shape[2] - 1):
            for upper, lower in ((column, column + 1), (column + 1, column)):
                start = _pixel(pixels, row, upper)
                end = _pixel(pixels, row + 1, lower)
                if _burns(classes, stops_fire, _pixel(pixels, row, lower)):
                    continue
                if _burns(classes, stops_fire, _pixel(pixels, row + 1, upper)):
                    continue
                window = _window(classes, start, end, 1, 1)
                ends_burn = _burns(classes, stops_fire, start) and _burns(classes, stops_fire, end)
                if ends_burn and _is_connected(classes, stops_fire, _ANY_FUEL, _ANY_FUEL, start, end, window, scratch):
                    _set_pixel(pixels, row, lower, start)


@kernel
def _close_breaks(
    classes: Array, stops_fire: Array, pixels: Array, fitted: Array, beside_wall: Array, margins: Array, scratch: Array
) -> None:
    """Make one of two neighbouring samples fireproof if the map has no burnable path between them.

    Beside a wall, only a straight path counts.
    """
    for row in range(pixels.shape[1]):
        for column in range(pixels.shape[2]):
            for next_row, next_column in ((row, column + 1), (row + 1, column)):
                if next_row == pixels.shape[1] or next_column == pixels.shape[2]:
                    continue
                if stops_fire[fitted[row, column]] or stops_fire[fitted[next_row, next_column]]:
                    continue
                start = _pixel(pixels, row, column)
                end = _pixel(pixels, next_row, next_column)
                wall = _first_obstacle(classes, stops_fire, _ANY_FUEL, _ANY_FUEL, start, end)
                if wall[0] == _NONE:
                    continue
                window = _window(classes, start, end, margins[0], margins[1])
                straight = beside_wall[row, column] or beside_wall[next_row, next_column]
                if straight or not _is_connected(
                    classes, stops_fire, _ANY_FUEL, _ANY_FUEL, start, end, window, scratch
                ):
                    if _is_nearer_start(wall, start, end):
                        fitted[row, column] = classes[wall]
                    else:
                        fitted[next_row, next_column] = classes[wall]
