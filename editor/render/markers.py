"""What stands on the terrain: wind arrows and ignition pins."""

import math

import numpy as np
from vispy import gloo

from pyrelago.editor.render.programs import QUAD, Instances, Program, Uniforms
from pyrelago.editor.render.ramps import WIND_SCALE_M_S
from pyrelago.editor.session.scene import Scene
from pyrelago.world.surface import cast_ray, height_at

_ARROWS_EACH_WAY = 36
_ARROWS_IN_DISTANCE = 16
"""The arrows' pitch is about the distance to the ground over this."""


class WindArrows:
    """A lattice of arrows round the middle of the picture. It is fixed to the ground, and finer up close."""

    def __init__(self) -> None:
        along, across = np.meshgrid(np.linspace(-1, 1, 5), [-1, 1])
        strip = np.dstack([along.T, across.T]).reshape(-1, 2).astype(np.float32)
        self._program = Program("arrow", "arrow", a_corner=gloo.VertexBuffer(strip))
        self._instances = Instances(4)

    def draw(self, scene: Scene, uniforms: Uniforms) -> None:
        camera, grid = scene.camera, scene.island.grid
        eye = np.array(camera.eye)
        hit = cast_ray(scene.island, eye, camera.turned(0, max(20 - camera.pitch_deg, 0)).axes[2])
        middle = camera.target if hit is None else hit
        pitch = 2 ** max(round(math.log2(np.linalg.norm(middle - eye) / _ARROWS_IN_DISTANCE / grid.spacing_m)), 0)
        offsets = np.arange(-_ARROWS_EACH_WAY, _ARROWS_EACH_WAY + 1)
        rows, columns = ((offsets + round(at / pitch)) * pitch for at in grid.row_column(middle[0], middle[2]))
        rows, columns = np.meshgrid(
            rows[(rows > 0) & (rows < grid.rows)], columns[(columns > 0) & (columns < grid.columns)]
        )
        if rows.size:
            wind = scene.scenario.wind.under(scene.island.wind.at(rows.ravel(), columns.ravel()))
            arrows = np.column_stack([columns.ravel(), rows.ravel(), wind])
            own = {"u_pitch": pitch, "u_wind_scale": WIND_SCALE_M_S}
            self._program.draw({**uniforms, **own}, a_arrow=self._instances.filled(arrows))


class IgnitionPins:
    def __init__(self) -> None:
        self._program = Program("pin", "pin", a_corner=gloo.VertexBuffer(QUAD))
        self._instances = Instances(4)

    def draw(self, scene: Scene, uniforms: Uniforms) -> None:
        pins = [
            (
                *np.subtract((at.x, height_at(scene.island, at.x, at.z), at.z), scene.camera.eye),
                index == scene.selected_ignition,
            )
            for index, at in enumerate(scene.scenario.ignitions)
        ]
        if pins:
            self._program.draw(uniforms, a_pin=self._instances.filled(np.array(pins)))
