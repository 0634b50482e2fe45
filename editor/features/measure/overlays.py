"""Drawing the measuring tape."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.scene import Overlay, Scene
from pyrelago.world.core.arrays import Array

_COLOUR = lines.rgba("#ffe14d")


class Tape(NamedTuple):
    """Scene data: the world's x and z at the two ends of a measurement."""

    start: tuple[float, float]
    end: tuple[float, float]


@hookimpl
def pyrelago_overlays() -> Iterator[Overlay]:
    """Register the tape, which is drawn whenever there is a measurement."""
    yield Overlay("tape", order=3, lines=_tape_lines)


def _tape_lines(scene: Scene) -> Iterator[Array]:
    if tape := scene.find(Tape):
        ends = np.subtract(tape, scene.island.grid.origin)
        yield lines.outlined(lines.polyline(np.linspace(ends[0], ends[1], 129), _COLOUR, 1.3, 1))
        yield lines.ground_dots(ends, _COLOUR)
