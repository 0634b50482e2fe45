"""Draws rivers and lakes, and the dark under holes, by drawing the terrain's patches that have them again."""

from __future__ import annotations

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.buffers import GpuBuffer
from pyrelago.editor.render.gl.painter import DrawMode, Painter
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.terrain.water_textures import WaterTextures
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid

_ONE_PATCH = np.array([[0, 0, 1]])


class WaterPass:
    """Draws an island's water and holes. One that has none costs no memory, no shader and no draw.

    The water has the terrain's own triangles, lifted by its depth, so coarse ground never hides it.
    """

    def __init__(self, pool: GpuPool, painter: Painter, grid: Grid) -> None:
        self._painter = painter
        self.textures = WaterTextures(pool, grid)
        self._wet = pool.instances("terrain", a_patch=3)
        self._holed = pool.instances("terrain", a_patch=3)

    def prepare(self, frame: Frame, tiers: list[Array]) -> None:
        """Choose from the terrain's visible patches."""
        if not self.textures.uniforms:
            return
        frame.uniforms.update(self.textures.uniforms)
        wet, holed = self.textures.choose(np.concatenate(tiers))
        self._wet.fill(_ONE_PATCH if frame.warming else wet[::-1])
        self._holed.fill(_ONE_PATCH if frame.warming else holed)

    def draw_holes(self, frame: Frame, vertices: GpuBuffer, triangles: GpuBuffer) -> None:
        """Draw the dark under the holes. Call it after the terrain, and before the sea and the sky that it hides."""
        if self._holed.count:
            self._painter.draw(
                "terrain/hole", frame.uniforms, vertices, self._holed, indices=triangles, vertex="terrain/terrain"
            )

    def draw_water(self, frame: Frame, vertices: GpuBuffer, triangles: GpuBuffer) -> None:
        """Blend the water over the picture. Call it after the sea, which shows through a river's mouth."""
        if self._wet.count:
            self._painter.set_mode(DrawMode.WORLD_OVERLAY)
            self._painter.draw("terrain/water", frame.uniforms, vertices, self._wet, indices=triangles)
