"""What lies round the island on show: the sea, the other islands and the sky."""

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
"""Waves have shape within 400 m, and beyond that only shading."""
_SEA_DEFINES = {"STREAM_OVERLAYS"}


class BackdropPass:
    def __init__(self, pool: GpuPool, painter: Painter) -> None:
        self._painter = painter
        angles = np.linspace(0, 2 * np.pi, _SEA_SECTORS + 1)
        ways = np.column_stack([np.sin(angles), np.cos(angles)]).round(9)
        self._sea_vertices = pool.vertices("sea", a_offset=2).fill(np.multiply.outer(_SEA_RINGS_M, ways))
        self._sea_triangles = pool.indices("sea").fill(grid_triangles(len(_SEA_RINGS_M), len(ways)))
        self._land = pool.vertices("silhouettes", a_place=3, a_normal=3, a_colour=3).fill(np.zeros((3, 9)))
        self._land_triangles = pool.indices("silhouettes")
        self._shown: tuple[object, ...] = ()

    def draw(self, frame: Frame) -> None:
        """After the terrain, so that no pixel is shaded twice."""
        painter = self._painter
        uniforms = frame.uniforms
        self._update_silhouettes(frame.scene)
        painter.draw(
            "sea", uniforms, self._sea_vertices, indices=self._sea_triangles, defines=frame.defines & _SEA_DEFINES
        )
        painter.draw_quad("sky", uniforms)
        self._painter.set_mode(DrawMode.OPAQUE_BLENDED)
        painter.draw("silhouette", uniforms, self._land, indices=self._land_triangles)

    def _update_silhouettes(self, scene: Scene) -> None:
        shapes = scene.surroundings.horizon
        origin = scene.island.grid.origin
        if (inputs := (shapes, origin, scene.palette)) != self._shown:
            self._shown = inputs
            looks = texels.material_table(scene.palette)
            starts = np.cumsum([3, *(len(one.positions) for one in shapes)], dtype=np.uint32)
            triangles = [one.triangles + start for one, start in zip(shapes, starts, strict=False)]
            # A first triangle of no size means that there is always something to draw, and to warm the shader with.
            self._land_triangles.fill(np.concatenate([np.arange(3, dtype=np.uint32), *triangles]))
            self._land.fill(
                np.concatenate([np.zeros((3, 9)), *(_silhouette_vertices(one, origin, looks) for one in shapes)])
            )


def _silhouette_vertices(shape: Silhouette, origin: tuple[float, float], looks: Array) -> Array:
    east_m, south_m = np.subtract(shape.grid.origin, origin)
    colours = sum(looks.take(one).view(np.uint8).reshape(-1, 4)[:, :3] / (4 * 255) for one in shape.vertex_materials.T)
    return np.hstack([shape.positions + np.array([east_m, 0, south_m]), shape.normals, colours])
