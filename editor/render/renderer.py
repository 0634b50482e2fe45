"""One frame: terrain, then sea and sky, then markers, the fire's glow and the legends."""

from __future__ import annotations

import math
from contextlib import nullcontext
from typing import Any, NamedTuple

import numpy as np
from vispy import gloo

from pyrelago.editor.render.island_textures import IslandTextures
from pyrelago.editor.render.legends import Legend, legends_for, paint_legends
from pyrelago.editor.render.markers import IgnitionPins, WindArrows
from pyrelago.editor.render.noise_texture import noise_texels
from pyrelago.editor.render.patches import QUADS, patch_mesh
from pyrelago.editor.render.programs import QUAD, Instances, Program, Uniforms, texture
from pyrelago.editor.render.ramps import contour_step_s, ramp_rows
from pyrelago.editor.render.relief import SUN, Relief
from pyrelago.editor.render.target import Target
from pyrelago.editor.session.camera import HALF_HEIGHT
from pyrelago.editor.session.scene import Overlay, Ring, Scene
from pyrelago.world.surface import height_at

_GLOW_ROWS = 150
_LEGEND_MARGIN = 12
_NO_RING = Ring(0, 0, -1e9, -1e9)
_OVER = ("src_alpha", "one_minus_src_alpha", "zero", "one_minus_src_alpha")
"""A marker hides the glow behind it, which the picture's alpha holds."""


class Quality(NamedTuple):
    scale: float
    """Pixels drawn along each pixel shown."""
    detail: float
    """How many of its own widths away a terrain patch serves. Under 5, levels could crack apart."""


DRAFT, PLAIN, FINE = Quality(0.5, 5), Quality(1, 8), Quality(2, 16)


