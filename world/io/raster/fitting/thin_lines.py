"""Fitting a map of classes to an island without losing its thin lines.

Each sample takes the pixel under it. Two neighbours then stay joined only if their pixels are joined in the map, by a
way round that stays near them. So whatever way the fire finds on the island, it could have found in the map: a closed
break stays closed. A speck has a way round, and is not blown up to a sample.
"""

import math

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel, routine
from pyrelago.world.io.raster.fitting.alignment import Alignment, values_at
from pyrelago.world.io.raster.layers.splat_maps import KEEP_EXISTING

_MAX_LINE_SHARE = 0.34
"""A class that fills more of the window round two samples than this is an area, and no line."""
_NONE = -1
_ANY_FUEL = -2
"""In place of a class: any that burns."""

Pixel = tuple[int, int]
Window = tuple[int, int, int, int]


def fit_classes(classes: Array, alignment: Alignment, old: Array, fireproof: Array, walls: Array) -> Array:
    """A class for each of the island's samples, and `old`'s where the map has `KEEP_EXISTING` or does not reach.

    `fireproof` says of each class whether it stops fire. `walls` are the samples that stop it for another reason.
    """
    steps = alignment.steps
    shrinking = max(steps) > 1.001
    if not (shrinking or alignment.georeferences):
        found = alignment.sample_nearest(classes, KEEP_EXISTING)
        return np.where(found == KEEP_EXISTING, old, found)
    classes = np.ascontiguousarray(classes, np.int16)
    stops = np.append(fireproof, False)  # so that `KEEP_EXISTING` indexes the last
    margins = np.array([math.ceil(step / 2) if shrinking else 0 for step in steps])
    room = int(np.prod([min(4 * math.ceil(step) + 4, side) for step, side in zip(steps, classes.shape, strict=True)]))
    scratch = np.empty((2, room), np.int32)
    pixels = alignment.pixels()
    if shrinking:
        moved = pixels.copy()
        _draw_lines(classes, stops, pixels, moved, margins, scratch)
        _join_diagonals(classes, stops, moved, scratch)
        pixels = moved
    found = values_at(classes, pixels, KEEP_EXISTING)
    kept = found == KEEP_EXISTING
    found[kept] = old[kept]
    walls = np.pad(walls | (kept & stops[found]), 1, constant_values=alignment.georeferences is not None)
    _close_breaks(classes, stops, pixels, found, _dilate(walls)[1:-1, 1:-1].copy(), margins, scratch)
    return found


def _dilate(mask: Array) -> Array:
    grown = mask.copy()
    for view in (grown, grown.T):
        before = view.copy()
        view[1:] |= before[:-1]
        view[:-1] |= before[1:]
    return grown


@inlined
def _pixel(pixels: Array, row: int, column: int) -> Pixel:
    return np.int64(pixels[0, row, column]), np.int64(pixels[1, row, column])  # type: ignore[return-value]


@inlined
def _is_inside(classes: Array, pixel: Pixel) -> bool:
    return bool(0 <= pixel[0] < classes.shape[0] and 0 <= pixel[1] < classes.shape[1])


@inlined
def _is_passable(kind: int, stops: Array, first: int, second: int) -> bool:
    """Whether a way may go over a class: one of these two, or with `_ANY_FUEL` any that burns."""
    return bool(not stops[kind] if first == _ANY_FUEL else (kind == first) | (kind == second))


@routine
def _first_obstacle(classes: Array, stops: Array, first: int, second: int, start: Pixel, end: Pixel) -> Pixel:
    """The first pixel that is not open on the straight way between two, which takes no diagonal step."""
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
        if _is_inside(classes, (row, column)) and not _is_passable(classes[row, column], stops, first, second):
            return row, column
    return _NONE, _NONE


@routine
def _window(classes: Array, start: Pixel, end: Pixel, rows: int, columns: int) -> Window:
    top = max(min(start[0], end[0]) - rows, 0)
    left = max(min(start[1], end[1]) - columns, 0)
    bottom = min(max(start[0], end[0]) + rows + 1, classes.shape[0])
    right = min(max(start[1], end[1]) + columns + 1, classes.shape[1])
    return top, left, bottom, right


