"""Draws what surrounds the current island: the sea, the sky and the other islands."""

from __future__ import annotations

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import DrawMode, Painter
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.terrain import texels
from pyrelago.editor.scene.scene import Scene
from pyrelago.streaming.horizon import Silhouette
from pyrelago.world.core.arrays import Array, grid_triangles

_SEA_SECTORS = 72
_SEA_RINGS_M = (0, *np.geomspace(2, 420, 34), 1500, 6000, 30_000, 200_000, 3_000_000)
"""The radii of the sea mesh's rings. Waves have shape within 400 m, and beyond that only shading."""
_SEA_DEFINES = {"STREAM_OVERLAYS"}
_FRESH_WATER = np.array([0.16, 0.5, 0.6])


class BackdropPass:
    """Draws the sea as a disc round the eye, the sky as a full-screen quad, and the other islands as one mesh."""

    def __init__(self, pool: GpuPool, painter: Painter) -> None:
        self._painter = painter
        angles = np.linspace(0, 2 * np.pi, _SEA_SECTORS + 1)
        directions = np.column_stack([np.sin(angles), np.cos(angles)]).round(9)
        self._sea_vertices = pool.vertices("sea", a_offset=2).fill(np.multiply.outer(_SEA_RINGS_M, directions))
        self._sea_triangles = pool.indices("sea").fill(grid_triangles(len(_SEA_RINGS_M), len(directions)))
        self._land_vertices = pool.vertices("silhouettes", a_place=3, a_normal=3, a_colour=3).fill(np.zeros((3, 9)))
        self._land_triangles = pool.indices("silhouettes")
        self._land_inputs: tuple[object, ...] = ()

    def draw(self, frame: Frame) -> None:
        """Draw the backdrop. Call it after the terrain is drawn, so that no pixel is shaded twice."""
        painter = self._painter
        uniforms = frame.uniforms
        self._update_silhouettes(frame.scene)
        defines = frame.defines & _SEA_DEFINES
        painter.draw("backdrop/sea", uniforms, self._sea_vertices, indices=self._sea_triangles, defines=defines)
        painter.draw_quad("backdrop/sky", uniforms)
        painter.set_mode(DrawMode.OPAQUE_BLENDED)
        painter.draw("backdrop/silhouette", uniforms, self._land_vertices, indices=self._land_triangles)

    def _update_silhouettes(self, scene: Scene) -> None:
        islands = scene.surroundings.horizon
        origin = scene.island.grid.origin
        inputs = islands, origin, scene.palette
        if inputs == self._land_inputs:
            return
        self._land_inputs = inputs
        materials = texels.material_table(scene.palette)
        starts = np.cumsum([3, *(len(island.positions) for island in islands)], dtype=np.uint32)
        triangles = [island.triangles + start for island, start in zip(islands, starts, strict=False)]
        vertices = [_silhouette_vertices(island, origin, materials) for island in islands]
        # A first triangle of no size means that there is always something to draw, and to warm the shader with.
        self._land_triangles.fill(np.concatenate([np.arange(3, dtype=np.uint32), *triangles]))
        self._land_vertices.fill(np.concatenate([np.zeros((3, 9)), *vertices]))


def _silhouette_vertices(island: Silhouette, origin: tuple[float, float], materials: Array) -> Array:
    """Return each vertex's position from `origin`, its normal, and the mean colour of its materials and water."""
    east_m, south_m = np.subtract(island.grid.origin, origin)
    colours = sum(
        materials.take(indices).view(np.uint8).reshape(-1, 4)[:, :3] / (4 * 255)
        for indices in island.vertex_materials.T
    )
    colours = colours + island.vertex_water[:, None] * (_FRESH_WATER - colours)
    return np.hstack([island.positions + np.array([east_m, 0, south_m]), island.normals, colours])
