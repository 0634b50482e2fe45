"""Drawing the chain of causes by which the fire came to a place."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from pyrelago.editor.features.why.report import CauseReport
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.scene import Overlay, Scene
from pyrelago.fire.analysis.causes import CauseStep, SpreadMethod
from pyrelago.world.core.arrays import Array

CAUSE_COLOURS = {
    SpreadMethod.IGNITION: "#ffffff",
    SpreadMethod.GROUND: "#ffe873",
    SpreadMethod.CROWN: "#7be38a",
    SpreadMethod.EMBER: "#ff7ad9",
    SpreadMethod.FLAME: "#6fe0ff",
    SpreadMethod.DEBRIS: "#b79bff",
    SpreadMethod.BLAST: "#ff4d5e",
}


@hookimpl
def pyrelago_overlays() -> Iterator[Overlay]:
    """Register the chain of causes, which shows while there is a report."""
    yield Overlay("causes", order=0, lines=_chain_lines)


def _chain_lines(scene: Scene) -> Iterator[Array]:
    """Yield the chain's line rows. The steps that lie after the playhead are faint."""
    if (report := scene.find(CauseReport)) and report.steps:
        rows, times_s = _chain_rows(report)
        rows = rows.copy()
        rows[times_s > scene.time_s, 11] *= 0.5
        yield rows


@lru_cache(maxsize=1)
def _chain_rows(report: CauseReport) -> tuple[Array, Array]:
    """Return the chain's rows, and the time of the step that each belongs to."""
    times_s, rows = zip(*_steps(report), strict=True)
    return lines.outlined(np.concatenate(rows)), np.tile(np.repeat(times_s, list(map(len, rows))), 2)


def _steps(report: CauseReport) -> Iterator[tuple[float, Array]]:
    for step in report.steps:
        path = _ember_arc(step) if step.method is SpreadMethod.EMBER else lines.subdivide_3d(step.path)
        yield step.time_s, lines.segments(path[:-1], path[1:], lines.rgba(CAUSE_COLOURS[step.method]), 1.7)
    *earlier, last = report.steps
    for step in earlier:
        if step.method not in (SpreadMethod.GROUND, SpreadMethod.CROWN):
            yield step.time_s, lines.dots(step.path[-1:], lines.rgba(CAUSE_COLOURS[step.method]), 3.2)
    yield last.time_s, lines.dots(last.path[-1:], lines.rgba("#ffffff"), 6.2)


def _ember_arc(step: CauseStep) -> Array:
    shares = np.linspace(0, 1, 13)
    path = np.linspace(step.path[0], step.path[1], len(shares))
    path[:, 1] += step.length_m * shares * (1 - shares)
    return path
