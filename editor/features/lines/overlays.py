"""Drawing the curves and the points of lines of objects."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.colours import SELECTED_COLOUR
from pyrelago.editor.scene.scene import Overlay, Scene
from pyrelago.editor.scene.selected import SelectedLine
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_ISLAND_LINES
from pyrelago.world.objects.lines import ObjectLine

_WHITE = lines.rgba("#ffffff")
_SELECTED = lines.rgba(SELECTED_COLOUR)
_CORNER = lines.rgba("#ffb13d")
_SAMPLES_PER_SEGMENT = 4


class LineSketch(NamedTuple):
    """Scene data: a line as it is being dragged, when it is too slow to lay on every move of the mouse."""

    line: ObjectLine


@hookimpl
def pyrelago_overlays() -> Iterator[Overlay]:
    """Register the lines' curves, which show with the Line tool or when they are selected."""
    yield Overlay("lines", order=3, lines=_curves)


def _curves(scene: Scene) -> Iterator[Array]:
    if scene.game_view or scene.walker:
        return
    draggable = scene.handles == "lines"
    shown = {line.name: line for line in scene.island.lines}
    if sketch := scene.find(LineSketch):
        shown[sketch.line.name] = sketch.line
    for name, line in shown.items():
        selected = SelectedLine(name) in scene.selection or (sketch is not None and line is sketch.line)
        if (draggable or selected) and SelectedLine(name) not in scene.hidden:
            yield _curve(line, selected, draggable)
    active = scene.selected
    if draggable and isinstance(active, SelectedLine) and active.name in shown and active.point is not None:
        yield lines.ground_dots(shown[active.name].points[: active.point + 1][-1:], _WHITE, 2.5, 0)


@lru_cache(maxsize=MAX_ISLAND_LINES + 8)
def _curve(line: ObjectLine, selected: bool, draggable: bool) -> Array:
    """Return the rows of a line's curve and points. A gap is dashed, and a corner has another colour."""
    colour = _SELECTED if selected else _WHITE
    spans = [lines.NO_ROWS]
    for index, span in enumerate(line.spans()):
        points = np.vstack([span[:-1:_SAMPLES_PER_SEGMENT], span[-1:]])
        rows = lines.polyline(points, colour, 1.1 if selected else 0.7, 1)
        spans.append(rows[1::2] if index in line.gaps else rows)
    handles = lines.corner_dots(np.array(line.points), colour, selected=selected, draggable=draggable)
    handles[list(line.corners), 8:] = _CORNER
    return np.concatenate([lines.outlined(np.concatenate(spans)), handles])
