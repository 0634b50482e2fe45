"""The map of the shadows that near plants and objects cast on the ground. It is drawn again only when they change."""

from __future__ import annotations

from typing import Any, Protocol

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gpu import Pool
from pyrelago.editor.render.painter import COLOUR, Mode, Painter
from pyrelago.editor.render.programs import Uniforms
from pyrelago.editor.render.target import Target
from pyrelago.editor.session.scene import OF_THE_SHOW

_STEP_M = 64.0
"""The map moves each time that the camera has gone this far."""


class Caster(Protocol):
    def outline(self, frame: Frame) -> object: ...

    def cast(self, frame: Frame, uniforms: Uniforms) -> None: ...


def shade_square(frame: Frame) -> tuple[float, float, float]:
    """The map's middle, and half its width."""
    x, z = (round(frame.eye[axis] / _STEP_M) * _STEP_M for axis in (0, 2))
    return x, z, frame.quality.shade_m / 2


class Shadows:
    def __init__(self, pool: Pool, painter: Painter, *casters: Caster) -> None:
        self._painter, self._casters, self._map = painter, casters, Target(pool, "shadows")
        self._drawn: object = None
        self.uniforms: dict[str, Any] = {"u_shade": self._map.texture, "u_shade_window": (0.0, 0.0, 1.0, 0.0)}

    def prepare(self, frame: Frame) -> None:
        (x, z, half_m), side_px = shade_square(frame), frame.quality.shade_px
        outlines = [None if frame.scene.overlays - OF_THE_SHOW else caster.outline(frame) for caster in self._casters]
        inputs = any(outlines) and (x, z, half_m, side_px, outlines, frame.uniforms["u_sun"])
        if inputs == self._drawn and not frame.warming:
            return
        self._drawn = None if frame.warming else inputs
        self.uniforms["u_shade_window"] = (x, z, 0.5 / half_m, half_m - 0.7 * _STEP_M if inputs else 0.0)
        if inputs or frame.warming:
            self._painter.onto(self._map.sized((side_px, side_px)), Mode.PILE, clear=COLOUR)
            for caster, outline in zip(self._casters, outlines, strict=True):
                if outline or frame.warming:
                    caster.cast(frame, {**frame.uniforms, **self.uniforms})
