"""The pass for what lies flat on the screen: the legends, the fluid's textures, and the walker's status bars."""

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

_MARGIN_PX = 12
_TOP_VIEW_MARGIN_PX = 22
"""Leaves room for a ruler."""
_FIELDS = ("Reaction", "Temperature", "Density", "Velocity", "Light")
_FIELD_PX = 96
_GAP_PX = 6
_STATUS_SIZE_PX = (300, 50)
_BARS_BOX_PX = (78, 8, 290, 42)


class _PanelTexture:
    """A texture that is painted again only when its content changes."""

    def __init__(self, pool: GpuPool) -> None:
        self.texture = pool.texture("overlays", (1, 1))
        self._content = object()

    def update(self, content: object, paint: Callable[[], Array]) -> Array:
        """Paint the texture if `content` has changed, and return its width and height."""
        if content != self._content:
            self._content = content
            self.texture.replace(paint()[::-1])
        return np.array(self.texture.shape[::-1])


class PanelPass:
    """Draws the screen-space panels: legends, the fluid's textures, and the walker's health and visibility."""

    def __init__(self, pool: GpuPool, painter: Painter) -> None:
        self._painter = painter
        self._legends = _PanelTexture(pool)
        self._fields = _PanelTexture(pool)
        self._walker_status = _PanelTexture(pool)

    def draw(self, frame: Frame, uniforms: Uniforms, size: tuple[int, int], pixel_ratio: float) -> None:
        """Draw the panels that the scene calls for, on a target of `size` pixels."""
        scene = frame.scene
        margin = round((_TOP_VIEW_MARGIN_PX if scene.camera.orthographic else _MARGIN_PX) * pixel_ratio)

        def draw_rectangle(shader: str, corner: Array, extent: Array, **extra_uniforms: object) -> None:
            box = np.concatenate([corner, corner + extent]) / (size * 2) * 2 - 1
            self._painter.draw_quad(shader, {**uniforms, **extra_uniforms, "u_frame": tuple(box.tolist())})

        if legends := legends_for(scene):
            extent = self._legends.update((legends, pixel_ratio), lambda: paint_legends(legends, pixel_ratio))
            draw_rectangle("common/copy", np.full(2, margin), extent, u_picture=self._legends.texture)
        warming = frame.warming and "FIRE" in frame.defines
        if ShaderOverlay.FLUID in scene.overlays or warming:
            captions = tuple((name, _GAP_PX + index * (_FIELD_PX + _GAP_PX), 13) for index, name in enumerate(_FIELDS))
            strip = np.array([len(_FIELDS) * (_FIELD_PX + _GAP_PX) - _GAP_PX, _FIELD_PX])
            panel_size = int(strip[0]) + 2 * _GAP_PX, _FIELD_PX + 30
            extent = self._fields.update(pixel_ratio, lambda: paint_captions(captions, panel_size, pixel_ratio))
            above_status = 62 * pixel_ratio if scene.walker else 0.0
            corner = np.array([size[0] - margin - extent[0], margin + above_status])
            draw_rectangle("common/copy", corner, extent, u_picture=self._fields.texture)
            draw_rectangle("overlays/fluid_textures", corner + _GAP_PX * pixel_ratio, strip * pixel_ratio)
        if scene.walker or warming:
            bar_captions = (("Health", 10, 14), ("Visibility", 10, 35))
            extent = self._walker_status.update(
                pixel_ratio, lambda: paint_captions(bar_captions, _STATUS_SIZE_PX, pixel_ratio)
            )
            corner = np.array([(size[0] - extent[0]) // 2, margin])
            bars = np.reshape(_BARS_BOX_PX, (2, 2)) * pixel_ratio
            draw_rectangle("common/copy", corner, extent, u_picture=self._walker_status.texture)
            draw_rectangle("overlays/walker_bars", corner + bars[0], bars[1] - bars[0], u_gauges=_walker_values(scene))


def _walker_values(scene: Scene) -> tuple[float, ...]:
    """Return the walker's health, visibility, x and z."""
    hazards = scene.fire_frame.hazards if scene.fire_frame else None
    health = scene.walker.health if scene.walker else 1.0
    visibility = hazards.visibility if hazards else 1.0
    return health, visibility, *scene.viewpoint[::2]
