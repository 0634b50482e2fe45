"""What casts shadows, and the low tier's map of the shadows that fall on the ground."""

from __future__ import annotations

import math
from typing import Any, NamedTuple, Protocol

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import CLEAR_COLOUR, DrawMode, Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.targets import RenderTarget

_STEP_M = 64.0
"""The map moves each time that the camera has gone this far."""
_RIM_M = 115.0
"""The width of the map's rim, in which shadows fade out."""
_MAX_HALF_WIDTH_M = 448.0
"""Plants are resident no further than this, so a wider map would lack their shadows."""


class ShadowView(NamedTuple):
    """What one shadow map needs drawn: the casters within `radius_m` of (x, z), to about a texel's detail."""

    x: float
    z: float
    radius_m: float
    texel_m: float


class ShadowCaster(Protocol):
    """A pass that has shadows to draw into the shadow map."""

    def shadow_key(self, frame: Frame) -> object:
        """Return a value that changes whenever the shadows may have changed, or None if there are none."""

    def draw_shadows(self, frame: Frame, uniforms: Uniforms, view: ShadowView) -> None:
        """Draw the casters into the current target, which is the ground's map or one cascade.

        A vertex shader places them with `shadow_clip`, from shadow_caster.glsl. A fragment shader writes white, and
        discards what is cut out. Both sides of a face are drawn. A buffer may be filled again for each call.
        """


def shadow_keys(frame: Frame, casters: tuple[ShadowCaster, ...]) -> list[object]:
    """Return each caster's key, which is None if it has nothing to draw or shadows are off."""
    return [caster.shadow_key(frame) if frame.scene.shows_shadows else None for caster in casters]


def shadow_window(frame: Frame, *, has_shadows: bool) -> tuple[float, float, float, float]:
    """Return the value of `u_shadow_window`."""
    x, z, half_m = shadow_square(frame)
    return x, z, 0.5 / half_m, half_m - 0.7 * _STEP_M if has_shadows else 0.0


def shadow_square(frame: Frame) -> tuple[float, float, float]:
    """Return the x and z of the shadow map's centre, and half its width, in metres.

    In the top view it grows to cover the picture, where nothing is so far away that its shadow would not be missed.
    """
    x, z = (round(frame.eye[axis] / _STEP_M) * _STEP_M for axis in (0, 2))
    to_corner_m = frame.scene.camera.top_view_m * math.hypot(*frame.uniforms["u_half_view"])
    covering_m = min(math.ceil((to_corner_m + _RIM_M) / _STEP_M) * _STEP_M, _MAX_HALF_WIDTH_M)
    return x, z, max(frame.quality.shadow_m / 2, covering_m)


class GroundShadowMap:
    """A top-down texture of the shadows round the eye, which is redrawn only when they change."""

    def __init__(self, pool: GpuPool, painter: Painter, *casters: ShadowCaster) -> None:
        self._painter = painter
        self._casters = casters
        self._map = RenderTarget(pool, "shadows")
        self._drawn_inputs: object = None
        self.uniforms: dict[str, Any] = {"u_shadow_map": self._map.texture, "u_shadow_window": (0.0, 0.0, 1.0, 0.0)}

    def prepare(self, frame: Frame) -> None:
        """Redraw the map if it is out of date, which leaves it as the painter's target."""
        x, z, half_m = shadow_square(frame)
        side_px = frame.quality.shadow_px
        keys = shadow_keys(frame, self._casters)
        inputs = any(keys) and (x, z, half_m, side_px, keys, frame.uniforms["u_sun"])
        if inputs == self._drawn_inputs and not frame.warming:
            return
        self._drawn_inputs = None if frame.warming else inputs
        self.uniforms["u_shadow_window"] = shadow_window(frame, has_shadows=bool(inputs))
        if inputs or frame.warming:
            self._painter.set_target(
                self._map.framebuffer((side_px, side_px)), DrawMode.PREMULTIPLIED, clear=CLEAR_COLOUR
            )
            view = ShadowView(x, z, half_m, 2 * half_m / side_px)
            for caster, key in zip(self._casters, keys, strict=True):
                if key or frame.warming:
                    caster.draw_shadows(frame, {**frame.uniforms, **self.uniforms}, view)
