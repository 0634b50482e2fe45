"""Laying the fires' outlines on a map of the ground: as fuel for the fluid, or as light."""

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import DrawMode, Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.gl.resources import GpuPool

_SHAPE_FIELDS = "x", "z", "cos", "sin", "half_x", "half_z", "radius", "bottom"
_FIRE_FIELDS = "shown", "flame_m", "kind", "tier"


class FireSplats:
    def __init__(self, pool: GpuPool, painter: Painter) -> None:
        self._painter = painter
        self._instances = pool.instances("fire", a_pose=4, a_size=4, a_fire=4)

    def prepare(self, frame: Frame) -> None:
        show = frame.scene.fire_frame
        rows = np.zeros((max(len(show.fires) if show else 0, 1), 12), np.float32)
        if show and len(show.fires):
            shapes = show.fires["shape"]
            columns = *(shapes[name] for name in _SHAPE_FIELDS), *(show.fires[name] for name in _FIRE_FIELDS)
            for number, column in enumerate(columns):
                rows[:, number] = column
        self._instances.fill(rows)

    def draw(self, uniforms: Uniforms, what: str) -> None:
        """`what` is FEED or LIGHT, and `u_window` the square that the map covers."""
        self._painter.set_mode(DrawMode.ADDITIVE)
        self._painter.draw("splat", uniforms, self._painter.quad, self._instances, defines=[what], strip=True)
