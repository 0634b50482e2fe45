"""The pass for what marks the scenario: its ignitions' pins and outlines, and the embers' trails."""

from collections.abc import Iterator

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.overlays.ember_trails import ember_trail_rows
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.colours import SPOT_COLOURS, VIEWPOINT_COLOUR
from pyrelago.editor.scene.scene import Scene
from pyrelago.editor.scene.selected import SelectedSpot
from pyrelago.world.core.arrays import Array
from pyrelago.world.scenario.scenario import Ignition, Water
from pyrelago.world.terrain.surface import height_at

_ARC_POINTS = 32


class MarkerPass:
    """Draws the pins and outlines of ignitions and water, the viewpoint's pin, overlays' flags and embers' trails."""

    def __init__(self, pool: GpuPool, painter: Painter) -> None:
        self._painter = painter
        self._pins = pool.instances("overlays", a_pin=4, a_fill=3)
        self._lines = pool.instances("overlays", **lines.LINE_ATTRIBUTES)
        self._outline_inputs: object = None
        self._outline_rows = lines.NO_ROWS
        self._times_s = np.zeros(0)
        """The time at which each of the outlines' rows takes its full colour."""

    def draw(self, frame: Frame, uniforms: Uniforms) -> None:
        """Draw the markers over the finished picture. An outline is faint until its time comes."""
        scene = frame.scene
        surroundings = scene.surroundings
        spots = [
            (number, spot)
            for number, spot in enumerate(scene.scenario.spots)
            if not surroundings.is_elsewhere(spot.x, spot.z) and SelectedSpot(number) not in scene.hidden
        ]
        if (scene.game_view and not scene.marker) or scene.walker:  # the player sees no pins
            spots = []
        inputs = (
            spots,
            scene.scenario,
            scene.selected,
            surroundings.visit,
            len(surroundings.resident.region_values),
        )
        if inputs != self._outline_inputs:
            self._outline_inputs = inputs
            self._drape_outlines(scene, list(_outlines(scene, spots)))
        outline_rows = self._outline_rows.copy()
        outline_rows[self._times_s > scene.time_s, 11] *= 0.5
        rows = np.concatenate([outline_rows, ember_trail_rows(scene)]) if spots else outline_rows
        if len(rows) or frame.warming:
            instances = self._lines.fill(rows if len(rows) else np.zeros(12))
            self._painter.draw("overlays/line", uniforms, self._painter.quad, instances, strip=True)
        pins = [
            (
                *np.subtract((x, height_at(scene.ground, x, z) + lift_m, z), scene.camera.eye),
                SelectedSpot(number) in scene.selection,
                *lines.rgba(SPOT_COLOURS[spot.kind])[:3],
            )
            for number, spot in spots
            for x, lift_m, z in spot.ends
        ]
        if scene.marker and not (scene.walker or scene.entities):
            pins.append((*np.subtract(scene.viewpoint, scene.eye), False, *lines.rgba(VIEWPOINT_COLOUR)[:3]))
        flags = np.concatenate([lines.NO_FLAGS, *(rows for one in scene.active_overlays for rows in one.flags(scene))])
        flags[:, :3] -= scene.eye
        pin_rows = np.concatenate([flags, np.reshape(pins, (-1, 7))])
        if len(pin_rows) or frame.warming:
            instances = self._pins.fill(pin_rows if len(pin_rows) else np.zeros(7))
            self._painter.draw("overlays/pin", uniforms, self._painter.quad, instances, strip=True)

    def _drape_outlines(self, scene: Scene, timed_rows: list[tuple[float, Array]]) -> None:
        rows = np.concatenate([lines.NO_ROWS, *(rows for _, rows in timed_rows)])
        if len(rows):
            rows[:, :3], rows[:, 4:7] = lines.on_ground(scene.ground, np.stack([rows[:, :3], rows[:, 4:7]]))
        self._outline_rows = lines.outlined(rows)
        self._times_s = np.tile(
            np.repeat([time_s for time_s, _ in timed_rows], [len(rows) for _, rows in timed_rows]), 2
        )


def _outlines(scene: Scene, spots: list[tuple[int, Ignition | Water]]) -> Iterator[tuple[float, Array]]:
    """Yield the time and the line rows of each spot's outline. A selected ignition shows its reach too."""
    for number, spot in spots:
        ends = np.array(spot.ends) - np.insert(scene.island.grid.origin, 1, 0)
        colour = lines.rgba(SPOT_COLOURS[spot.kind])
        if spot.to or spot.radius_m:
            for share in (1, 0.75, 0.5, 0.25) if isinstance(spot, Water) else (1,):  # water has ripples
                path = lines.subdivide_3d(_outline_around(ends, share * spot.radius_m))
                yield spot.time_s, lines.segments(path[:-1], path[1:], colour, 1.2 if share == 1 else 0.6)
        if isinstance(spot, Ignition) and spot.reach_m and scene.selected == SelectedSpot(number):
            path = _outline_around(ends, spot.radius_m + spot.reach_m)
            yield 0.0, lines.segments(path[:-1:2], path[1::2], colour, 0.9)


def _outline_around(ends: Array, radius_m: float) -> Array:
    """Return a closed line on the ground, at this distance from a point or a segment."""
    east, _, south = ends[-1] - ends[0]
    angles = np.arctan2(south, east) + np.linspace(-np.pi / 2, np.pi / 2, _ARC_POINTS + 1)
    arc = radius_m * np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)])
    return np.asarray(np.concatenate([ends[-1] + arc, ends[0] - arc, ends[-1] + arc[:1]]) * (1, 0, 1))
