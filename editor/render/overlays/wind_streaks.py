"""Draws the wind overlay: streaks that follow the flow over the ground, fixed to the land and finer up close."""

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

_LATTICE_RADIUS = 30
"""The radius of the disc of streaks, in spacings."""
_SPACINGS_PER_DISTANCE = 30
"""The streaks' spacing is about the distance from the eye to the ground, divided by this."""
_STEPS = 9
_LENGTH_IN_SPACINGS = 5.0
_CALM_M_S = 0.05
_COLOURS = np.pad(ramp("wind") / 255, [(0, 0), (0, 1)], constant_values=1)


class WindStreakPass:
    """Traces the wind's streaks for a view, and draws them with a bright head that runs along each."""

    def __init__(self, pool: GpuPool, painter: Painter) -> None:
        self._painter = painter
        self._instances = pool.instances("overlays", **lines.LINE_ATTRIBUTES, a_along=3)

    def trace(self, scene: Scene) -> None:
        """Follow the wind from a lattice of points in view, and upload the lines.

        A streak's steps take equal times, so where the wind is stronger the streak is longer and its head faster.
        """
        grid = scene.island.grid
        starts, phases, spacing = _start_points(scene)
        cells = [starts]
        speeds = []
        for _ in range(_STEPS):
            winds = scene.winds_at(*np.floor(cells[-1] + 0.5).astype(np.intp).T)
            speeds.append(np.hypot(*winds.T))
            mean_m_s = max(float(speeds[0].mean()) if len(starts) else 0, 1.0)
            relative_winds = winds[:, ::-1] / np.maximum(mean_m_s, speeds[-1] / 2)[:, None]
            cells.append(cells[-1] + relative_winds * spacing * _LENGTH_IN_SPACINGS / _STEPS)
        rows, columns = np.transpose(cells, (2, 0, 1)) * grid.spacing_m
        positions = lines.on_ground(
            scene.ground, np.stack([columns, 0 * rows + 0.1 * spacing * grid.spacing_m, rows], -1)
        )
        colours = _COLOURS[(255 * np.minimum(np.ravel(speeds) / WIND_SCALE_M_S, 1)).astype(np.intp)]
        segments = lines.segments(positions[:-1].reshape(-1, 3), positions[1:].reshape(-1, 3), colours, 1.5, 0.8)
        steps = np.repeat(np.arange(_STEPS), len(starts))
        calm = np.tile(speeds[0] < _CALM_M_S, _STEPS)
        along = np.column_stack([steps / _STEPS, (steps + ~calm) / _STEPS, np.tile(phases, _STEPS)])
        shown = np.where(calm, steps == 0, np.ravel(speeds) >= _CALM_M_S)  # in a calm, a streak is one dot
        self._instances.fill(np.hstack([segments, along])[shown])

    def draw(self, scene: Scene, uniforms: Uniforms, *, warming: bool) -> None:
        """Draw the streaks that were last traced. With `warming`, draw one empty row to compile the shader."""
        if warming:
            self._instances.fill(np.zeros(15))
        if self._instances.count:
            uniforms = {**uniforms, "u_streak_s": scene.streak_s}
            self._painter.draw(
                "overlays/line", uniforms, self._painter.quad, self._instances, defines=["STREAK"], strip=True
            )


def _start_points(scene: Scene) -> tuple[Array, Array, float]:
    """Return the streaks' starting cells, a phase for each, and their spacing in cells.

    They lie on a jittered lattice round the middle of the picture.
    """
    camera = scene.camera
    grid = scene.island.grid
    eye = np.array(scene.camera.eye)
    hit = cast_ray(scene.ground, eye, camera.turned(0, max(20 - camera.pitch_deg, 0)).axes[2])
    middle = camera.target if hit is None else hit
    spacing = 2.0 ** max(round(math.log2(np.linalg.norm(middle - eye) / _SPACINGS_PER_DISTANCE / grid.spacing_m)), -1)
    lattice = np.indices((2 * _LATTICE_RADIUS + 1,) * 2).reshape(2, -1).T - _LATTICE_RADIUS
    lattice = lattice[np.hypot(*lattice.T) <= _LATTICE_RADIUS] + np.round(
        np.divide(grid.row_column(middle[0], middle[2]), spacing)
    )
    jitter = 437.585 * np.sin(lattice @ [[12.99, 39.35, 73.16], [78.23, 11.13, 52.24]]) % 1
    starts = (lattice + jitter[:, :2]) * spacing
    inside = ((starts >= 0) & (starts <= np.subtract(grid.shape, 1))).all(1)
    return starts[inside], jitter[inside, 2], spacing
