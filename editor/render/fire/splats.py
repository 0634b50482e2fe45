"""Draws the fires' footprints into a top-down map, as fuel for the fluid or as light."""

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import DrawMode, Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.gl.resources import GpuPool

_SHAPE_FIELDS = "x", "z", "cos", "sin", "half_x", "half_z", "radius", "bottom"
_FIRE_FIELDS = "shown", "flame_m", "kind", "tier"


class FireSplats:
    """One soft rectangle on the ground for each fire that is shown."""

    def __init__(self, pool: GpuPool, painter: Painter) -> None:
        self._painter = painter
        self._instances = pool.instances("fire", a_pose=4, a_size=4, a_fire=4)

    def prepare(self, frame: Frame) -> None:
        """Upload the frame's fires. With none, there is one empty row, so that the shader can be warmed."""
        fire = frame.scene.fire_frame
        rows = np.zeros((max(len(fire.fires) if fire else 0, 1), 12), np.float32)
        if fire and len(fire.fires):
            shapes = fire.fires["shape"]
            columns = *(shapes[name] for name in _SHAPE_FIELDS), *(fire.fires[name] for name in _FIRE_FIELDS)
            for number, column in enumerate(columns):
                rows[:, number] = column
        self._instances.fill(rows)

    def draw(self, uniforms: Uniforms, define: str) -> None:
        """Add the splats to the current target, which covers the square `u_window`. `define` is FEED or LIGHT."""
        self._painter.set_mode(DrawMode.ADDITIVE)
        self._painter.draw("fire/splat", uniforms, self._painter.quad, self._instances, defines=[define], strip=True)
