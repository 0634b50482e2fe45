"""Runs the fluid round the viewpoint: feeds it, warms it up after a jump, and reads its flames back."""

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
from pyrelago.editor.scene.camera import HALF_HEIGHT
from pyrelago.editor.scene.fire_frame import GroundPatch, GroundSquare
from pyrelago.world.core.grid import Rect
from pyrelago.world.terrain.surface import heights_at

_WARMING_FRAMES = 3
_WARMING_STEPS = 4
_WARMING_STEP_S = 0.2
"""A fluid that starts afresh is warmed up over a few frames, with several long steps in each."""
_MAX_STEP_S = 0.15
_JUMP_S = 1.0
"""The playhead has jumped if it has outrun the playback by this much."""
_JUMP_SHARE = 0.25
"""The viewpoint has jumped if it has moved by this share of the fluid's width."""
_COLLIDER_TEXELS = 33
_COLLIDER_M = 16.5
_CORNERS = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])
_LATTICE = np.mgrid[0:1:17j, 0:1:17j].reshape(2, -1)
_CLEARANCE_M = 3.0
"""The flames' height, and room for bumps in the ground between the points of the lattice."""


class FluidPass:
    """Steps the fluid once a frame, while a fire is near the viewpoint.

    The fluid keeps the viewer's clock and not the playhead's, since at twenty times the speed it would be only noise.
    """

    def __init__(self, island: str, pool: GpuPool, painter: Painter, splats: FireSplats) -> None:
        self._island = island
        self._painter = painter
        self._splats = splats
        self.fluid = FluidSolver(GpuPool(island), painter, 2)
        self._collider_target = RenderTarget(pool, "fire", "r32f")
        self._readback = AsyncReadback[GroundSquare](pool, painter, _COLLIDER_TEXELS**2)
        self.collider: GroundPatch | None = None
        """Where the fluid's flames are, in a small square round the viewpoint, as last read back."""
        self.awake = False
        """Whether the fluid is running. It sleeps while no fire is near."""
        self._cold_frames = 0
        self._ground_m = 0
        self._last_time_s = 0.0
        self._last_clock_s = 0.0
        self._last_speed = 0.0
        self._last_burn_map: object = None

    @property
    def warm(self) -> bool:
        """Whether the fluid needs no more frames of warming up."""
        return not (self.awake and self._cold_frames)

    @property
    def uniforms(self) -> dict[str, Any]:
        """The uniforms for the shaders that read the fluid."""
        return {**self.fluid.uniforms, "u_fluid_ground_m": self._ground_m, "u_fluid_awake": float(self.awake)}

    def advance(self, frame: Frame) -> None:
        """Wake the fluid or put it to sleep, and if it is awake, move it to the viewpoint and step it."""
        scene = frame.scene
        fire = scene.fire_frame
        settings = scene.presentation
        was_awake = self.awake
        self.awake = bool(
            fire and scene.shows_flames and fire.fires["distance_m"].min(initial=math.inf) < 0.7 * settings.fluid_m
        )
        if not (self.awake or frame.warming):
            self.collider = None
            return
        resized = self._resize(max(round(settings.fluid_texels * frame.quality.fluid_share), 32))

        x, y, z = scene.viewpoint
        old_square = self.fluid.square
        self.fluid.centre_on(x, z, settings.fluid_m)
        self._ground_m = round(y)
        moved_m = math.dist(old_square, self.fluid.square)

        elapsed_s = max(scene.clock_s - self._last_clock_s, 0.0)
        jumped = not 0 <= scene.time_s - self._last_time_s <= _JUMP_S + 2 * self._last_speed * elapsed_s
        burn_map = fire.sources.burn_map if fire else None
        edited = burn_map is not self._last_burn_map
        self._last_time_s = scene.time_s
        self._last_clock_s = scene.clock_s
        self._last_speed = scene.playback_speed
        self._last_burn_map = burn_map

        restarted = resized or jumped or not was_awake
        if restarted:
            self.fluid.clear()
        changed_while_paused = not elapsed_s and (edited or moved_m)
        if restarted or changed_while_paused or moved_m > _JUMP_SHARE * settings.fluid_m:
            self._cold_frames = _WARMING_FRAMES
        self._step(frame, min(elapsed_s, _MAX_STEP_S))
        self._read_collider(frame)
        if frame.warming:
            self.awake = False
            self.collider = None

    def top_in_picture(self, frame: Frame) -> float:
        """Return how far up the picture the fluid's flames can show, from -1 to 1. From above, that is seldom far."""
        scene = frame.scene
        west, north, side_m = self.fluid.square
        east_m, south_m = west + side_m * _LATTICE[0], north + side_m * _LATTICE[1]
        offsets = (
            np.column_stack([east_m, heights_at(scene.ground, east_m, south_m) + _CLEARANCE_M, south_m]) - frame.eye
        )
        if scene.camera.orthographic or offsets[:, 1].max() > 0:
            return 1.0
        up, ahead = scene.camera.axes[1:] @ offsets.T
        return min(float(np.max(up[ahead > 0] / ahead[ahead > 0] / HALF_HEIGHT, initial=-1)), 1.0)

    def _resize(self, texels: int) -> bool:
        """Replace the fluid if its resolution is not this, and return whether it was replaced."""
        if texels == self.fluid.texels:
            return False
        self.fluid.pool.delete()
        self.fluid = FluidSolver(GpuPool(self._island), self._painter, texels)
        return True

    def _step(self, frame: Frame, step_s: float) -> None:
        fluid = self.fluid
        scene = frame.scene
        uniforms = {**frame.uniforms, **self.uniforms, "u_window": fluid.square}
        self._painter.set_target(fluid.feed, DrawMode.COPY)
        self._painter.draw_quad("fire/fluid/feed", uniforms)
        self._splats.draw(uniforms, "FEED")
        if scene.fire_frame:
            corners = np.add(fluid.square[:2], fluid.square.side_m * _CORNERS)
            fluid.winds = tuple(scene.fire_frame.sources.air.winds_at(corners, scene.time_s).ravel().tolist())
        if not self._cold_frames:
            fluid.step(uniforms, step_s, scene.clock_s)
            return
        self._cold_frames -= 1
        for step in reversed(range(_WARMING_STEPS)):
            steps_left = self._cold_frames * _WARMING_STEPS + step
            fluid.step(uniforms, _WARMING_STEP_S, scene.clock_s - steps_left * _WARMING_STEP_S)

    def _read_collider(self, frame: Frame) -> None:
        square = GroundSquare.around(*frame.scene.viewpoint[::2], _COLLIDER_M, _COLLIDER_M / _COLLIDER_TEXELS)
        self._painter.set_target(self._collider_target.framebuffer((_COLLIDER_TEXELS,) * 2), DrawMode.COPY)
        self._painter.draw_quad("fire/fluid/collider", {**frame.uniforms, **self.uniforms, "u_window": square})
        if result := self._readback.exchange((square, Rect(0, 0, _COLLIDER_TEXELS, _COLLIDER_TEXELS))):
            self.collider = GroundPatch(*result)
