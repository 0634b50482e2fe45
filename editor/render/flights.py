"""The solver's embers on their way, at the playhead."""

import numpy as np

from pyrelago.editor.render import lines
from pyrelago.editor.session.scene import Scene
from pyrelago.world.arrays import Array

_TRAIL_S = 0.35


def ember_rows(scene: Scene) -> Array:
    if not scene.fire or not len(flights := scene.fire.burn.story.flights):
        return lines.NO_ROWS
    flights = flights[(flights["thrown_s"] < scene.time_s) & (scene.time_s < flights["landed_s"])]
    if not len(flights):
        return lines.NO_ROWS
    lasts_s = flights["landed_s"] - flights["thrown_s"]
    shares = ((scene.time_s - np.array([[_TRAIL_S], [0]]) - flights["thrown_s"]) / lasts_s).clip(0, 1)[..., None]
    points = flights["start"] + shares * (flights["end"] - flights["start"])
    points[..., 1] += 2 * scene.rules.ember_fall_m_s * lasts_s * (shares * (1 - shares))[..., 0]
    tails, heads = lines.on_ground(scene, points)
    return lines.stretches(tails, heads, lines.rgba("#ff7a1e"), 2.2, lines.SOFT)
