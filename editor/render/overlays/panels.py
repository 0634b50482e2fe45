"""What lies flat on the screen: the legends, the fluid's textures, and the walker's gauges."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.overlays.legends import legends_for, paint_captions, paint_legends
from pyrelago.editor.scene.scene import Scene, ShaderOverlay
from pyrelago.world.core.arrays import Array

_MARGIN = 12
_FIELDS = ("Reaction", "Temperature", "Density", "Velocity", "Light")
_FIELD_PX = 96
_GAP_PX = 6
_GAUGES_SIZE = (300, 50)
_BARS = (78, 8, 290, 42)


class _PanelTexture:
    """A picture that is painted again only when its words change."""

    def __init__(self, pool: GpuPool) -> None:
        self.texture = pool.texture("overlays", (1, 1))
        self._words = object()

    def show(self, words: object, paint: Callable[[], Array]) -> Array:
        """Returns its width and height."""
        if words != self._words:
            self._words = words
            self.texture.replace(paint()[::-1])
        return np.array(self.texture.gloo.shape[1::-1])


class PanelPass:
    def __init__(self, pool: GpuPool, painter: Painter) -> None:
        self._painter = painter
        self._legends, self._fields, self._gauges = (_PanelTexture(pool) for _ in range(3))

    def draw(self, frame: Frame, uniforms: Uniforms, size: tuple[int, int], pixel_ratio: float) -> None:
        scene = frame.scene
        margin = round(_MARGIN * pixel_ratio)

        def cover(shader: str, corner: Array, extent: Array, **own: object) -> None:
            box = np.concatenate([corner, corner + extent]) / (size * 2) * 2 - 1
            self._painter.draw_quad(shader, {**uniforms, **own, "u_frame": tuple(box.tolist())})

        if legends := legends_for(scene):
            extent = self._legends.show((legends, pixel_ratio), lambda: paint_legends(legends, pixel_ratio))
            cover("common/copy", np.full(2, margin), extent, u_picture=self._legends.texture)
        warming = frame.warming and "FIRE" in frame.defines
        if ShaderOverlay.FLUID in scene.overlays or warming:
            captions = tuple((name, _GAP_PX + at * (_FIELD_PX + _GAP_PX), 13) for at, name in enumerate(_FIELDS))
            strip = np.array([len(_FIELDS) * (_FIELD_PX + _GAP_PX) - _GAP_PX, _FIELD_PX])
            sheet = int(strip[0]) + 2 * _GAP_PX, _FIELD_PX + 30
            extent = self._fields.show(pixel_ratio, lambda: paint_captions(captions, sheet, pixel_ratio))
            corner = np.array([size[0] - margin - extent[0], margin + 62 * pixel_ratio * bool(scene.walker)])
            cover("common/copy", corner, extent, u_picture=self._fields.texture)
            cover("overlays/fluid_textures", corner + _GAP_PX * pixel_ratio, strip * pixel_ratio)
        if scene.walker or warming:
            words = (("Health", 10, 14), ("Visibility", 10, 35))
            extent = self._gauges.show(pixel_ratio, lambda: paint_captions(words, _GAUGES_SIZE, pixel_ratio))
            corner = np.array([(size[0] - extent[0]) // 2, margin])
            bars = np.reshape(_BARS, (2, 2)) * pixel_ratio
            cover("common/copy", corner, extent, u_picture=self._gauges.texture)
            cover("overlays/walker_bars", corner + bars[0], bars[1] - bars[0], u_gauges=_readings(scene))


def _readings(scene: Scene) -> tuple[float, ...]:
    """Health, visibility, and the walker's x and z."""
    sensed = scene.fire_frame.hazards if scene.fire_frame else None
    return scene.walker.health if scene.walker else 1.0, sensed.visibility if sensed else 1.0, *scene.viewpoint[::2]
