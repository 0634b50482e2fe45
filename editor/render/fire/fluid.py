"""A 2D fluid over the ground, solved in fragment shaders: Stam's stable fluids, on a staggered grid."""

from __future__ import annotations

from typing import Any

from pyrelago.editor.render.fire.pressure import PressureSolver
from pyrelago.editor.render.gl.painter import CLEAR_COLOUR, DrawMode, Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.targets import PingPong, RenderTarget
from pyrelago.editor.render.gl.textures import odd_size
from pyrelago.editor.scene.fire_frame import GroundSquare

EMBER_TEXTURE_SIZE = odd_size(64), odd_size(24)
"""The width and height of the texture that has a texel for each ember."""
_WHOLE_TARGET = (-1, -1, 1, 1)


class FluidSolver:
    """The textures of the fluid, and the passes that step them.

    The textures have the north row at the bottom. All are created once, and `pool` owns them.
    """

    def __init__(self, pool: GpuPool, painter: Painter, texels: int) -> None:
        self.pool = pool
        self._painter = painter
        self.texels = texels
        self.velocity_texels = texels // 2
        velocity_size = self.velocity_texels, self.velocity_texels
        self.fields = PingPong(pool, "fire", "rgba16f", (2 * self.velocity_texels,) * 2)
        """Smoke's density, temperature, reaction, and the height of the flames."""
        self.velocity = PingPong(pool, "fire", "rg16f", velocity_size)
        """The flow east across each cell's east side and south across its south side, in m/s, less the wind."""
        self._pressure = PressureSolver(pool, painter, self.velocity_texels)
        self.embers = PingPong(pool, "fire", "rgba32f", EMBER_TEXTURE_SIZE, interpolation="nearest")
        self._feed = RenderTarget(pool, "fire", "rgba16f")
        self.feed = self._feed.framebuffer(velocity_size)
        """The fuel, for the caller to draw: intensity; that times flame height; that times soot; ground height."""
        self.square = self._last_square = GroundSquare(0, 0, 1)
        self.winds: tuple[float, ...] = (0.0,) * 8
        """The wind's east and south parts at the north-west, north-east, south-west and south-east corners."""

    @property
    def uniforms(self) -> dict[str, Any]:
        """The uniforms that fluid.glsl declares, and the embers' texture."""
        return {
            "u_fields": self.fields.latest.texture,
            "u_velocity": self.velocity.latest.texture,
            "u_embers": self.embers.latest.texture,
            "u_feed": self._feed.texture,
            "u_fluid": (*self.square, 1 / self.velocity_texels),
            "u_winds_north": self.winds[:4],
            "u_winds_south": self.winds[4:],
        }

    def centre_on(self, x: float, z: float, side_m: float) -> None:
        """Move the fluid's square to a position.

        It moves in whole texels of both grids, so that the next step can shift their contents without blurring them.
        """
        self.square = GroundSquare.around(x, z, side_m, side_m / self.velocity_texels)

    def clear(self) -> None:
        """Empty the fluid of flames, smoke, motion and embers."""
        self._last_square = self.square
        for pair in (self.fields, self.velocity, self.embers):
            self._painter.set_target(pair.swap()[1], DrawMode.COPY, clear=CLEAR_COLOUR)

    def step(self, uniforms: Uniforms, step_s: float, clock_s: float) -> None:
        """Advance the velocity, the fields and the embers by `step_s`, up to the time `clock_s`."""
        step_uniforms = self.advect(uniforms, step_s, clock_s)
        self.project(step_uniforms)
        self._run_pass("fire/fluid/fields", self.fields, "u_fields", step_uniforms)
        self._run_pass("fire/fluid/embers", self.embers, "u_embers", step_uniforms)

    def advect(self, uniforms: Uniforms, step_s: float, clock_s: float) -> dict[str, Any]:
        """Carry the velocity along itself and add the fire's turbulence.

        Return the uniforms for the rest of the step.
        """
        west, north, side_m = self.square
        old = self._last_square
        self._last_square = self.square
        step_uniforms = {
            **uniforms,
            **self.uniforms,
            "u_frame": _WHOLE_TARGET,
            "u_step": ((west - old.west) / side_m, (north - old.north) / side_m, step_s, clock_s),
        }
        self._run_pass("fire/fluid/velocity", self.velocity, "u_velocity", step_uniforms)
        return step_uniforms

    def project(self, uniforms: dict[str, Any]) -> None:
        """Remove the divergence from the velocity, given the uniforms that `advect` returned."""
        uniforms["u_pressure"] = self._pressure.solve(uniforms)
        self._run_pass("fire/fluid/project", self.velocity, "u_velocity", uniforms)

    def _run_pass(self, shader: str, pair: PingPong, sampler: str, uniforms: dict[str, Any]) -> None:
        """Run a shader that reads a pair's latest texture as the uniform `sampler`, and writes its next one."""
        texture, target = pair.swap()
        uniforms[sampler] = texture
        self._painter.set_target(target, DrawMode.COPY)
        self._painter.draw_quad(shader, uniforms)
        uniforms[sampler] = pair.latest.texture
