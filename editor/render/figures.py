"""The walker and the guards: a few boxes, whose limbs figure.vert swings."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from pyrelago.editor.render import lines
from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gpu import Pool
from pyrelago.editor.render.painter import Painter
from pyrelago.editor.session.scene import Scene
from pyrelago.world.arrays import Array
from pyrelago.world.piece_meshes import box_mesh

_COAT = (-1.0, 0.0, 0.0)
"""Stands for the colour that each figure has for itself."""
_SKIN, _CLOTH, _LEATHER = (0.85, 0.64, 0.5), (0.3, 0.28, 0.3), (0.42, 0.28, 0.17)
_COATS = {"walker": tuple(lines.rgba("#2fa79c")[:3]), "guard": tuple(lines.rgba("#3a55a8")[:3])}
# The middle of its underside, its size, its colour; the height that it swings from, and which way.
_BOXES = (
    *(((0.11 * way, 0.14, 0), (0.17, 0.78, 0.19), _CLOTH, (0.9, way)) for way in (1, -1)),
    *(((0.11 * way, 0, -0.04), (0.18, 0.2, 0.3), _LEATHER, (0.9, way)) for way in (1, -1)),
    *(((0.29 * way, 0.88, 0), (0.13, 0.58, 0.15), _COAT, (1.42, -way)) for way in (1, -1)),
    *(((0.29 * way, 0.77, 0), (0.1, 0.12, 0.11), _SKIN, (1.42, -way)) for way in (1, -1)),
    ((0, 0.84, 0), (0.44, 0.64, 0.26), _COAT, (0, 0)),
    ((0, 0.96, 0), (0.46, 0.07, 0.28), _LEATHER, (0, 0)),
    ((0, 1.48, 0), (0.21, 0.24, 0.22), _SKIN, (0, 0)),
    ((0, 1.69, 0), (0.48, 0.03, 0.5), _LEATHER, (0, 0)),
    ((0, 1.71, 0), (0.24, 0.13, 0.26), _LEATHER, (0, 0)),
)
_STRIDE_M = 1.9


class Figures:
    def __init__(self, pool: Pool, painter: Painter) -> None:
        self._painter = painter
        self._mesh = pool.vertices("shapes", a_vertex=3, a_paint=3, a_limb=2).fill(_mesh())
        self._instances = pool.instances("shapes", a_pose=4, a_coat=3).fill(np.zeros(7))

    def draw(self, frame: Frame) -> None:
        if rows := [(0.0,) * 7] if frame.warming else list(_poses(frame.scene)):
            self._painter.draw("figure", frame.uniforms, self._mesh, self._instances.fill(np.array(rows)))


def _poses(scene: Scene) -> Iterator[tuple[float, ...]]:
    """x, z, the bearing that it faces, the swing of its legs, and its coat."""
    if walker := scene.walker:
        yield *scene.viewpoint[::2], math.radians(walker.facing_deg), _swing(walker.walked_m), *_COATS["walker"]
    for _, patrol in scene.guards:
        swing = _swing(scene.time_s * patrol.guard.speed_m_s) * bool(patrol.length_m)
        yield *patrol.pose(scene.time_s), swing, *_COATS["guard"]


def _swing(walked_m: float) -> float:
    return 0.6 * math.sin(math.tau * walked_m / _STRIDE_M)


def _mesh() -> Array:
    unit = box_mesh()[:, :3]
    return np.vstack(
        [np.hstack([at + unit * size, np.tile((*paint, *limb), (len(unit), 1))]) for at, size, paint, limb in _BOXES]
    )
