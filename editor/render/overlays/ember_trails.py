"""The trails of the solver's embers that are in flight at the playhead."""

import numpy as np

from pyrelago.editor.scene import lines
from pyrelago.editor.scene.scene import Scene
from pyrelago.world.core.arrays import Array

_TRAIL_S = np.array([[0.3], [0.2], [0.11], [0.04], [0]])
"""How long ago an ember was at each point of its trail, which fades and thins toward its tail."""
_OPACITIES = (0.12, 0.3, 0.6, 1.0)
_HALF_WIDTHS_PX = (0.9, 1.2, 1.6, 2.4)


def ember_trail_rows(scene: Scene) -> Array:
    """Return the line rows of a glowing trail behind each ember that is in flight."""
    if not scene.fire or not len(flights := scene.fire.burn.events.ember_flights):
        return lines.NO_ROWS
    flights = flights[(flights["thrown_s"] < scene.time_s) & (scene.time_s < flights["landed_s"])]
    if not len(flights):
        return lines.NO_ROWS
    durations_s = flights["landed_s"] - flights["thrown_s"]
    fractions = ((scene.time_s - _TRAIL_S - flights["thrown_s"]) / durations_s).clip(0, 1)[..., None]
    points = flights["start"] + fractions * (flights["end"] - flights["start"])
    points[..., 1] += 2 * scene.fire_settings.ember_fall_m_s * durations_s * (fractions * (1 - fractions))[..., 0]
    points = lines.on_ground(scene.ground, points)
    colour = lines.rgba("#ff7a1e")
    segments = zip(points, points[1:], _OPACITIES, _HALF_WIDTHS_PX, strict=False)
    return np.concatenate(
        [
            lines.segments(tails, heads, colour * (1, 1, 1, opacity), half_px, lines.GLOW_EDGE)
            for tails, heads, opacity, half_px in segments
        ]
    )