@routine
def _is_connected(
    classes: Array, stops: Array, first: int, second: int, start: Pixel, end: Pixel, window: Window, scratch: Array
) -> bool:
    """Whether a flood from one pixel reaches another within a window."""
    top, left, bottom, right = window
    width = right - left
    if not (_is_inside(classes, start) and _is_inside(classes, end)) or (bottom - top) * width > scratch.shape[1]:
        return False
    for at in range((bottom - top) * width):
        scratch[0, at] = 0
    scratch[1, 0] = (start[0] - top) * width + start[1] - left
    scratch[0, scratch[1, 0]] = 1
    done = 0
    queued = 1
    while done < queued:
        here = top + scratch[1, done] // width, left + scratch[1, done] % width
        done += 1
        for down, across in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            row, column = here[0] + down, here[1] + across
            at = (row - top) * width + column - left
            fresh = top <= row < bottom and left <= column < right and not scratch[0, at]
            if fresh and _is_passable(classes[row, column], stops, first, second):
                if row == end[0] and column == end[1]:
                    return True
                scratch[0, at] = 1
                scratch[1, queued] = at
                queued += 1
    return False


@routine
def _is_thin(classes: Array, kind: int, window: Window) -> bool:
    top, left, bottom, right = window
    count = 0
    for row in range(top, bottom):
        for column in range(left, right):
            count += classes[row, column] == kind
    return count <= _MAX_LINE_SHARE * (bottom - top) * (right - left)


@inlined
def _is_nearer_start(pixel: Pixel, start: Pixel, end: Pixel) -> bool:
    return abs(pixel[0] - start[0]) + abs(pixel[1] - start[1]) <= abs(pixel[0] - end[0]) + abs(pixel[1] - end[1])


@inlined
def _set_pixel(pixels: Array, row: int, column: int, pixel: Pixel) -> None:
    pixels[0, row, column] = pixel[0]
    pixels[1, row, column] = pixel[1]


@kernel
def _draw_lines(classes: Array, stops: Array, pixels: Array, moved: Array, margins: Array, scratch: Array) -> None:
    """Move a sample onto any thin line that parts it from its neighbour. A fuse takes both, or it would not carry."""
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
                line = _first_obstacle(classes, stops, first, second, start, end)
                if line[0] == _NONE:
                    continue
                window = _window(classes, start, end, margins[0], margins[1])
                if _is_connected(classes, stops, first, second, start, end, window, scratch):
                    continue
                if _is_thin(classes, classes[line], window):
                    fuse = stops[first] and stops[second] and not stops[classes[line]]
                    if fuse or _is_nearer_start(line, start, end):
                        _set_pixel(moved, row, column, line)
                    if fuse or not _is_nearer_start(line, start, end):
                        _set_pixel(moved, next_row, next_column, line)


@inlined
def _burns(classes: Array, stops: Array, pixel: Pixel) -> bool:
    return bool(not _is_inside(classes, pixel) or not stops[classes[pixel]])


@kernel
def _join_diagonals(classes: Array, stops: Array, pixels: Array, scratch: Array) -> None:
    """Fire takes no diagonal step between two fireproof samples, so open one where the map has a way through."""
    for row in range(pixels.shape[1] - 1):
        for column in range(pixels.shape[2] - 1):
            for upper, lower in ((column, column + 1), (column + 1, column)):
                start = _pixel(pixels, row, upper)
                end = _pixel(pixels, row + 1, lower)
                if _burns(classes, stops, _pixel(pixels, row, lower)):
                    continue
                if _burns(classes, stops, _pixel(pixels, row + 1, upper)):
                    continue
                window = _window(classes, start, end, 1, 1)
                ends_burn = _burns(classes, stops, start) and _burns(classes, stops, end)
                if ends_burn and _is_connected(classes, stops, _ANY_FUEL, _ANY_FUEL, start, end, window, scratch):
                    _set_pixel(pixels, row, lower, start)


@kernel
def _close_breaks(
    classes: Array, stops: Array, pixels: Array, found: Array, walled: Array, margins: Array, scratch: Array
) -> None:
    """Make one of two neighbours fireproof if the map has no way between them. Beside a wall it must be straight."""
    for row in range(pixels.shape[1]):
        for column in range(pixels.shape[2]):
            for next_row, next_column in ((row, column + 1), (row + 1, column)):
                if next_row == pixels.shape[1] or next_column == pixels.shape[2]:
                    continue
                if stops[found[row, column]] or stops[found[next_row, next_column]]:
                    continue
                start = _pixel(pixels, row, column)
                end = _pixel(pixels, next_row, next_column)
                wall = _first_obstacle(classes, stops, _ANY_FUEL, _ANY_FUEL, start, end)
                if wall[0] == _NONE:
                    continue
                window = _window(classes, start, end, margins[0], margins[1])
                straight = walled[row, column] or walled[next_row, next_column]
                if straight or not _is_connected(classes, stops, _ANY_FUEL, _ANY_FUEL, start, end, window, scratch):
                    if _is_nearer_start(wall, start, end):
                        found[row, column] = classes[wall]
                    else:
                        found[next_row, next_column] = classes[wall]
