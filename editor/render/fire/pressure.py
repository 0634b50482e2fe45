"""Solving for the pressure that takes the divergence out of the fluid's velocity."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from pyrelago.editor.render.gl.painter import DrawMode, Painter
from pyrelago.editor.render.gl.resources import GpuPool, GpuTexture
from pyrelago.editor.render.gl.targets import PingPong

_COARSE_SIDE = 96
_COARSE_SWEEPS = 10
_SWEEPS_A_SPAN = 2.2


class PressureSolver:
    """Sweeps reach only so far, so a fine grid starts from the answer on a coarse one."""

    def __init__(self, pool: GpuPool, painter: Painter, side: int) -> None:
        self._painter = painter
        self._side = side
        levels = {min(side, _COARSE_SIDE): _COARSE_SWEEPS}
        levels.setdefault(side, round(_SWEEPS_A_SPAN * side / _COARSE_SIDE) + 2)
        self._levels = [
            (texels, PingPong(pool, "fire", "rgba32f", (texels, texels)), tuple(_chebyshev(sweeps)))
            for texels, sweeps in levels.items()
        ]

    def solve(self, uniforms: dict[str, Any]) -> GpuTexture:
        """For `u_velocity`."""
        own = dict(uniforms)
        found = None
        for texels, pair, sweeps in self._levels:
            own["u_level"] = 1 / texels, self._side / texels, float(found is not None)
            for number, weights in enumerate(sweeps):
                last, surface = pair.swap()
                own["u_pressure"] = last if number else found or last
                own["u_weights"] = weights
                self._painter.set_target(surface, DrawMode.COPY)
                self._painter.draw_quad("fluid_pressure", own, () if number else ("FIRST",))
            found = pair.latest.texture
        assert found is not None
        return found


def _chebyshev(sweeps: int) -> Iterator[tuple[float, float]]:
    """For each of Jacobi's sweeps, its damping and its over-relaxation, as in Golub and Varga (1961).

    They cut all error down to the longest wave that so many sweeps can cut to a twentieth. Plain sweeps would need
    to be several times as many.
    """
    gap = (math.acosh(20) / sweeps) ** 2
    damping = 2 / (2 + gap)
    radius = (2 - gap) / (2 + gap)
    relaxation = 2.0
    yield damping, 1.0
    for _ in range(sweeps - 1):
        relaxation = 1 / (1 - radius**2 * relaxation / 4)
        yield damping, relaxation
