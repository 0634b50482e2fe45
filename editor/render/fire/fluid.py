"""A flat fluid over the ground, in fragment shaders: Stam's stable fluids, on a staggered grid."""

from __future__ import annotations

from typing import Any

from pyrelago.editor.render.fire.pressure import PressureSolver
from pyrelago.editor.render.gl.painter import CLEAR_COLOUR, DrawMode, Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.gl.resources import GpuPool, odd_size
from pyrelago.editor.render.gl.targets import PingPong, RenderTarget
from pyrelago.editor.scene.fire_frame import GroundSquare

_EMBERS = 64, 24
_WHOLE = (-1, -1, 1, 1)


class FluidSolver:
    """Its textures have the north row at the bottom. All are made once, and `pool` owns them."""

    def __init__(self, pool: GpuPool, painter: Painter, texels: int) -> None:
        self.pool = pool
        self._painter = painter
        self.texels = texels
        self.velocity_texels = texels // 2
        coarse = self.velocity_texels, self.velocity_texels
        self.fields = PingPong(pool, "fire", "rgba16f", (2 * self.velocity_texels,) * 2)
        """Smoke's density, temperature, reaction, and the height of the flames."""
        self.velocity = PingPong(pool, "fire", "rg16f", coarse)
        """East over each cell's east side and south over its south side, in m/s, less the wind."""
        self._pressure = PressureSolver(pool, painter, self.velocity_texels)
        self.embers = PingPong(
            pool, "fire", "rgba32f", (odd_size(_EMBERS[0]), odd_size(_EMBERS[1])), interpolation="nearest"
        )
        self._feed = RenderTarget(pool, "fire", "rgba16f")
        self.feed = self._feed.framebuffer(coarse)
        """To be drawn into: how hard fuel burns, times its flames' height, times its soot, and the ground's height."""
        self.square = self._last_square = GroundSquare(0, 0, 1)
        self.winds: tuple[float, ...] = (0.0,) * 8
        """East and south, at the north-west, north-east, south-west and south-east corners."""

    @property
    def uniforms(self) -> dict[str, Any]:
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
        """In whole texels of both grids, so that the next step can move what they hold without blurring it."""
        self.square = GroundSquare.around(x, z, side_m, side_m / self.velocity_texels)

    def clear(self) -> None:
        self._last_square = self.square
        for pair in (self.fields, self.velocity, self.embers):
            self._painter.set_target(pair.swap()[1], DrawMode.COPY, clear=CLEAR_COLOUR)

    def step(self, uniforms: Uniforms, step_s: float, clock_s: float) -> None:
        own = self.advect(uniforms, step_s, clock_s)
        self.project(own)
        self._pass("fluid_fields", self.fields, "u_fields", own)
        self._pass("fluid_embers", self.embers, "u_embers", own)

    def advect(self, uniforms: Uniforms, step_s: float, clock_s: float) -> dict[str, Any]:
        """Carry the velocity along itself, and add the fire's churning."""
        (west, north, side_m) = self.square
        old = self._last_square
        self._last_square = self.square
        own = {
            **uniforms,
            **self.uniforms,
            "u_frame": _WHOLE,
            "u_step": ((west - old.west) / side_m, (north - old.north) / side_m, step_s, clock_s),
        }
        self._pass("fluid_velocity", self.velocity, "u_velocity", own)
        return own

    def project(self, own: dict[str, Any]) -> None:
        """Take the divergence out of the velocity."""
        own["u_pressure"] = self._pressure.solve(own)
        self._pass("fluid_project", self.velocity, "u_velocity", own)

    def _pass(self, shader: str, pair: PingPong, name: str, own: dict[str, Any]) -> None:
        texture, surface = pair.swap()
        own[name] = texture
        self._painter.set_target(surface, DrawMode.COPY)
        self._painter.draw_quad(shader, own)
        own[name] = pair.latest.texture
