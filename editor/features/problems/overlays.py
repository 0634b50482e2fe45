"""Marking the place that the selected problem is about."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.colours import CAUGHT_COLOUR
from pyrelago.editor.scene.scene import Overlay, Scene
from pyrelago.world.core.arrays import Array


class ProblemMarker(NamedTuple):
    """Scene data: the world's x and z of the selected problem."""

    x: float
    z: float


@hookimpl
def pyrelago_overlays() -> Iterator[Overlay]:
    """Register the problem's marker, which shows while a problem is selected."""
    yield Overlay("problem", order=105, lines=_marker_dots)


def _marker_dots(scene: Scene) -> Iterator[Array]:
    if marker := scene.find(ProblemMarker):
        position = np.subtract(marker, scene.island.grid.origin)
        yield lines.ground_dots(position, lines.rgba("#ffffff"), 7)
        yield lines.ground_dots(position, lines.rgba(CAUGHT_COLOUR), 4)
