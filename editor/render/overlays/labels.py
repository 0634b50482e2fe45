"""The pass for text labels over the overlays' places and a game's nearest entities, all in one draw."""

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

_LABEL_SIZE_PX = (150, 18)
_ATLAS_SLOTS = 63
_NEW_LABELS_PER_FRAME = 1
"""How many entities' labels may be painted in one frame, since painting is slow."""
_HEIGHTS_M = {kind: model.height_m for kind, model in FIGURE_MODELS.items()}


class LabelPass:
    """Draws text labels at positions in the world, from an atlas of the most recently shown texts."""

    def __init__(self, pool: GpuPool, painter: Painter) -> None:
        self._painter = painter
        self._atlas = pool.texture("overlays", (1, 1))
        self._instances = pool.instances("overlays", 2 * MOST_LABELS, a_place=4, a_raised_px=1)
        self._slots: dict[str, int] = {}
        """Each text's slot in the atlas, from the least to the most recently shown."""
        self._pixel_ratio = 0.0
        self.shown: list[str] = []
        self.settled = True

    def draw(self, frame: Frame, uniforms: Uniforms, pixel_ratio: float) -> None:
        """Draw the labels. New ones are painted a few to a frame, and `settled` is False until all are."""
        if frame.warming:
            return
        overlay_labels = _overlay_labels(frame.scene)
        rows = []
        painted = 0
        wanted = overlay_labels + _entity_labels(frame.scene)
        self.shown = []
        if wanted and pixel_ratio != self._pixel_ratio:
            self._pixel_ratio = pixel_ratio
            self._slots = {}
            self._atlas.resize(
                (_ATLAS_SLOTS * round(_LABEL_SIZE_PX[1] * pixel_ratio), round(_LABEL_SIZE_PX[0] * pixel_ratio))
            )
        for x, z, lift_m, text, raised_px in wanted:
            if text not in self._slots:
                painted += 1
                if painted > _NEW_LABELS_PER_FRAME + len(overlay_labels):
                    continue
            rows.append((x, lift_m, z, self._slot_for(text), raised_px))
            self.shown.append(text)
        self.settled = len(rows) == len(wanted)
        if rows:
            label_uniforms = {"u_picture": self._atlas, "u_label_atlas": (*_LABEL_SIZE_PX, _ATLAS_SLOTS)}
            instances = self._instances.fill(np.array(rows[::-1]))
            self._painter.draw(
                "common/copy",
                {**uniforms, **label_uniforms},
                self._painter.quad,
                instances,
                vertex="overlays/label",
                strip=True,
            )

    def _slot_for(self, text: str) -> int:
        """Return a text's slot in the atlas. A new text is painted into a free slot, or the least recently used."""
        if (slot := self._slots.pop(text, None)) is None:
            slot = len(self._slots) if len(self._slots) < _ATLAS_SLOTS else self._slots.pop(next(iter(self._slots)))
            texels = paint_label(text, _LABEL_SIZE_PX, self._pixel_ratio)
            self._atlas.write(texels, slot * len(texels))
        self._slots[text] = slot
        return slot


def _overlay_labels(scene: Scene) -> list[Label]:
    labels = (label for overlay in scene.active_overlays for label in overlay.labels(scene))
    return sorted(labels, key=lambda label: math.dist(label[:2], scene.eye[::2]))[:MOST_LABELS]


def _entity_labels(scene: Scene) -> list[Label]:
    if not (entities := scene.entities):
        return []
    x, y, z = map(float, scene.camera.eye)
    west, north = scene.island.grid.origin
    reach_m = math.sqrt(max(LABEL_REACH_M**2 - (y - height_at(scene.ground, x, z)) ** 2, 0))
    return [Label(label.x - west, label.z - north, *label[2:]) for label in entities.labels(x, z, reach_m, _HEIGHTS_M)]
