"""The overlays' colour scales. The shaders and the legends both read them here, so the two cannot disagree."""

import numpy as np

from pyrelago.world.arrays import Array

WIND_SCALE_M_S = 20.0
_STOPS = {
    "flammability": ("#1d4e89", "#4fa3c7", "#e9e6c9", "#f2a04c", "#d9482b"),
    "arrival": ("#fff3a3", "#ffab40", "#f0566a", "#a43fa6", "#4a3a9e"),
    "wind": ("#f4fbff", "#7fe3f0", "#4d9bff", "#b56cff", "#ff5c9e"),
}
_CONTOUR_STEPS_S = (5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)


def ramp(name: str, length: int = 256) -> Array:
    """A row of sRGB bytes, from the low end to the high."""
    stops = np.array([list(bytes.fromhex(stop[1:])) for stop in _STOPS[name]])
    places = np.linspace(0, len(stops) - 1, length)
    return np.column_stack([np.interp(places, range(len(stops)), channel) for channel in stops.T]).astype(np.uint8)


def ramp_rows() -> Array:
    """All the scales as one image, in the order that ramps.glsl expects."""
    return np.stack([ramp(name) for name in _STOPS])


def contour_step_s(span_s: float) -> float:
    return float(next((step for step in _CONTOUR_STEPS_S if span_s / step <= 30), span_s // 108_000 * 3600 + 3600))
