"""The wind overlay: streaks that follow the flow over the ground, fixed to the land and finer up close."""

import math

import numpy as np

from pyrelago.editor.render.gl.painter import Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.colour_ramps import WIND_SCALE_M_S, ramp
from pyrelago.editor.scene.scene import Scene
from pyrelago.world.core.arrays import Array
from pyrelago.world.terrain.surface import cast_ray

_EACH_WAY = 30
_IN_DISTANCE = 30
"""The streaks start about the distance to the ground over this apart."""
_STEPS = 9
_PITCHES_LONG = 5.0
_CALM_M_S = 0.05
_COLOURS = np.pad(ramp("wind") / 255, [(0, 0), (0, 1)], constant_values=1)


class WindStreakPass:
    def __init__(self, pool: GpuPool, painter: Painter) -> None:
        self._painter = painter
        self._instances = pool.instances("overlays", **lines.LINE_ATTRIBUTES, a_along=3)

    def trace(self, scene: Scene) -> None:
        """A streak's steps take equal times, so it is longer, and its head faster, where the wind is."""
        grid = scene.island.grid
        (starts, phases, pitch) = _starts(scene)
        cells = [starts]
        speeds = []
        for _ in range(_STEPS):
            winds = scene.winds_at(*np.floor(cells[-1] + 0.5).astype(np.intp).T)
            speeds.append(np.hypot(*winds.T))
            usual_m_s = max(float(speeds[0].mean()) if len(starts) else 0, 1.0)
            cells.append(
                cells[-1]
                + winds[:, ::-1] / np.maximum(usual_m_s, speeds[-1] / 2)[:, None] * pitch * _PITCHES_LONG / _STEPS
            )
        rows, columns = np.transpose(cells, (2, 0, 1)) * grid.spacing_m
        places = lines.on_ground(scene, np.stack([columns, 0 * rows + 0.1 * pitch * grid.spacing_m, rows], -1))
        colours = _COLOURS[(255 * np.minimum(np.ravel(speeds) / WIND_SCALE_M_S, 1)).astype(np.intp)]
        drawn = lines.segments(places[:-1].reshape(-1, 3), places[1:].reshape(-1, 3), colours, 1.5, 0.8)
        steps = np.repeat(np.arange(_STEPS), len(starts))
        calm = np.tile(speeds[0] < _CALM_M_S, _STEPS)
        along = np.column_stack([steps / _STEPS, (steps + ~calm) / _STEPS, np.tile(phases, _STEPS)])
        self._instances.fill(np.hstack([drawn, along])[np.where(calm, steps == 0, np.ravel(speeds) >= _CALM_M_S)])

    def draw(self, scene: Scene, uniforms: Uniforms, *, warming: bool) -> None:
        if warming:
            self._instances.fill(np.zeros(15))
        if self._instances.count:
            own = {**uniforms, "u_streak_s": scene.streak_s}
            self._painter.draw("line", own, self._painter.quad, self._instances, defines=["STREAK"], strip=True)


def _starts(scene: Scene) -> tuple[Array, Array, float]:
    """Rows and columns on a jittered lattice round the middle of the picture, a phase for each, and its pitch."""
    camera = scene.camera
    grid = scene.island.grid
    eye = np.array(scene.camera.eye)
    hit = cast_ray(scene.ground, eye, camera.turned(0, max(20 - camera.pitch_deg, 0)).axes[2])
    middle = camera.target if hit is None else hit
    pitch = 2.0 ** max(round(math.log2(np.linalg.norm(middle - eye) / _IN_DISTANCE / grid.spacing_m)), -1)
    knots = np.indices((2 * _EACH_WAY + 1,) * 2).reshape(2, -1).T - _EACH_WAY
    knots = knots[np.hypot(*knots.T) <= _EACH_WAY] + np.round(np.divide(grid.row_column(middle[0], middle[2]), pitch))
    chances = 437.585 * np.sin(knots @ [[12.99, 39.35, 73.16], [78.23, 11.13, 52.24]]) % 1
    starts = (knots + chances[:, :2]) * pitch
    inside = ((starts >= 0) & (starts <= np.subtract(grid.shape, 1))).all(1)
    return starts[inside], chances[inside, 2], pitch
