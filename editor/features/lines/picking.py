"""Finding the point or the span of a line that is under the mouse."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.editor.scene.lines import above_ground, on_ground
from pyrelago.world.core.arrays import Array
from pyrelago.world.edits.clearings import nearest_on_line
from pyrelago.world.objects.lines import LinePoint, ObjectLine

_POINT_REACH_PX = 11
_SPAN_REACH_PX = 7


class LineHit(NamedTuple):
    """A place on a line: one of its points, or somewhere on the span that starts at that point."""

    line: ObjectLine
    point: int
    position: LinePoint


def position_under(pointer: Pointer) -> LinePoint | None:
    """Return the island's east and south under the mouse, to a tenth of a metre, or None if that is off the island."""
    if not (pointer.world_position and (position := pointer.island_position)):
        return None
    east_m, south_m = np.clip(np.round(position, 1), 0, pointer.ground.grid.extent_m).tolist()
    return east_m, south_m


def point_at(lines: Sequence[ObjectLine], pointer: Pointer) -> LineHit | None:
    """Return the point of some lines that is under the mouse. Of several at one place, it is the first."""
    hits = [LineHit(line, index, point) for line in lines for index, point in enumerate(line.points)]
    return _nearest_on_screen(hits, pointer, _POINT_REACH_PX)


def span_at(lines: Sequence[ObjectLine], pointer: Pointer) -> LineHit | None:
    """Return the place on some lines' curves that is under the mouse."""
    position = pointer.island_position
    hits = [nearest_on_curve(line, position) for line in lines if position and line.span_count]
    return _nearest_on_screen(hits, pointer, _SPAN_REACH_PX)


def nearest_on_curve(line: ObjectLine, position: LinePoint) -> LineHit:
    """Return the place nearest to a position on a line that has at least one span."""
    spans = line.spans()
    curve = np.vstack(spans)
    along = nearest_on_line(curve, *np.array(position)[:, None])[1][0]
    index = np.cumsum([len(span) for span in spans]).searchsorted(along, "right")
    east_m, south_m = (round(float(np.interp(along, np.arange(len(curve)), axis)), 2) for axis in curve.T)
    return LineHit(line, int(index), (east_m, south_m))


def _nearest_on_screen(hits: list[LineHit], pointer: Pointer, reach_px: float) -> LineHit | None:
    if not hits:
        return None
    distances_px = np.hypot(*(_pixels([hit.position for hit in hits], pointer) - pointer.pixel).T)
    nearest = int(np.nan_to_num(distances_px, nan=np.inf).argmin())
    return hits[nearest] if distances_px[nearest] <= reach_px else None


def _pixels(positions: list[LinePoint], pointer: Pointer) -> Array:
    west, north = pointer.ground.grid.origin
    points = np.add(on_ground(pointer.ground, above_ground(positions)), (west, 0, north))
    return pointer.camera.pixels(points, pointer.size)
