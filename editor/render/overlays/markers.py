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
    def __init__(self, pool: GpuPool, painter: Painter) -> None:
        self._painter = painter
        self._pins = pool.instances("overlays", a_pin=4, a_fill=3)
        self._lines = pool.instances("overlays", **lines.LINE_ATTRIBUTES)
        self._laid_for: object = None
        self._laid = lines.NO_ROWS
        self._times_s = np.zeros(0)
        """The lines that follow the ground, and when each takes its full colour."""

    def draw(self, frame: Frame, uniforms: Uniforms) -> None:
        scene = frame.scene
        around = frame.scene.surroundings
        spots = [(n, spot) for n, spot in enumerate(scene.scenario.spots) if not around.is_elsewhere(spot.x, spot.z)]
        spots = [] if (scene.game_view and not scene.marker) or scene.walker else spots  # the player sees no pins
        inputs = (
            len(spots),
            scene.scenario,
            scene.selected,
            around.visit,
            len(around.resident.region_values),
        )
        if inputs != self._laid_for:
            self._laid_for = inputs
            self._lay(scene, list(_outlines(scene, spots)))
        laid = self._laid.copy()
        laid[self._times_s > scene.time_s, 11] *= 0.5
        rows = np.concatenate([laid, ember_trail_rows(scene)]) if spots else laid
        if len(rows) or frame.warming:
            instances = self._lines.fill(rows if len(rows) else np.zeros(12))
            self._painter.draw("overlays/line", uniforms, self._painter.quad, instances, strip=True)
        pins = [
            (
                *np.subtract((x, height_at(scene.ground, x, z) + lift_m, z), scene.camera.eye),
                scene.selected == SelectedSpot(number),
                *lines.rgba(SPOT_COLOURS[spot.kind])[:3],
            )
            for number, spot in spots
            for x, lift_m, z in spot.ends
        ]
        if scene.marker and not (scene.walker or scene.entities):
            pins.append((*np.subtract(scene.viewpoint, scene.eye), False, *lines.rgba(VIEWPOINT_COLOUR)[:3]))
        if pins or frame.warming:
            instances = self._pins.fill(np.array(pins or [(0,) * 7]))
            self._painter.draw("overlays/pin", uniforms, self._painter.quad, instances, strip=True)

    def _lay(self, scene: Scene, timed: list[tuple[float, Array]]) -> None:
        rows = np.concatenate([lines.NO_ROWS, *(rows for _, rows in timed)])
        if len(rows):
            rows[:, :3], rows[:, 4:7] = lines.on_ground(scene.ground, np.stack([rows[:, :3], rows[:, 4:7]]))
        self._laid = lines.outlined(rows)
        self._times_s = np.tile(np.repeat([time_s for time_s, _ in timed], [len(rows) for _, rows in timed]), 2)


def _outlines(scene: Scene, spots: list[tuple[int, Ignition | Water]]) -> Iterator[tuple[float, Array]]:
    """A picked ignition shows its reach too."""
    for number, spot in spots:
        ends = np.array(spot.ends) - np.insert(scene.island.grid.origin, 1, 0)
        colour = lines.rgba(SPOT_COLOURS[spot.kind])
        if spot.to or spot.radius_m:
            for share in (1, 0.75, 0.5, 0.25) if isinstance(spot, Water) else (1,):  # water has ripples
                path = lines.subdivide_3d(_round(ends, share * spot.radius_m))
                yield spot.time_s, lines.segments(path[:-1], path[1:], colour, 1.2 if share == 1 else 0.6)
        if isinstance(spot, Ignition) and spot.reach_m and scene.selected == SelectedSpot(number):
            path = _round(ends, spot.radius_m + spot.reach_m)
            yield 0.0, lines.segments(path[:-1:2], path[1::2], colour, 0.9)


def _round(ends: Array, radius_m: float) -> Array:
    """A closed line at this distance from a point or a line, on the ground."""
    east, _, south = ends[-1] - ends[0]
    angles = np.arctan2(south, east) + np.linspace(-np.pi / 2, np.pi / 2, _ARC_POINTS + 1)
    arc = radius_m * np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)])
    return np.asarray(np.concatenate([ends[-1] + arc, ends[0] - arc, ends[-1] + arc[:1]]) * (1, 0, 1))
