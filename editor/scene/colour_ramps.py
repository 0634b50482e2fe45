"""The overlays' colour scales. The shaders and the legends both read them here, so the two cannot disagree."""

import numpy as np

from pyrelago.editor.scene.colours import TIER_COLOURS
from pyrelago.editor.scene.drawables import Legend
from pyrelago.editor.scene.formatting import LONG_STEPS_S, clock_text
from pyrelago.world.core.arrays import Array

WIND_SCALE_M_S = 20.0
_STOPS = {
    "flammability": ("#1d4e89", "#4fa3c7", "#e9e6c9", "#f2a04c", "#d9482b"),
    "arrival": ("#fff3a3", "#ffab40", "#f0566a", "#a43fa6", "#4a3a9e"),
    "wind": ("#f4fbff", "#7fe3f0", "#4d9bff", "#b56cff", "#ff5c9e"),
    "shift": ("#ff9b2f", "#f3c98f", "#d9d9d6", "#93bdf0", "#3d7be8"),
    "smoke": ("#cfd6ff", "#a9a2ff", "#8f7bff", "#6a4fe0", "#4327a8"),
    "heat": ("#ffe98a", "#ffc24a", "#ff8a3d", "#f0452e", "#c4101e"),
    "chance": ("#fffbd0", "#ffd45e", "#fb8d35", "#e03a31", "#93103f"),
    "flow": ("#777c80", "#3f86d6", "#2fa4ff", "#5fd2ff", "#b4f4ff"),
    "sediment": ("#7c7972", "#a8834a", "#d29a38", "#f0b640", "#ffd970"),
}
RAMP_ROWS = {name: float(row) for row, name in enumerate(_STOPS)}
STATE_COLOURS = ("#59616e", "#ffc24a", "#35d07f", "#4d9bff", "#eb00c8", "#fff3a3", "#000000", "#000000")
"""Not loaded, each `State` in turn, and then the ring."""
LEVEL_COLOURS = ("#e8554d", "#f59e42", "#ecdb54", "#62c45c", "#45c5c9", "#4d7dff", "#a86ce0", "#000000")
CHANGE_COLOURS = ("#e0263c", "#2fc46e")
"""Newly burnt, and spared."""
_CONTOUR_STEPS_S = (5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, *LONG_STEPS_S)


def ramp(name: str, length: int = 256) -> Array:
    """Return a colour ramp as rows of sRGB bytes, from the low end to the high."""
    stops = _rgb_bytes(_STOPS[name])
    positions = np.linspace(0, len(stops) - 1, length)
    return np.column_stack([np.interp(positions, range(len(stops)), channel) for channel in stops.T]).astype(np.uint8)


def ramp_texels() -> Array:
    """Return all the ramps and swatches as one RGBA image, in the order that ramps.glsl expects."""
    swatch_rows = STATE_COLOURS, LEVEL_COLOURS, CHANGE_COLOURS * 4, TIER_COLOURS * 2
    swatches = [np.repeat(_rgb_bytes(colours), 256 // len(colours), axis=0) for colours in swatch_rows]
    return np.pad([*(ramp(name) for name in _STOPS), *swatches], [(0, 0), (0, 0), (0, 1)], constant_values=255)


def _rgb_bytes(colours: tuple[str, ...]) -> Array:
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours], np.uint8)


def contour_step_s(span_s: float) -> float:
    """Return a round interval between arrival contours that gives at most 30 of them in this span."""
    return float(next((step for step in _CONTOUR_STEPS_S if span_s / step <= 30), _CONTOUR_STEPS_S[-1]))


def arrival_legend(span_s: float) -> Legend:
    """Return the legend of the arrival ramp, when its colours cover this stretch of time."""
    return Legend(
        f"Arrival (a line every {clock_text(contour_step_s(span_s))})",
        scale="arrival",
        labels=("0:00", clock_text(span_s / 2), f"{clock_text(span_s)} or later"),
    )
