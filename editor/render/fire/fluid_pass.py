"""Running the fluid round the viewpoint: feeding it, warming it up after a jump, and reading its flames back."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from pyrelago.editor.render.fire.fluid import FluidSolver
from pyrelago.editor.render.fire.splats import FireSplats
from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import DrawMode, Painter
from pyrelago.editor.render.gl.readback import AsyncReadback
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.targets import RenderTarget
from pyrelago.editor.scene.fire_frame import GroundPatch, GroundSquare
from pyrelago.world.core.grid import Rect

WARMING_FRAMES = 3
_WARMING_STEPS = 4
_WARMING_STEP_S = 0.2
_MAX_STEP_S = 0.15
_JUMP_S = 1.0
_LEAP_SHARE = 0.25
"""Time that outruns the playing by this much has jumped, and so has a viewpoint that moves this share of the width."""
_COLLIDER_TEXELS = 33
_COLLIDER_M = 16.5
_CORNERS = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])


class FluidPass:
    """The fluid keeps the viewer's clock, and not the playhead's: at twenty times the speed it would be only noise."""

    def __init__(self, island: str, pool: GpuPool, painter: Painter, splats: FireSplats) -> None:
        self._island = island
        self._painter = painter
        self._splats = splats
        self.fluid = FluidSolver(GpuPool(island), painter, 2)
        self._small = RenderTarget(pool, "fire", "r32f")
        self._readback = AsyncReadback[GroundSquare](pool, painter, _COLLIDER_TEXELS**2)
        self.collider: GroundPatch | None = None
        self.awake = False
        """It sleeps while no fire is near."""
        self._cold = self._ground_m = 0
        self._ahead_s = 0.0
        self._stepped: tuple[Any, ...] = (0.0, 0.0, None)

    @property
    def warm(self) -> bool:
        return not (self.awake and self._cold)

    @property
    def uniforms(self) -> dict[str, Any]:
        return {**self.fluid.uniforms, "u_fluid_ground_m": self._ground_m, "u_fluid_awake": float(self.awake)}

    def advance(self, frame: Frame) -> None:
        scene = frame.scene
        show = frame.scene.fire_frame
        rules = frame.scene.presentation
        was_awake = self.awake
        (x, y, z) = scene.viewpoint
        self.awake = bool(
            show and scene.shows_flames and show.fires["distance_m"].min(initial=math.inf) < 0.7 * rules.fluid_m
        )
        if not (self.awake or frame.warming):
            self.collider = None
            return
        texels = max(round(rules.fluid_texels * frame.quality.fluid_share), 32)
        if remade := texels != self.fluid.texels:
            self.fluid.pool.delete()
            self.fluid = FluidSolver(GpuPool(self._island), self._painter, texels)
        fluid = self.fluid
        (time_s, clock_s, burn_map) = self._stepped
        self._stepped = scene.time_s, scene.clock_s, show and show.sources.burn_map
        before = fluid.square
        fluid.centre_on(x, z, rules.fluid_m)
        self._ground_m = round(y)
        step_s = min(max(scene.clock_s - clock_s, 0.0), _MAX_STEP_S)
        played_s = 2 * self._ahead_s * max(scene.clock_s - clock_s, 0.0)
        jumped = not 0 <= scene.time_s - time_s <= _JUMP_S + played_s
        self._ahead_s = scene.playback_speed
        moved_m = math.dist(before, fluid.square)
        if afresh := remade or jumped or not was_awake:
            fluid.clear()
        edited = burn_map is not self._stepped[2]
        if afresh or moved_m > _LEAP_SHARE * rules.fluid_m or (not step_s and (edited or moved_m)):
            self._cold = WARMING_FRAMES
        self._step(frame, step_s)
        self._read_back(frame)
        if frame.warming:
            self.awake = False
            self.collider = None

    def _step(self, frame: Frame, step_s: float) -> None:
        fluid = self.fluid
        show = frame.scene.fire_frame
        clock_s = frame.scene.clock_s
        uniforms = {**frame.uniforms, **self.uniforms, "u_window": fluid.square}
        self._painter.set_target(fluid.feed, DrawMode.COPY)
        self._painter.draw_quad("fluid_feed", uniforms)
        self._splats.draw(uniforms, "FEED")
        corners = np.add(fluid.square[:2], fluid.square.side_m * _CORNERS)
        if show:
            fluid.winds = tuple(show.sources.air.winds_at(corners, frame.scene.time_s).ravel().tolist())
        if not self._cold:
            fluid.step(uniforms, step_s, clock_s)
            return
        self._cold -= 1
        for left in range((self._cold + 1) * _WARMING_STEPS, self._cold * _WARMING_STEPS, -1):
            fluid.step(uniforms, _WARMING_STEP_S, clock_s - (left - 1) * _WARMING_STEP_S)

    def _read_back(self, frame: Frame) -> None:
        square = GroundSquare.around(*frame.scene.viewpoint[::2], _COLLIDER_M, _COLLIDER_M / _COLLIDER_TEXELS)
        self._painter.set_target(self._small.framebuffer((_COLLIDER_TEXELS,) * 2), DrawMode.COPY)
        self._painter.draw_quad("fluid_collider", {**frame.uniforms, **self.uniforms, "u_window": square})
        if answer := self._readback.exchange((square, Rect(0, 0, _COLLIDER_TEXELS, _COLLIDER_TEXELS))):
            self.collider = GroundPatch(*answer)
