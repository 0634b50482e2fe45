"""Drawing a merge's questions on the map."""

from collections.abc import Iterator

import numpy as np

from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.drawables import Label, Legend, MapPin, MapPins
from pyrelago.editor.scene.scene import Overlay, Scene
from pyrelago.world.core.arrays import Array

OPEN_COLOUR = "#ff4fa3"
ANSWERED_COLOUR = "#59d9ff"
LABEL_RAISED_PX = 8


@hookimpl
def pyrelago_overlays() -> Iterator[Overlay]:
    """Register the pins, which show while a merge is being settled."""
    yield Overlay("merge", order=106, lines=_outlines, labels=_labels, legends=_legends)


def _pins(scene: Scene) -> tuple[MapPin, ...]:
    return (scene.find(MapPins) or MapPins()).pins


def _outlines(scene: Scene) -> Iterator[Array]:
    origin = scene.island.grid.origin
    for pin in _pins(scene):
        if pin.bounds:
            west, north, east, south = pin.bounds
            corners = np.subtract([(west, north), (east, north), (east, south), (west, south), (west, north)], origin)
            yield lines.polyline(lines.subdivide(corners), lines.rgba(pin.colour), 1.5, 1)
        yield lines.ground_dots(np.subtract((pin.x, pin.z), origin), lines.rgba(pin.colour), 6, 1.5)


def _labels(scene: Scene) -> Iterator[Label]:
    west, north = scene.island.grid.origin
    for pin in _pins(scene):
        yield Label(pin.x - west, pin.z - north, 0, pin.text, LABEL_RAISED_PX)


def _legends(scene: Scene) -> Iterator[Legend]:
    if _pins(scene):
        yield Legend("The merge's questions", (("Open", OPEN_COLOUR), ("Answered", ANSWERED_COLOUR)))
