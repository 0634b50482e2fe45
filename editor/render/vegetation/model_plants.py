"""Draws the near plants whose meshes come from sources."""

from __future__ import annotations

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.buffers import BufferTexture
from pyrelago.editor.render.gl.painter import Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.models.draw_list import DrawList, images_for
from pyrelago.editor.render.models.store import ModelStore
from pyrelago.editor.render.vegetation.atlas import PlantAtlas
from pyrelago.editor.render.vegetation.culling import BATCH_ATTRIBUTES, MODELS
from pyrelago.streaming.models.images import MaterialImages
from pyrelago.world.core.arrays import Array

_SHADER = "vegetation/model_plant"
_SIZE_PX = 6
_SLOT = 14
_IMPOSTOR_COLUMNS = [*range(4), *range(12, 16)]
"""Places in a row of the `MODELS` batch."""
_SHADOW_BUDGET_SHARE = 0.5


class ModelPlants:
    """Gives the plants of the `MODELS` batch their levels of detail, for the picture or else for shadow maps."""

    def __init__(self, store: ModelStore, painter: Painter, *, for_shadows: bool) -> None:
        self._for_shadows = for_shadows
        self._buffer = store.pool.instances("plants", min_rows=0, **BATCH_ATTRIBUTES[MODELS])
        self._buffer.fill(np.zeros((1, sum(BATCH_ATTRIBUTES[MODELS].values()))))
        self._uniforms = {"u_rows": store.pool.own("plants", BufferTexture(self._buffer))}
        self._list = DrawList(store, painter)

    def fill(self, frame: Frame, atlas: PlantAtlas, plants: Array, impostors: Array) -> Array:
        """List as many of the plants as the triangle budget allows. Return the impostors' rows, with the rest added."""
        if not len(plants) and self._list.is_empty:
            return impostors
        quality = frame.quality
        table = atlas.level_table
        models = plants[:, _SLOT].astype(np.intp) - atlas.first_imported_slot
        max_triangles = int(quality.model_triangles * (_SHADOW_BUDGET_SHARE if self._for_shadows else 1))
        min_px = float(plants[:, _SIZE_PX].min(initial=quality.mesh_px))
        steps = table.affordable_steps(models, plants[:, _SIZE_PX], min_px, max_triangles)
        images = MaterialImages.holes_only if self._for_shadows else images_for(quality.tier)
        is_mesh = self._list.fill(table, np.arange(len(plants)), models, steps, images)
        self._buffer.fill(plants)
        return np.concatenate([impostors, plants[~is_mesh][:, _IMPOSTOR_COLUMNS]])

    def draw(self, frame: Frame, uniforms: Uniforms) -> None:
        """Draw the plants that `fill` has listed."""
        uniforms = {**uniforms, **self._uniforms}
        fire = frame.defines & {"FIRE"}
        if self._for_shadows:
            self._list.draw_mask(frame, _SHADER, _SHADER, uniforms, fire | {"SHADOW"})
        else:
            self._list.draw(frame, _SHADER, uniforms, fire)
