"""Drawing a mesh without GL, with its textures, cut-outs and smooth normals, so that a worker can do it."""

from typing import NamedTuple

import numpy as np

from pyrelago.world.assets.rasterising import rasterise
from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.materials import GAMMA
from pyrelago.world.io.mesh.triangles import Mesh

_TURN = np.radians(32)
_TILT = np.radians(18)
_RIGHT = np.array([np.cos(_TURN), 0, -np.sin(_TURN)])
_TOWARD = np.array([np.sin(_TURN) * np.cos(_TILT), np.sin(_TILT), np.cos(_TURN) * np.cos(_TILT)])
_VIEW = np.array([_RIGHT, np.cross(_RIGHT, _TOWARD), _TOWARD])
"""Right, down, and toward the eye."""
_SUN = np.array([-0.25, 0.75, 0.61])
_SAMPLES = 2
_FILLED_SHARE = 0.94


class MeshPicture(NamedTuple):
    """A square, orthographic picture of a mesh."""

    texels: Array
    """RGBA bytes, with the colour premultiplied."""
    triangles: Array
    """The index of the triangle that is seen at each pixel, or −1."""
    box_px: tuple[float, float, float, float]
    """The left, top, right and bottom of the mesh."""
    ground_px: float
    """The row of the mesh's origin."""
    px_per_m: float
    """The rows that a metre of height takes."""


def draw_mesh(mesh: Mesh, side: int, shown: Array | None = None) -> MeshPicture:
    """Return a picture of a mesh, or in the same frame, of the triangles that the mask `shown` chooses."""
    wide = side * _SAMPLES
    seen = (mesh.corners.reshape(-1, 3) @ _VIEW.T).reshape(-1, 3, 3)
    low = seen.min((0, 1))
    high = seen.max((0, 1))
    zoom = _FILLED_SHARE * wide / max((high - low)[:2].max(), 1e-9)
    origin = wide / 2 - zoom * (low + high) / 2
    indices = mesh.triangle_materials if shown is None else np.where(shown, mesh.triangle_materials, -1)
    surfaces = ((material, np.flatnonzero(indices == index)) for index, material in enumerate(mesh.materials))
    owners, normals, colours = rasterise(mesh, zoom * seen + origin, wide, surfaces)
    covered = owners >= 0
    light = 0.5 + 0.8 * (normals @ _SUN).clip(0)
    texels = np.zeros((wide, wide, 4), np.float32)
    texels[covered, :3] = (colours * light[:, None]).clip(0, 1) ** (1 / GAMMA)
    texels[covered, 3] = 1
    samples = (texels[row::_SAMPLES, column::_SAMPLES] for row, column in np.ndindex(_SAMPLES, _SAMPLES))
    left, top, right, bottom = (np.array([zoom * low + origin, zoom * high + origin])[:, :2] / _SAMPLES).flat
    return MeshPicture(
        np.asarray(255 / _SAMPLES**2 * sum(samples) + 0.5).astype(np.uint8),
        owners[::_SAMPLES, ::_SAMPLES].astype(np.int32),
        (left, top, right, bottom),
        float(origin[1] / _SAMPLES),
        float(zoom * np.cos(_TILT) / _SAMPLES),
    )
