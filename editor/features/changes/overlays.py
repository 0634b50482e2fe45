"""The Changes overlay: an outline round each patch that has changed, and a dot on each thing."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pyrelago.editor.diff.colours import change_swatch, legend_swatches
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.drawables import Legend
from pyrelago.editor.scene.scene import Overlay, Scene
from pyrelago.world.core.arrays import Array
from pyrelago.world.version_control.diff.change import WorldChange

CHANGES_OVERLAY = "changes"
_MAX_DOTS = 4000
_MAX_OUTLINES = 300
"""Of one change. Of more, an even sample is drawn, so that the frame rate holds."""


@dataclass(frozen=True, eq=False)
class DrawnChanges:
    """A list of changes with the line rows of each, which are made once, on a worker."""

    rows: dict[WorldChange, Array]

    @classmethod
    def from_changes(cls, changes: list[WorldChange]) -> "DrawnChanges":
        """Make the rows of some changes."""
        return cls({change: _line_rows(change) for change in changes})

    @cached_property
    def changes(self) -> list[WorldChange]:
        """The changes, in their order."""
        return list(self.rows)

    def on_island(self, id: str) -> list[WorldChange]:
        """Return the changes that are on an island."""
        return [change for change in self.rows if change.island_id == id]


class ChangesView(NamedTuple):
    """Scene data: the changes to draw, the legend's title, and the change that is chosen in the list."""

    title: str
    drawn: DrawnChanges
    chosen: WorldChange | None


@hookimpl
def pyrelago_overlays() -> Iterator[Overlay]:
    """Register the Changes overlay."""
    yield Overlay(
        CHANGES_OVERLAY,
        "Changes since the last commit",
        icon="mdi6.source-commit",
        order=150,
        lines=_outlines,
        legends=_legends,
        needs_window=True,
    )


def _outlines(scene: Scene) -> Iterator[Array]:
    if view := scene.find(ChangesView):
        for change in view.drawn.on_island(scene.island.id):
            rows = view.drawn.rows[change]
            yield _highlighted(rows) if change is view.chosen else rows


def _legends(scene: Scene) -> Iterator[Legend]:
    if view := scene.find(ChangesView):
        yield Legend(view.title, legend_swatches(view.drawn.on_island(scene.island.id)))


def _line_rows(change: WorldChange) -> Array:
    colour = lines.rgba(change_swatch(change)[1])
    shape = change.shape
    outlines = shape.outlines[:: len(shape.outlines) // (_MAX_OUTLINES + 1) + 1]
    stride = len(shape.dots) // (_MAX_DOTS + 1) + 1
    trails = shape.trails[::stride]
    strokes = [lines.polyline(lines.subdivide(outline), colour, 1.5, 1) for outline in outlines]
    strokes.append(lines.segments(lines.above_ground(trails[:, 0]), lines.above_ground(trails[:, 1]), colour, 1))
    return np.concatenate([lines.outlined(np.concatenate(strokes)), lines.ground_dots(shape.dots[::stride], colour, 5)])


def _highlighted(rows: Array) -> Array:
    """Return some rows over a wider, white copy of themselves."""
    halo = lines.segments(rows[:, :3], rows[:, 4:7], lines.rgba("#ffffff"), rows[:, 3] + 2.5, 0)
    return np.concatenate([halo, rows])
