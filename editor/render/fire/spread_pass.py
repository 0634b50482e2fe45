"""The ground's rule as a ping-pong shader pass, and reading its times back one part a frame."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyrelago.editor.features.gpu_spread.gpu_spread import SpreadReadback
from pyrelago.editor.render.gl.painter import DrawMode, Painter
from pyrelago.editor.render.gl.readback import AsyncReadback
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.targets import PingPong
from pyrelago.fire.presentation.drawing.spread_maps import NEVER_S, SpreadMaps
from pyrelago.fire.presentation.sources.front_scan import split_rect
from pyrelago.fire.solver.wind.weather import winds_from_keys
from pyrelago.world.core.grid import Rect

_SETTLING_PASSES = 12
_SETTLING_DRIFTS = 2
"""It runs this far ahead of the time that is wanted, since a sample can be improved by one that burns later."""


class SpreadPass:
    """The map holds arrival times, so going back in time needs no pass."""

    def __init__(self, pool: GpuPool, painter: Painter, maps: SpreadMaps, parts: int) -> None:
        self.pool = pool
        self._painter = painter
        self.maps = maps
        (rows, columns) = maps.rect.shape
        rules = maps.conditions.settings
        self._state = PingPong(pool, "fire", "rgba32f", (columns, rows), interpolation="nearest")
        self._state.latest.texture.write(np.full((rows, columns, 4), NEVER_S, np.float32))
        named = {"u_combustion": maps.combustion, "u_flow": maps.flow, "u_extras": maps.extras}
        self._uniforms: dict[str, Any] = {
            **{
                name: pool.texture_from("fire", values, "rgba32f", interpolation="nearest")
                for name, values in named.items()
            },
            "u_frame": (-1, -1, 1, 1),
            "u_texel": (1 / columns, 1 / rows),
            "u_rules": (
                float(maps.conditions.island.grid.spacing_m),
                rules.midflame_share,
                rules.max_length_to_breadth,
            ),
        }
        self._parts = [rect for rect in split_rect(Rect(0, 0, rows, columns), parts) if not rect.is_empty]
        self._readback = AsyncReadback[tuple[int, float]](
            pool, painter, max(rect.shape[0] * rect.shape[1] for rect in self._parts)
        )
        (self._step_s, drift_s) = maps.step_times_s()
        self._clock_s = float(maps.extras[..., 2].min())
        self._turn = 0
        self._settling_s = _SETTLING_PASSES * self._step_s + _SETTLING_DRIFTS * drift_s
        self._asked_s = [-np.inf] * len(self._parts)
        self._read_s = [-np.inf] * len(self._parts)
        """For each part, up to what time it was sure when it was last asked for, and last read."""
        self._wanted_s = 0.0

    @property
    def settled(self) -> bool:
        return min(self._read_s) >= self._wanted_s

    def advance(self, time_s: float, most_passes: int) -> SpreadReadback | None:
        """Go on toward a time, and ask for one part. Returns the part that has come back, if one has."""
        self._wanted_s = time_s
        painter = self._painter
        conditions = self.maps.conditions
        for _ in range(most_passes):
            if self._sure_s >= time_s:
                break
            self._clock_s += self._step_s
            wind = winds_from_keys(conditions.params, conditions.wind_keys, [self._clock_s - self._step_s / 2])[
                0
            ].tolist()
            self._uniforms["u_state"], surface = self._state.swap()
            self._uniforms["u_now"] = (*wind, self._clock_s, self._settling_s)
            painter.set_target(surface, DrawMode.COPY)
            painter.draw_quad("spread", self._uniforms)
        self._turn = turn = (self._turn + 1) % len(self._parts)
        stale = self._asked_s[turn] < self._sure_s
        self._asked_s[turn] = self._sure_s
        painter.set_target(self._state.latest.framebuffer(self.maps.rect.shape[::-1]), DrawMode.COPY)
        answer = self._readback.exchange(((turn, self._sure_s), self._parts[turn]) if stale else None)
        if answer is None:
            return None
        (part, sure_s), times_s = answer
        self._read_s[part] = sure_s
        return SpreadReadback(
            self.maps, self._parts[part], np.where(times_s < NEVER_S, times_s, np.float32(np.inf)), min(self._read_s)
        )

    @property
    def _sure_s(self) -> float:
        return self._clock_s - self._settling_s
