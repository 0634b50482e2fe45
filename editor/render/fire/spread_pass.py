"""Spreads ground fire on the GPU with a ping-pong shader, and reads its arrival times back one part a frame."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyrelago.editor.render.gl.painter import DrawMode, Painter
from pyrelago.editor.render.gl.readback import AsyncReadback
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.targets import PingPong
from pyrelago.editor.scene.gpu_burn_map import SpreadReadback
from pyrelago.fire.presentation.drawing.spread_maps import NEVER_S, SpreadMaps
from pyrelago.fire.presentation.sources.front_scan import split_rect
from pyrelago.fire.solver.wind.weather import winds_from_keys
from pyrelago.world.core.grid import Rect

_SETTLING_PASSES = 12
_SETTLING_DRIFTS = 2
"""The clock runs this far ahead of the time that is wanted, since a sample can be improved by one that burns later."""


class SpreadPass:
    """Solves a map of arrival times on the GPU, a few passes each frame. Going back in time needs no pass."""

    def __init__(self, pool: GpuPool, painter: Painter, maps: SpreadMaps, parts: int) -> None:
        self.pool = pool
        self._painter = painter
        self.maps = maps
        rows, columns = maps.rect.shape
        settings = maps.conditions.settings
        spacing_m = float(maps.conditions.island.grid.spacing_m)
        self._state = PingPong(pool, "fire", "rgba32f", (columns, rows), interpolation="nearest")
        self._state.latest.texture.write(np.full((rows, columns, 4), NEVER_S, np.float32))
        self._uniforms: dict[str, Any] = {
            "u_combustion": pool.texture_from("fire", maps.combustion, "rgba32f", interpolation="nearest"),
            "u_rothermel": pool.texture_from("fire", maps.rothermel, "rgba32f", interpolation="nearest"),
            "u_flow": pool.texture_from("fire", maps.flow, "rgba32f", interpolation="nearest"),
            "u_extras": pool.texture_from("fire", maps.extras, "rgba32f", interpolation="nearest"),
            "u_frame": (-1, -1, 1, 1),
            "u_texel": (1 / columns, 1 / rows),
            "u_settings": (spacing_m, settings.midflame_share, settings.max_length_to_breadth),
        }
        self._parts = [rect for rect in split_rect(Rect(0, 0, rows, columns), parts) if not rect.is_empty]
        max_texels = max(rect.shape[0] * rect.shape[1] for rect in self._parts)
        self._readback = AsyncReadback[tuple[int, float]](pool, painter, max_texels)
        self._step_s, drift_s = maps.step_times_s()
        self._clock_s = float(maps.extras[..., 2].min())
        self._settling_s = _SETTLING_PASSES * self._step_s + _SETTLING_DRIFTS * drift_s
        self._current_part = 0
        self._requested_s = [-np.inf] * len(self._parts)
        self._read_s = [-np.inf] * len(self._parts)
        """For each part, the time up to which it was final when it was last requested, and when it was last read."""
        self._wanted_s = 0.0

    @property
    def settled(self) -> bool:
        """Whether every part has been read back up to the time that was last wanted."""
        return min(self._read_s) >= self._wanted_s

    def advance(self, time_s: float, max_passes: int) -> SpreadReadback | None:
        """Solve on toward a time, and request the next part. Return the part that has come back, if one has."""
        self._wanted_s = time_s
        for _ in range(max_passes):
            if self._final_s >= time_s:
                break
            self._step()
        return self._read_next_part()

    @property
    def _final_s(self) -> float:
        """The time up to which arrivals can no longer change."""
        return self._clock_s - self._settling_s

    def _step(self) -> None:
        conditions = self.maps.conditions
        self._clock_s += self._step_s
        winds = winds_from_keys(conditions.params, conditions.wind_keys, [self._clock_s - self._step_s / 2])
        self._uniforms["u_state"], target = self._state.swap()
        self._uniforms["u_now"] = (*winds[0].tolist(), self._clock_s, self._settling_s)
        self._painter.set_target(target, DrawMode.COPY)
        self._painter.draw_quad("fire/spread", self._uniforms)

    def _read_next_part(self) -> SpreadReadback | None:
        self._current_part = index = (self._current_part + 1) % len(self._parts)
        stale = self._requested_s[index] < self._final_s
        self._requested_s[index] = self._final_s
        self._painter.set_target(self._state.latest.framebuffer(self.maps.rect.shape[::-1]), DrawMode.COPY)
        result = self._readback.exchange(((index, self._final_s), self._parts[index]) if stale else None)
        if result is None:
            return None
        (part, final_s), times_s = result
        self._read_s[part] = final_s
        arrival_s = np.where(times_s < NEVER_S, times_s, np.float32(np.inf))
        return SpreadReadback(self.maps, self._parts[part], arrival_s, min(self._read_s))
