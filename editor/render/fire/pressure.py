"""Solves for the pressure that removes the divergence from the fluid's velocity."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from pyrelago.editor.render.gl.painter import DrawMode, Painter
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.targets import PingPong
from pyrelago.editor.render.gl.textures import GpuTexture

_COARSE_SIDE = 96
_COARSE_SWEEPS = 10
_SWEEPS_PER_COARSE_TEXEL = 2.2
"""The fine grid takes this many sweeps for each of its texels that one coarse texel spans."""


class PressureSolver:
    """Jacobi iteration on one or two grids.

    Sweeps reach only so far, so a fine grid starts from a coarse one's result.
    """

    def __init__(self, pool: GpuPool, painter: Painter, side: int) -> None:
        self._painter = painter
        self._side = side
        sweeps_by_side = {min(side, _COARSE_SIDE): _COARSE_SWEEPS}
        sweeps_by_side.setdefault(side, round(_SWEEPS_PER_COARSE_TEXEL * side / _COARSE_SIDE) + 2)
        self._levels = [
            (texels, PingPong(pool, "fire", "rgba32f", (texels, texels)), tuple(_chebyshev_weights(sweeps)))
            for texels, sweeps in sweeps_by_side.items()
        ]

    def solve(self, fluid_uniforms: dict[str, Any]) -> GpuTexture:
        """Return the texture of the pressure for the velocity in `u_velocity`."""
        uniforms = dict(fluid_uniforms)
        pressure = None
        for texels, pair, sweeps in self._levels:
            uniforms["u_level"] = 1 / texels, self._side / texels, float(pressure is not None)
            for number, weights in enumerate(sweeps):
                previous, target = pair.swap()
                is_first = number == 0
                uniforms["u_pressure"] = pressure if is_first and pressure else previous
                uniforms["u_weights"] = weights
                self._painter.set_target(target, DrawMode.COPY)
                self._painter.draw_quad("fire/fluid/pressure", uniforms, ("FIRST",) if is_first else ())
            pressure = pair.latest.texture
        assert pressure is not None
        return pressure


def _chebyshev_weights(sweeps: int) -> Iterator[tuple[float, float]]:
    """Yield each Jacobi sweep's damping and over-relaxation, by the Chebyshev method of Golub and Varga (1961).

    The weights cut all error down to the longest wave that so many sweeps can cut to a twentieth. Plain sweeps would
    need to be several times as many.
    """
    gap = (math.acosh(20) / sweeps) ** 2
    damping = 2 / (2 + gap)
    radius = (2 - gap) / (2 + gap)
    relaxation = 2.0
    yield damping, 1.0
    for _ in range(sweeps - 1):
        relaxation = 1 / (1 - radius**2 * relaxation / 4)
        yield damping, relaxation
