"""The solver's embers on their way, and its blasts, at the playhead."""

import numpy as np

from pyrelago.editor.render import lines
from pyrelago.editor.session.camera import HALF_HEIGHT
from pyrelago.editor.session.scene import Scene
from pyrelago.world.arrays import Array

_TRAIL_S, _FLASH_S = 0.35, 1.5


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


def blast_rows(scene: Scene, rows_px: float) -> Array:
    """A ball of fire that swells to the blast's radius and fades. `rows_px` is the picture's height."""
    if not scene.fire:
        return lines.NO_ROWS
    times_s, indices = scene.fire.burn.story.blasts
    first, last = times_s.searchsorted([scene.time_s - _FLASH_S, scene.time_s], "right")
    if first == last:
        return lines.NO_ROWS
    seeds, ages = scene.fire.burn.story.seeds[indices[first:last]], (scene.time_s - times_s[first:last]) / _FLASH_S
    places = lines.on_ground(
        scene, np.column_stack([seeds["shape"][name] for name in ("x", "top", "z")]) + np.outer(ages, (0, 4, 0))
    )
    eye = np.subtract(scene.camera.eye, np.insert(scene.island.grid.origin, 1, 0))
    radii_px = (
        seeds["objects_m"]
        * (0.55 + 0.45 * np.sqrt(ages))
        / np.linalg.norm(places - eye, axis=1)
        * rows_px
        / 2
        / HALF_HEIGHT
    )
    colours = np.column_stack([np.tile(lines.rgba("#ff6414")[:3], (len(ages), 1)), 1 - ages**2])
    return lines.dots(places, colours, radii_px.clip(3, rows_px), lines.SOFT)