class Renderer:
    """Make and use it with its GL context current."""

    def __init__(self) -> None:
        vertices, triangles = patch_mesh()
        self._patch_vertices, self._patch_triangles = gloo.VertexBuffer(vertices), gloo.IndexBuffer(triangles)
        self._patches = Instances(3)
        self._terrain_variants: dict[frozenset[str], Program] = {}
        quad = gloo.VertexBuffer(QUAD)
        self._backdrop, self._blur, self._present, self._stamp = (
            Program("screen", name, a_corner=quad) for name in ("backdrop", "blur", "present", "stamp")
        )
        self._arrows, self._pins = WindArrows(), IgnitionPins()
        self._picture, self._glows = Target(depth=True), (Target(), Target())
        self._constants = {
            "u_noise": texture(noise_texels(), wrapping="repeat"),
            "u_ramps": texture(ramp_rows()),
            "u_relief": texture(np.zeros((1, 1, 4), np.uint8)),
            "u_sun": SUN,
            "u_frame": (-1, -1, 1, 1),
        }
        self._legends: tuple[tuple[Legend, ...], float] = ((), 1.0)
        self._legend_texture = texture(np.zeros((1, 1, 4), np.uint8))
        self._textures: IslandTextures | None = None
        self.gl_name: str = gloo.gl.glGetParameter(gloo.gl.GL_RENDERER)

    @property
    def software(self) -> bool:
        return any(name in self.gl_name.lower() for name in ("llvmpipe", "softpipe", "swiftshader", "software"))

    @property
    def can_draw(self) -> bool:
        return self._textures is not None and self._textures.filled

    def upload(self, scene: Scene, relief: Relief, budget_s: float = math.inf) -> bool:
        """Bring the GPU's copy of the island toward the scene's. Returns whether it has caught up."""
        if self._textures is None or self._textures.height is not relief.height:
            if self._textures:
                self._textures.delete()
            self._textures = None
            self._textures, self._relief = IslandTextures(relief.height), relief
            self._constants["u_relief"].set_data(relief.texels)
        return self._textures.update(scene, budget_s)

    def draw(
        self, scene: Scene, size: tuple[int, int], quality: Quality, pixel_ratio: float = 1, into: Target | None = None
    ) -> None:
        """Draw what has been uploaded, into a target or onto the canvas."""
        drawn = max(round(size[0] * quality.scale), 1), max(round(size[1] * quality.scale), 1)
        uniforms = self._uniforms(scene, drawn, quality)
        burning = bool(scene.fire and scene.fire.burn.layer.regions)
        with self._picture.bound(drawn):
            gloo.set_state(depth_test=True, depth_func="lequal", depth_mask=True, blend=False, cull_face=True)
            gloo.clear(color=False, depth=True)
            self._draw_terrain(scene, uniforms, burning)
            self._backdrop.draw(uniforms)
            if Overlay.WIND in scene.overlays:
                gloo.set_state(depth_mask=False, blend=True, blend_func=_OVER, cull_face=False)
                self._arrows.draw(scene, uniforms)
        gloo.set_state(depth_test=False, blend=False, cull_face=False)
        self._spread_glow(uniforms, (max(round(_GLOW_ROWS * size[0] / size[1]), 1), _GLOW_ROWS))
        with into.bound(size) if into else nullcontext():
            gloo.set_viewport(0, 0, *size)
            self._present.draw({**uniforms, "u_picture": self._picture.texture, "u_glow": self._glows[1].texture})
            gloo.set_state(blend=True, blend_func=(*_OVER[:2], "zero", "one"))
            self._pins.draw(scene, {**uniforms, "u_pixel": np.divide(2 * pixel_ratio, size)})
            self._draw_legends(scene, size, pixel_ratio)

    def _uniforms(self, scene: Scene, size: tuple[int, int], quality: Quality) -> dict[str, Any]:
        """Shaders measure places from the island's origin."""
        assert self._textures is not None
        camera, grid, ring = scene.camera, scene.island.grid, scene.ring or _NO_RING
        aspect = size[0] / size[1]
        lift_m = max(camera.eye[1] - height_at(scene.island, camera.eye[0], camera.eye[2]), 0.0)
        right, up, forward = camera.axes
        return {
            **self._constants,
            **self._textures.uniforms,
            "u_projection": camera.projection(aspect, near_m=min(max(lift_m / 50, 0.2), 20)).T,
            "u_eye": np.subtract(camera.eye, (grid.origin[0], 0, grid.origin[1])),
            "u_rays": np.stack([right * HALF_HEIGHT * aspect, up * HALF_HEIGHT, forward]),
            "u_pixel_angle": 2 * HALF_HEIGHT / size[1],
            "u_haze_m": 5000 + 5 * camera.eye[1],
            "u_samples": (grid.columns, grid.rows),
            "u_spacing": grid.spacing_m,
            "u_relief_window": self._relief.window,
            "u_lift": 0.7 * lift_m,
            "u_reach": quality.detail * QUADS * grid.spacing_m,
            "u_time": scene.time_s,
            "u_span": scene.span_s,
            "u_contour_step": contour_step_s(scene.span_s),
            "u_ring": (ring.x - grid.origin[0], ring.z - grid.origin[1], ring.radius_m, ring.core_m),
        }

    def _draw_terrain(self, scene: Scene, uniforms: Uniforms, burning: bool) -> None:
        detail = uniforms["u_reach"] / QUADS / uniforms["u_spacing"]
        patches = self._relief.patches.visible(
            uniforms["u_eye"], uniforms["u_lift"], uniforms["u_projection"].T, detail
        )
        if not len(patches):
            return
        # A software renderer runs both sides of every branch, so what is off is compiled out.
        defines = frozenset(overlay.name for overlay in scene.overlays - {Overlay.WIND}) | (
            {"FIRE"} if burning else set()
        )
        if defines not in self._terrain_variants:
            self._terrain_variants[defines] = Program(
                "terrain", "terrain", sorted(defines), a_vertex=self._patch_vertices
            )
        self._terrain_variants[defines].draw(
            uniforms, "triangles", self._patch_triangles, a_patch=self._patches.filled(patches)
        )

    def _spread_glow(self, uniforms: Uniforms, size: tuple[int, int]) -> None:
        source = self._picture
        for target, step in zip(self._glows, ((1 / size[0], 0), (0, 1 / size[1])), strict=True):
            with target.bound(size):
                self._blur.draw({**uniforms, "u_picture": source.texture, "u_step": step})
            source = target

    def _draw_legends(self, scene: Scene, size: tuple[int, int], pixel_ratio: float) -> None:
        legends = legends_for(scene)
        if not legends:
            return
        if (legends, pixel_ratio) != self._legends:
            self._legends = legends, pixel_ratio
            self._legend_texture.set_data(np.ascontiguousarray(paint_legends(legends, pixel_ratio)[::-1]))
        corner = np.full(2, round(_LEGEND_MARGIN * pixel_ratio))
        frame = np.array([corner, corner + self._legend_texture.shape[1::-1]]) / size * 2 - 1
        self._stamp.draw({"u_frame": frame.ravel(), "u_picture": self._legend_texture})
