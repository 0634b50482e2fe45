"""What stands on the terrain: wind arrows and ignition pins."""

import math

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gpu import Pool
from pyrelago.editor.render.painter import Painter
from pyrelago.editor.render.programs import Uniforms
from pyrelago.editor.render.ramps import WIND_SCALE_M_S
from pyrelago.editor.session.scene import Scene
from pyrelago.world.surface import cast_ray, height_at

_ARROWS_EACH_WAY = 36
_ARROWS_IN_DISTANCE = 16
"""The arrows' pitch is about the distance to the ground over this."""


class WindArrows:
    """A lattice of arrows round the middle of the picture. It is fixed to the ground, and finer up close."""

    def __init__(self, pool: Pool, painter: Painter) -> None:
        along, across = np.meshgrid(np.linspace(-1, 1, 5), [-1, 1])
        self._strip = pool.vertices("overlays", a_corner=2).fill(np.dstack([along.T, across.T]))
        self._painter, self._instances = painter, pool.instances("overlays", a_arrow=4)

    def draw(self, scene: Scene, uniforms: Uniforms) -> None:
        camera, grid = scene.camera, scene.island.grid
        eye = np.array(camera.eye)
        hit = cast_ray(scene.ground, eye, camera.turned(0, max(20 - camera.pitch_deg, 0)).axes[2])
        middle = camera.target if hit is None else hit
        pitch = 2 ** max(round(math.log2(np.linalg.norm(middle - eye) / _ARROWS_IN_DISTANCE / grid.spacing_m)), 0)
        offsets = np.arange(-_ARROWS_EACH_WAY, _ARROWS_EACH_WAY + 1)
        rows, columns = ((offsets + round(at / pitch)) * pitch for at in grid.row_column(middle[0], middle[2]))
        rows, columns = np.meshgrid(
            rows[(rows > 0) & (rows < grid.rows)], columns[(columns > 0) & (columns < grid.columns)]
        )
        if rows.size:
            wind = scene.scenario.wind.under(scene.ground.wind.at(rows.ravel(), columns.ravel()))
            arrows = np.column_stack([columns.ravel(), rows.ravel(), wind])
            own = {"u_pitch": pitch, "u_wind_scale": WIND_SCALE_M_S}
            self._painter.draw("arrow", {**uniforms, **own}, self._strip, self._instances.fill(arrows), strip=True)


class IgnitionPins:
    def __init__(self, pool: Pool, painter: Painter) -> None:
        self._painter, self._instances = painter, pool.instances("overlays", a_pin=4)

    def draw(self, frame: Frame, pixel: tuple[float, float]) -> None:
        """`pixel` is the size of one in clip space."""
        scene, uniforms = frame.scene, {**frame.uniforms, "u_pixel": pixel}
        pins = [
            (
                *np.subtract((at.x, height_at(scene.ground, at.x, at.z), at.z), scene.camera.eye),
                index == scene.selected_ignition,
            )
            for index, at in enumerate(scene.scenario.ignitions)
            if not scene.surroundings.is_elsewhere(at.x, at.z)
        ]
        if pins or frame.warming:
            instances = self._instances.fill(np.array(pins or [(0, 0, 0, 0)]))
            self._painter.draw("pin", uniforms, self._painter.quad, instances, strip=True)
