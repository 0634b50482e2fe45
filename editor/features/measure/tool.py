"""The measuring tape."""

import math

import numpy as np
from typing_extensions import override

from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.tool import Pointer, Tool
from pyrelago.editor.features.measure.overlays import Tape
from pyrelago.editor.scene.formatting import clock_text
from pyrelago.editor.scene.scene import Scene
from pyrelago.world.terrain.surface import heights_at

_MAX_SAMPLES = 2000


class Measurement(Extension):
    """Holds the current measuring tape, which is not saved with the world."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.tape: Tape | None = None

    def set_tape(self, tape: Tape | None) -> None:
        """Stretch the tape between two positions, or with None put it away."""
        self.tape = tape
        self._session.view_changed.emit()

    def on_travel(self) -> None:
        """Put the tape away."""
        self.tape = None

    def amend_scene(self, scene: Scene) -> Scene:
        """Add the tape to the scene."""
        return scene.with_data(self.tape) if self.tape else scene


class MeasureTool(Tool):
    """Measures distance, slope and the fire's travel time between two dragged points."""

    label = "Measure"
    icon = "mdi6.ruler"
    key = "Shift+L"
    hint = "Drag from one place to another. Ctrl-click puts the tape away."
    order = 32

    @override
    def press(self, pointer: Pointer) -> "TapeDrag | None":
        if pointer.ctrl or not (start := pointer.world_position):
            self.session.extension(Measurement).set_tape(None)
            return None
        return TapeDrag(self.session.extension(Measurement), start)

    @property
    @override
    def result_text(self) -> str:
        scene = self.session.scene()
        return describe_tape(scene) if scene else ""


class TapeDrag:
    """A drag that stretches the measuring tape from where the mouse was pressed."""

    def __init__(self, measurement: Measurement, start: tuple[float, float]) -> None:
        self._measurement = measurement
        self._start = start
        self._before = measurement.tape
        measurement.set_tape(Tape(start, start))

    def update(self, pointer: Pointer) -> None:
        """Move the tape's end to the pointer."""
        if end := pointer.world_position:
            self._measurement.set_tape(Tape(self._start, end))

    def end(self) -> None:
        """Leave the tape where it is."""

    def cancel(self) -> None:
        """Restore the tape from before the drag."""
        self._measurement.set_tape(self._before)


def describe_tape(scene: Scene) -> str:
    """Return the tape's length, bearing, slope and fire travel time as lines of text, or "" with no tape."""
    tape = scene.find(Tape)
    if not tape or not (horizontal_m := math.dist(*tape)):
        return ""
    grid = scene.island.grid
    start, end = tape
    steps = min(math.ceil(horizontal_m / grid.spacing_m), _MAX_SAMPLES)
    heights = heights_at(scene.ground, *(np.linspace(start, end, steps + 1) - grid.origin).T)
    surface_m = float(np.hypot(horizontal_m / steps, np.diff(heights)).sum())
    rise_m = float(heights[-1] - heights[0])
    bearing_deg = math.degrees(math.atan2(end[0] - start[0], start[1] - end[1])) % 360
    slope_deg = math.degrees(math.atan2(abs(rise_m), horizontal_m))
    lines = [
        f"{horizontal_m:,.1f} m toward {bearing_deg:.0f}°",
        f"{surface_m:,.1f} m over the ground",
        f"{'Rises' if rise_m >= 0 else 'Falls'} {abs(rise_m):,.1f} m, a slope of {slope_deg:.1f}°",
    ]
    cells = [cell for position in tape if (cell := grid.cell_at(*position))]
    times_s = [float(scene.fire.burn.layer.value(*cell)) for cell in cells] if scene.fire else []
    if len(times_s) == 2 and max(times_s) < math.inf:
        lines.append(f"Fire reaches its ends {clock_text(abs(times_s[1] - times_s[0]))} apart")
    return "\n".join(lines)
