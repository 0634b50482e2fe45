"""Names that stand over the overlays' places and over a game's nearest entities, all in one draw."""

from __future__ import annotations

import math

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.objects.figure_meshes import FIGURE_MODELS
from pyrelago.editor.render.overlays.legends import paint_label
from pyrelago.editor.scene.drawables import Label
from pyrelago.editor.scene.entities import LABEL_REACH_M, MOST_LABELS
from pyrelago.editor.scene.scene import Scene
from pyrelago.world.terrain.surface import height_at

_SIZE = (150, 18)
_LINES = 63
_NEW_A_FRAME = 1
"""Of entities' names, since painting one takes a while."""
_HEIGHTS_M = {kind: model.height_m for kind, model in FIGURE_MODELS.items()}


class LabelPass:
    def __init__(self, pool: GpuPool, painter: Painter) -> None:
        self._painter = painter
        self._sheet = pool.texture("overlays", (1, 1))
        self._instances = pool.instances("overlays", 2 * MOST_LABELS, a_place=4)
        self._lines: dict[str, int] = {}
        """Where each text is on the sheet, with the one that was last shown at the end."""
        self._ratio = 0.0
        self.shown: list[str] = []
        self.settled = True

    def draw(self, frame: Frame, uniforms: Uniforms, pixel_ratio: float) -> None:
        if frame.warming:
            return
        fixed = _of_overlays(frame.scene)
        rows = []
        painted = 0
        wanted = fixed + _of_entities(frame.scene)
        self.shown = []
        if wanted and pixel_ratio != self._ratio:
            self._ratio = pixel_ratio
            self._lines = {}
            self._sheet.resize((_LINES * round(_SIZE[1] * pixel_ratio), round(_SIZE[0] * pixel_ratio)))
        for x, z, lift_m, text in wanted:
            if text in self._lines or (painted := painted + 1) <= _NEW_A_FRAME + len(fixed):
                rows.append((x, lift_m, z, self._line_of(text)))
                self.shown.append(text)
        self.settled = len(rows) == len(wanted)
        if rows:
            own = {"u_picture": self._sheet, "u_sheet": (*_SIZE, _LINES)}
            instances = self._instances.fill(np.array(rows[::-1]))
            self._painter.draw(
                "common/copy", {**uniforms, **own}, self._painter.quad, instances, vertex="overlays/label", strip=True
            )

    def _line_of(self, text: str) -> int:
        if (line := self._lines.pop(text, None)) is None:
            line = len(self._lines) if len(self._lines) < _LINES else self._lines.pop(next(iter(self._lines)))
            texels = paint_label(text, _SIZE, self._ratio)
            self._sheet.write(texels, line * len(texels))
        self._lines[text] = line
        return line


def _of_overlays(scene: Scene) -> list[Label]:
    labels = (label for overlay in scene.active_overlays for label in overlay.labels(scene))
    return sorted(labels, key=lambda label: math.dist(label[:2], scene.eye[::2]))[:MOST_LABELS]


def _of_entities(scene: Scene) -> list[Label]:
    if not (sighting := scene.entities):
        return []
    (x, y, z) = map(float, scene.camera.eye)
    (west, north) = scene.island.grid.origin
    reach_m = math.sqrt(max(LABEL_REACH_M**2 - (y - height_at(scene.ground, x, z)) ** 2, 0))
    return [Label(one.x - west, one.z - north, *one[2:]) for one in sighting.labels(x, z, reach_m, _HEIGHTS_M)]
