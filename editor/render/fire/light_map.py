"""The map of the fire's light on the land: the fluid's flames and the near fires' lights, shrunk and blurred."""

from __future__ import annotations

import math
from typing import Any

from pyrelago.editor.render.fire.splats import FireSplats
from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import DrawMode, Painter
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.targets import PingPong
from pyrelago.editor.scene.fire_frame import GroundSquare

_TEXELS = 95
_MIN_SIDE_M = 256.0
_BLUR_STEP_M = 4.2


class FireLightMap:
    """A small top-down texture of how brightly the fire lights the ground round the viewpoint.

    In the design view it also has the fire beyond the fluid, and covers more ground from higher up.
    """

    def __init__(self, pool: GpuPool, painter: Painter, splats: FireSplats) -> None:
        self._painter = painter
        self._splats = splats
        self._maps = PingPong(pool, "fire", "rgba16f", (_TEXELS, _TEXELS))

    def unlit_uniforms(self) -> dict[str, Any]:
        """Return the uniforms for a frame with no firelight."""
        return {"u_firelight": self._maps.latest.texture, "u_firelight_window": (0.0, 0.0, 0.0, 0.0)}

    def draw(self, frame: Frame, *, fluid: bool) -> dict[str, Any]:
        """Redraw the map, with the fluid's flames if `fluid`, and return its uniforms."""
        scene = frame.scene
        x, _, z = scene.viewpoint
        side_m = _MIN_SIDE_M
        if not scene.game_view:
            side_m *= 1.25 ** math.ceil(math.log(max(frame.lod_height_m / 18, 1), 1.25))
            east, _, south = scene.camera.basis[2]
            x = frame.eye[0] + 0.33 * side_m * east
            z = frame.eye[2] + 0.33 * side_m * south
        square = GroundSquare.around(x, z, side_m, side_m / _TEXELS)
        uniforms = {
            **frame.uniforms,
            "u_window": square,
            "u_light_sources": (float(fluid), float(not scene.game_view), 1 / _TEXELS),
        }
        self._painter.set_target(self._maps.swap()[1], DrawMode.COPY)
        self._painter.draw_quad("fire/light_map", uniforms)
        self._splats.draw(uniforms, "LIGHT")
        step = max(_BLUR_STEP_M / side_m, 0.6 / _TEXELS)
        for offset in ((step, 0), (0, step)):
            uniforms["u_picture"], target = self._maps.swap()
            uniforms["u_step"] = offset
            self._painter.set_target(target, DrawMode.COPY)
            self._painter.draw_quad("common/blur", uniforms)
        return {
            "u_firelight": self._maps.latest.texture,
            "u_firelight_window": (square.west, square.north, 1 / side_m, 1.0),
        }
