"""Drawing the centre lines and the points of paths."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.colours import SELECTED_COLOUR
from pyrelago.editor.scene.scene import Overlay, Scene
from pyrelago.editor.scene.selected import SelectedPath
from pyrelago.world.core.arrays import Array
from pyrelago.world.modifiers.kinds.path import Pathway

_WHITE = lines.rgba("#ffffff")
_SELECTED = lines.rgba(SELECTED_COLOUR)


class PathSketch(NamedTuple):
    """Scene data: a path as it is being dragged, when it is too slow to lay on every move of the mouse."""

    path: Pathway


@hookimpl
def pyrelago_overlays() -> Iterator[Overlay]:
    """Register the paths' lines, which show with the Path tool or for the selected path."""
    yield Overlay("paths", order=2, lines=_path_lines)


def _path_lines(scene: Scene) -> Iterator[Array]:
    selection = scene.selected if isinstance(scene.selected, SelectedPath) else SelectedPath("")
    paths = [
        path
        for path in scene.island.paths.pathways
        if (scene.handles == "paths" and SelectedPath(path.name) not in scene.hidden)
        or SelectedPath(path.name) in scene.selection
    ]
    if sketch := scene.find(PathSketch):
        paths = [*(path for path in paths if path.name != sketch.path.name), sketch.path]
    for path in paths:
        selected = path.name == selection.name or SelectedPath(path.name) in scene.selection
        colour = _SELECTED if selected else _WHITE
        points = np.vstack([path.centre_line[:-1:2], path.centre_line[-1:]])
        yield lines.outlined(lines.polyline(points, colour, 1.1 if selected else 0.7, 1))
        yield lines.corner_dots(np.array(path.points), colour, selected=selected, draggable=scene.handles == "paths")
        if scene.handles == "paths" and selected and selection.point is not None:
            yield lines.ground_dots(path.points[selection.point :][:1], _WHITE, 2.5, 0)
