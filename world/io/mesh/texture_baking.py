"""Baking a texture into vertex colours: triangles are split where it has detail, and dropped at its holes."""

import re

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.primitive import GAMMA, MeshPrimitive

_SUBDIVISIONS = 4
_SAMPLE_POINTS = (
    np.array([(a, b, _SUBDIVISIONS - a - b) for a in range(_SUBDIVISIONS + 1) for b in range(_SUBDIVISIONS + 1 - a)])
    + 0.4
) / (_SUBDIVISIONS + 1.2)
"""Where a triangle is sampled, in barycentric weights. They keep off its edges, where an atlas has other colours."""
_GRADIENT_TOLERANCE = 0.06
"""A triangle whose texture strays less than this from a linear gradient is not split."""
_REMOVE_GRADIENT = np.eye(len(_SAMPLE_POINTS)) - _SAMPLE_POINTS @ np.linalg.pinv(_SAMPLE_POINTS)
"""The matrix that subtracts the best-fitting linear gradient from a triangle's samples."""
_FOLIAGE_NAME = re.compile("leaf|leaves|foliage|needle|grass|canopy|crown|frond", re.IGNORECASE)
_BLOCK_TRIANGLES = 50_000
_FULL_SIZE_COVER = 0.75
"""A triangle that has less than this share of solid texture is shrunk."""


def bake_texture(primitive: MeshPrimitive, spare_triangles: int = 0) -> tuple[Array, Array]:
    """Return a primitive's corners and their baked colours, splitting to add up to `spare_triangles` triangles."""
    if primitive.texture is None or primitive.uv is None:
        return primitive.corners, np.nan_to_num(primitive.colours).clip(0, 1)
    # Triangles × 3 × (x, y, z, red, green, blue, u, v), so that one split interpolates them all.
    triangles = np.nan_to_num(
        np.concatenate([primitive.corners, primitive.colours, primitive.uv.clip(-1e4, 1e4)], axis=2)
    )
    max_triangles = len(triangles) + spare_triangles
    while len(triangles) < max_triangles:
        texels = _sample_texels(primitive, triangles)
        errors = abs(_REMOVE_GRADIENT @ texels).max((1, 2))
        kept = texels[..., 3].any(1) | (errors > _GRADIENT_TOLERANCE)
        triangles = triangles[kept]
        errors = errors[kept]
        split_count = min(max_triangles - len(triangles), len(triangles) // 3 + 1)
        worst = np.argsort(-errors * triangle_areas(triangles[..., :3]), kind="stable")[:split_count]
        spans_texels = np.ptp(triangles[worst, :, 6:], axis=1).max(1) * len(primitive.texture) > 1
        worst = worst[(errors[worst] > _GRADIENT_TOLERANCE) & spans_texels]
        if not len(worst):
            break
        triangles = np.concatenate([np.delete(triangles, worst, 0), _bisect(triangles[worst])])
    blocks = [
        _bake_block(primitive, block) for block in np.array_split(triangles, len(triangles) // _BLOCK_TRIANGLES + 1)
    ]
    return np.concatenate([block[0] for block in blocks]), np.concatenate([block[1] for block in blocks])


def triangle_areas(corners: Array) -> Array:
    """Return the area of each triangle."""
    return np.asarray(
        np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) / 2
    )


def find_foliage(primitive: MeshPrimitive, colours: Array) -> Array:
    """Return which triangles are leaves: those that are green, or all if the node or material is named like foliage."""
    red, green, blue = colours.mean(1).T
    return np.asarray(
        (green > 1.1 * red) & (green > 1.05 * blue)
        | bool(_FOLIAGE_NAME.search(f"{primitive.node} {primitive.material}"))
    )


def has_open_edges(corners: Array) -> bool:
    """Return whether a mesh has an edge that only one triangle uses, so that its back can be seen."""
    _, vertex_ids = np.unique(
        np.ascontiguousarray(corners + np.float32(0), np.float32).view("V12"), return_inverse=True
    )
    starts = vertex_ids.reshape(-1, 3).astype(np.int64)
    ends = np.roll(starts, 1, axis=1)
    return not np.array_equal(np.sort(starts << 32 | ends, None), np.sort(ends << 32 | starts, None))


def _sample_texels(primitive: MeshPrimitive, triangles: Array) -> Array:
    """Return triangles × sample points × (sRGB, and 1 where the texture is solid). A hole has no colour."""
    assert primitive.texture is not None
    size = np.array(primitive.texture.shape[1::-1])
    across, down = np.moveaxis(np.floor(_SAMPLE_POINTS @ triangles[..., 6:] * size).astype(np.int64) % size, -1, 0)
    texels = primitive.texture[down, across] / np.float32(255)
    texels[..., 3] = texels[..., 3] >= primitive.alpha_cutoff
    return np.asarray(texels * texels[..., 3:])


def _bake_block(primitive: MeshPrimitive, triangles: Array) -> tuple[Array, Array]:
    """Return the corners and colours of some triangles, without those that are all hole.

    A triangle that is mostly hole shrinks to the size and position of its solid part, so a sparse crown stays sparse.
    """
    texels = _sample_texels(primitive, triangles)
    kept = texels[..., 3].any(1)
    triangles = triangles[kept]
    texels = texels[kept]
    cover = texels[..., 3].mean(1)[:, None, None]
    solid_centre = (texels[:, None, :, 3] @ _SAMPLE_POINTS / (len(_SAMPLE_POINTS) * cover)) @ triangles[..., :3]
    scale = np.sqrt(np.minimum(cover / _FULL_SIZE_COVER, 1))
    triangles[..., :3] = np.where(
        scale < 1,
        solid_centre + scale * (triangles[..., :3] - triangles[..., :3].mean(1, keepdims=True)),
        triangles[..., :3],
    )
    texels[..., :3] **= GAMMA
    corner_sums = (_SAMPLE_POINTS**4).T @ texels
    return triangles[..., :3], (corner_sums[..., :3] / corner_sums[..., 3:] * triangles[..., 3:6]).clip(0, 1).astype(
        np.float32
    )


def _bisect(triangles: Array) -> Array:
    """Split each triangle in two, through the middle of its longest side."""
    longest = np.linalg.norm(triangles[..., :3] - np.roll(triangles[..., :3], -1, axis=1), axis=2).argmax(1)
    first, second, third = (triangles[np.arange(len(triangles)), (longest + step) % 3] for step in range(3))
    middle = (first + second) / 2
    return np.concatenate([np.stack([first, middle, third], 1), np.stack([middle, second, third], 1)])
