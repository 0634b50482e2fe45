"""Drawing the gizmo, the amount of its drag, and the box or lasso that is being drawn."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyrelago.editor.features.selection.gizmo import Gizmo
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.drawables import Label
from pyrelago.editor.scene.scene import Overlay, Scene
from pyrelago.world.core.arrays import Array
from pyrelago.world.terrain.surface import height_at

_OUTLINE = lines.rgba("#ffffff", 0.9)


class Marquee(NamedTuple):
    """Scene data: the box or lasso that is being drawn, as pixels in a picture of some size."""

    pixels: tuple[tuple[float, float], ...]
    size: tuple[int, int]


@hookimpl
def pyrelago_overlays() -> Iterator[Overlay]:
    """Register the gizmo and the marquee, which show with the Select tool."""
    yield Overlay("gizmo", order=2000, floating_lines=_floating_lines, labels=_caption)


def _floating_lines(scene: Scene) -> Iterator[Array]:
    camera = scene.camera
    grid = scene.island.grid
    if marquee := scene.find(Marquee):
        closed = (*marquee.pixels, marquee.pixels[0])
        points = [
            camera.ray_origin(at, marquee.size) + camera.distance_m * camera.ray(at, marquee.size) for at in closed
        ]
        corners = np.subtract(points, (grid.origin[0], 0, grid.origin[1]))
        yield lines.outlined(lines.segments(corners[:-1], corners[1:], _OUTLINE, 0.7))
    elif gizmo := scene.find(Gizmo):
        yield from gizmo.rows(camera, grid)


def _caption(scene: Scene) -> Iterator[Label]:
    if (gizmo := scene.find(Gizmo)) and gizmo.caption:
        east_m, height_m, south_m = gizmo.origin
        origin = gizmo.world_origin(scene.island.grid)
        lift_m = height_m - height_at(scene.ground, origin[0], origin[2]) + 0.1 * scene.camera.half_height_m(origin)
        yield Label(east_m, south_m, lift_m, gizmo.caption)
