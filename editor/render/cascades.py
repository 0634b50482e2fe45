"""The full tier's sun shadows: cascaded depth maps, each redrawn only when it moves or its casters change."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import CLEAR_DEPTH, DrawMode, Painter
from pyrelago.editor.render.gl.programs import matrix
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.targets import Framebuffer, FramebufferObject
from pyrelago.editor.render.shadows import ShadowCaster, ShadowView, shadow_keys, shadow_square, shadow_window
from pyrelago.world.core.arrays import Array
from pyrelago.world.terrain.surface import height_at

_MAX_CASCADES = 3
"""shadows.glsl has this too."""
_MIN_RADIUS_M = 20.0
_RADIUS_STEP = 1.5
"""The first cascade grows by this factor at a time as the eye rises."""
_MAX_RADIUS_RATIO = 4.8
"""About how many times as wide as the last a cascade may be."""
_AHEAD_SHARE = 0.7
_STEP_SHARE = 0.25
"""A cascade's middle is ahead of the eye, and moves in steps, by these shares of its radius."""
_TALLEST_CASTER_M = 35.0
_LONGEST_SHADOW_M = 160.0


class Cascade(NamedTuple):
    """The middle and the radius of the sphere whose shadows one depth map holds."""

    x: float
    y: float
    z: float
    radius_m: float


def sun_axes(toward_sun: tuple[float, ...]) -> Array:
    """Return the right, up and backward directions of a view from the sun, as rows. The sun is never overhead."""
    right = np.array([toward_sun[2], 0, -toward_sun[0]]) / math.hypot(toward_sun[0], toward_sun[2])
    return np.array([right, np.cross(toward_sun, right), toward_sun])


def snap_to_texels(cascade: Cascade, axes: Array, side_px: int) -> Cascade:
    """Move a cascade to the nearest whole texel, so that the edges of shadows stay still when it is redrawn."""
    texel_m = 2 * cascade.radius_m / side_px
    x, y, z = (np.round(axes @ cascade[:3] / texel_m) * texel_m @ axes).tolist()
    return Cascade(x, y, z, cascade.radius_m)


def lay_out_cascades(frame: Frame) -> list[Cascade]:
    """Return the cascades for a view, smallest first. The last covers `shadow_square`."""
    scene = frame.scene
    west, north = scene.island.grid.origin

    def on_ground(x: float, z: float, radius_m: float) -> Cascade:
        step_m = _STEP_SHARE * radius_m
        return Cascade(x, round(max(height_at(scene.ground, west + x, north + z), 0) / step_m) * step_m, z, radius_m)

    last = on_ground(*shadow_square(frame))
    to_corner_m = scene.camera.top_view_m * math.hypot(*frame.uniforms["u_half_view"])
    nearest_m = max(to_corner_m or 1.7 * frame.lod_height_m, _MIN_RADIUS_M)
    first_m = _MIN_RADIUS_M * _RADIUS_STEP ** math.ceil(math.log(nearest_m / _MIN_RADIUS_M, _RADIUS_STEP))
    if first_m * _RADIUS_STEP > last.radius_m:
        return [last]
    count = min(math.ceil(math.log(last.radius_m / first_m, _MAX_RADIUS_RATIO)), _MAX_CASCADES - 1)
    forward = scene.camera.basis[2]
    cascades = []
    for index in range(count):
        radius_m = first_m * (last.radius_m / first_m) ** (index / count)
        step_m = _STEP_SHARE * radius_m
        x, z = (round((frame.eye[axis] + _AHEAD_SHARE * radius_m * forward[axis]) / step_m) * step_m for axis in (0, 2))
        cascades.append(on_ground(x, z, radius_m))
    return [*cascades, last]


class ShadowCascades:
    """Depth maps of the plants and objects round the eye, as the sun sees them, in the layers of one texture."""

    def __init__(self, pool: GpuPool, painter: Painter, *casters: ShadowCaster) -> None:
        self._painter = painter
        self._casters = casters
        self._maps = pool.texture("shadows", (1, 1), "depth24", layers=_MAX_CASCADES)
        self._maps.compare_depths()
        self._layers = [
            pool.own("shadows", FramebufferObject(None, self._maps, layer)) for layer in range(_MAX_CASCADES)
        ]
        self._drawn_inputs: dict[int, object] = {}
        self._layout_inputs: object = None
        self._cascades: list[Cascade] = []
        self.uniforms: dict[str, Any] = {"u_shadow_cascades": self._maps}

    def prepare(self, frame: Frame) -> None:
        """Redraw the cascades that are out of date, which changes the painter's target."""
        side_px = frame.quality.shadow_px
        sun = frame.uniforms["u_sun"]
        keys = shadow_keys(frame, self._casters)
        has_shadows = any(keys) or frame.warming
        layout = lay_out_cascades(frame)
        if (layout, sun, side_px) != self._layout_inputs:
            self._layout_inputs = layout, sun, side_px
            axes = sun_axes(sun)
            self._cascades = [snap_to_texels(cascade, axes, side_px) for cascade in layout]
            self.uniforms.update(u_sun_axes=matrix(*axes), u_cascades=matrix(*self._cascades))
        self.uniforms["u_cascade_count"] = len(layout) if has_shadows else 0
        self.uniforms["u_shadow_window"] = shadow_window(frame, has_shadows=has_shadows)
        if not has_shadows:
            return
        if self._maps.shape != (side_px, side_px):
            self._maps.resize((side_px, side_px))
            self._drawn_inputs.clear()
        for layer, cascade in enumerate(self._cascades):
            inputs = None if frame.warming else (cascade, sun, keys)
            if inputs is None or inputs != self._drawn_inputs.get(layer):
                self._drawn_inputs[layer] = inputs
                self._draw(frame, layer, keys)

    def _draw(self, frame: Frame, layer: int, keys: list[object]) -> None:
        cascade = self._cascades[layer]
        east, up, south = frame.uniforms["u_sun"]
        half_shadow_m = min(_TALLEST_CASTER_M / up, _LONGEST_SHADOW_M) / 2
        view = ShadowView(
            x=cascade.x + half_shadow_m * east,
            z=cascade.z + half_shadow_m * south,
            radius_m=cascade.radius_m + half_shadow_m,
            texel_m=2 * cascade.radius_m / self._maps.shape[0],
        )
        uniforms = {**frame.uniforms, **self.uniforms, "u_drawn_cascade": cascade}
        target = Framebuffer(self._layers[layer].handle, self._maps.shape)
        self._painter.set_target(target, DrawMode.OPAQUE_TWO_SIDED, clear=CLEAR_DEPTH)
        for caster, key in zip(self._casters, keys, strict=True):
            if key or frame.warming:
                caster.draw_shadows(frame, uniforms, view)
        self._painter.submit()  # so that the casters may fill their buffers again
