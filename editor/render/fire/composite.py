"""Turns the world's picture and the flames into display colours, with the fire's glow."""

from __future__ import annotations

from pyrelago.editor.render.fire.fire_pass import Flames
from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import DrawMode, Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.targets import RenderTarget
from pyrelago.editor.render.quality import RenderTier

_GLOW_ROWS = 150


class CompositePass:
    """On the full tier, adds flames and glow in linear light, and tone-maps the sum.

    The low tier's picture is tone-mapped already. It gets its flames here, and its glow when it is presented.
    """

    def __init__(self, pool: GpuPool, painter: Painter) -> None:
        self._painter = painter
        self._target = RenderTarget(pool)
        self._blur_targets = (RenderTarget(pool), RenderTarget(pool))
        self.glow = self._blur_targets[1].texture
        """How much each part of the picture glows, in alpha."""

    def draw(self, frame: Frame, world: RenderTarget, flames: Flames | None) -> RenderTarget:
        """Return the target that has the picture in display colours, which may be `world` itself."""
        uniforms = flames.uniforms if flames else frame.uniforms
        defines = {"FLAMES"} if flames else set()
        glows = "FIRE" in frame.defines
        if frame.quality.tier is RenderTier.FULL:
            if glows:
                self._blur_glow(frame, world, uniforms, defines)
            if glows and frame.warming:
                self._blur_glow(frame, world, uniforms, set())
                self._composite(frame, uniforms, {"FIRE"})
            defines |= frame.defines & {"FIRE"}
        elif not flames:
            if glows:
                self._blur_glow(frame, world, uniforms, set())
            return world
        has_hazards = flames is not None and flames.has_hazards
        if frame.warming or not has_hazards:
            self._composite(frame, uniforms, defines)
        if has_hazards or (frame.warming and flames):
            self._composite(frame, uniforms, defines | {"HAZARDS"})
        if glows and frame.quality.tier is RenderTier.LOW:
            self._blur_glow(frame, self._target, uniforms, set())
        return self._target

    def _composite(self, frame: Frame, uniforms: Uniforms, defines: set[str]) -> None:
        self._painter.set_target(self._target.framebuffer(frame.size), DrawMode.COPY)
        self._painter.draw_quad("fire/composite", uniforms, defines)

    def _blur_glow(self, frame: Frame, source: RenderTarget, uniforms: Uniforms, defines: set[str]) -> None:
        """Blur the glow across and then down. Its width does not depend on the resolution."""
        aspect = frame.size[0] / frame.size[1]
        rows = min(max(frame.size[1] // 2, 1), _GLOW_ROWS)
        for target, step in zip(self._blur_targets, ((1 / aspect / _GLOW_ROWS, 0), (0, 1 / _GLOW_ROWS)), strict=True):
            self._painter.set_target(target.framebuffer((max(round(rows * aspect), 1), rows)), DrawMode.COPY)
            self._painter.draw_quad("common/blur", {**uniforms, "u_picture": source.texture, "u_step": step}, defines)
            source = target
            defines = set()
