"""Drawing a mesh without GL, with its textures, cut-outs and smooth normals, so that a worker can do it."""

from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import kernel
from pyrelago.world.io.mesh.materials import GAMMA, AlphaMode, SurfaceMaterial, Wrap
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
_BLEND_CUTOFF = 0.1
"""A blended surface is drawn as solid wherever its alpha is at least this."""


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
    pixels = np.ascontiguousarray(zoom * seen + origin, np.float64)
    owners = np.full((wide, wide), -1)
    depths = np.full((wide, wide), -np.inf)
    weights = np.zeros((wide, wide, 3), np.float32)
    uv = np.array(mesh.corner_uv, np.float32, order="C")
    indices = mesh.triangle_materials if shown is None else np.where(shown, mesh.triangle_materials, -1)
    for index, material in enumerate(mesh.materials):
        own = np.flatnonzero(indices == index)
        _rasterise(pixels, own, material.double_sided, uv, *_cut_out(material), owners, depths, weights)
    covered = owners >= 0
    texels = np.zeros((wide, wide, 4), np.float32)
    texels[covered, :3] = _shade(mesh.select(owners[covered]), weights[covered])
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


def _cut_out(material: SurfaceMaterial) -> tuple[Array, Array, Array]:
    """Return where a material is solid, the number of those cells in a unit of u and of v, and whether each clamps."""
    texture = material.colour_texture
    if texture is None or material.alpha_mode is AlphaMode.OPAQUE:
        return np.ones((1, 1), np.bool_), np.zeros(2), np.zeros(2, np.bool_)
    cutoff = material.alpha_cutoff if material.alpha_mode is AlphaMode.MASK else _BLEND_CUTOFF
    solid = texture.image.thumbnail[..., 3] * (material.colour[3] / 255) >= cutoff
    cells = np.array(solid.shape[::-1], float)
    for axis, wrap in zip((1, 0), texture.wrap, strict=True):
        if wrap is Wrap.MIRROR:
            solid = np.concatenate([solid, np.flip(solid, axis)], axis)
    return np.ascontiguousarray(solid), cells, np.array([wrap is Wrap.CLAMP for wrap in texture.wrap])


def _shade(seen: Mesh, weights: Array) -> Array:
    """Return the sRGB colour of one point on each of some triangles, from its corners' weights."""

    def blend(values: Array) -> Array:
        return np.asarray(np.einsum("tc,tcv->tv", weights, values))

    normals = blend(seen.corner_normals)
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-9)
    normals[seen.normals @ _TOWARD < 0] *= -1
    colours = blend(seen.colours) * (0.5 + 0.8 * (normals @ _SUN).clip(0))[:, None]
    uv = blend(seen.corner_uv)
    indices = seen.triangle_materials
    for index in np.unique(indices).tolist():
        material = seen.materials[index]
        own = indices == index
        colours[own] *= material.colour[:3]
        if material.colour_texture:
            colours[own] *= (material.colour_texture.sample(uv[own])[:, :3] / np.float32(255)) ** GAMMA
    return np.asarray(colours.clip(0, 1) ** (1 / GAMMA))


@kernel
def _rasterise(
    corners: Array,
    chosen: Array,
    double_sided: bool,
    uv: Array,
    solid: Array,
    cells: Array,
    clamps: Array,
    owners: Array,
    depths: Array,
    weights: Array,
) -> None:
    """Record each chosen triangle, with its corners' weights, at the pixels where it is solid and the nearest yet."""
    side = len(owners)
    rows, columns = solid.shape
    for index in chosen:
        ax = corners[index, 0, 0] - 0.5
        ay = corners[index, 0, 1] - 0.5
        bx = corners[index, 1, 0] - corners[index, 0, 0]
        by = corners[index, 1, 1] - corners[index, 0, 1]
        cx = corners[index, 2, 0] - corners[index, 0, 0]
        cy = corners[index, 2, 1] - corners[index, 0, 1]
        area = bx * cy - by * cx
        if not (area < 0 or (double_sided and area > 0)):
            continue
        for y in range(max(int(ay + min(0.0, by, cy)), 0), min(int(ay + max(0.0, by, cy)) + 1, side)):
            for x in range(max(int(ax + min(0.0, bx, cx)), 0), min(int(ax + max(0.0, bx, cx)) + 1, side)):
                b = ((x - ax) * cy - (y - ay) * cx) / area
                c = ((y - ay) * bx - (x - ax) * by) / area
                a = 1 - b - c
                depth = a * corners[index, 0, 2] + b * corners[index, 1, 2] + c * corners[index, 2, 2]
                if min(a, b, c) < -1e-9 or depth <= depths[y, x]:
                    continue
                column = int(np.floor(cells[0] * (a * uv[index, 0, 0] + b * uv[index, 1, 0] + c * uv[index, 2, 0])))
                row = int(np.floor(cells[1] * (a * uv[index, 0, 1] + b * uv[index, 1, 1] + c * uv[index, 2, 1])))
                column = min(max(column, 0), columns - 1) if clamps[0] else column % columns
                row = min(max(row, 0), rows - 1) if clamps[1] else row % rows
                if solid[row, column]:
                    owners[y, x] = index
                    depths[y, x] = depth
                    weights[y, x, 0] = a
                    weights[y, x, 1] = b
                    weights[y, x, 2] = c
