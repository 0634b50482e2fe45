"""Finding what each pixel of a picture shows of a mesh, without GL, so that a worker can do it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import kernel
from pyrelago.world.io.mesh.materials import GAMMA, AlphaMode, SurfaceMaterial, Wrap
from pyrelago.world.io.mesh.triangles import Mesh

_BLEND_CUTOFF = 0.1
"""A blended surface is drawn as solid wherever its alpha is at least this."""


class SeenPoints(NamedTuple):
    """The point of a mesh that each pixel of a square picture shows."""

    triangles: Array
    """For each pixel, the index of its triangle, or −1."""
    normals: Array
    """For each pixel that has a triangle, its unit normal, on the side that is seen."""
    colours: Array
    """Likewise, its linear base colour."""


def rasterise(mesh: Mesh, pixels: Array, side: int, surfaces: Iterable[tuple[SurfaceMaterial, Array]]) -> SeenPoints:
    """Return what a picture shows of some surfaces, each a material and the indices of its triangles.

    `pixels` has each corner's column, its row from the top, and how near to the eye it is.
    """
    pixels = np.ascontiguousarray(pixels, np.float32)
    owners = np.full((side, side), -1)
    depths = np.full((side, side), -np.inf)
    weights = np.zeros((side, side, 3), np.float32)
    uv = np.array(mesh.corner_uv, np.float32, order="C")
    for material, own in surfaces:
        _rasterise(pixels, own, material.double_sided, uv, *_cut_out(material), owners, depths, weights)
    covered = owners >= 0
    seen = mesh.select(owners[covered])
    normals = _blend(weights[covered], seen.corner_normals)
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-9)
    first, second, third = pixels[owners[covered]].transpose(1, 0, 2)
    normals[np.cross(second - first, third - first)[:, 2] > 0] *= -1
    return SeenPoints(owners, normals, _base_colours(seen, weights[covered]))


def _blend(weights: Array, values: Array) -> Array:
    return np.asarray(np.einsum("tc,tcv->tv", weights, values))


def _base_colours(seen: Mesh, weights: Array) -> Array:
    """Return the linear colour of one point on each of some triangles, from its corners' weights."""
    colours = _blend(weights, seen.colours)
    uv = _blend(weights, seen.corner_uv)
    indices = seen.triangle_materials
    for index in np.unique(indices).tolist():
        material = seen.materials[index]
        own = indices == index
        colours[own] *= material.colour[:3]
        if material.colour_texture:
            # An average would take in the colour of the holes.
            texels = material.colour_texture.sample(uv[own], averaged=material.alpha_mode is AlphaMode.OPAQUE)
            colours[own] *= (texels[:, :3] / np.float32(255)) ** GAMMA
    return colours


def _cut_out(material: SurfaceMaterial) -> tuple[Array, Array, Array]:
    """Return where a material is solid, the number of those cells in a unit of u and of v, and whether each clamps."""
    texture = material.colour_texture
    if texture is None or material.alpha_mode is AlphaMode.OPAQUE:
        return np.ones((1, 1), np.bool_), np.zeros(2), np.zeros(2, np.bool_)
    cutoff = material.alpha_cutoff if material.alpha_mode is AlphaMode.MASK else _BLEND_CUTOFF
    solid = texture.image.samples[..., 3] * np.float32(material.colour[3] / 255) >= cutoff
    cells = np.array(solid.shape[::-1], float)
    for axis, wrap in zip((1, 0), texture.wrap, strict=True):
        if wrap is Wrap.MIRROR:
            solid = np.concatenate([solid, np.flip(solid, axis)], axis)
    return np.ascontiguousarray(solid), cells, np.array([wrap is Wrap.CLAMP for wrap in texture.wrap])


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
