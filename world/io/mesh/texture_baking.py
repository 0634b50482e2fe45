"""Turning a texture into the colours of triangles, which are cut up where it has detail, and cut out at its holes."""

import re

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.primitive import GAMMA, MeshPrimitive

_SUBDIVISIONS = 4
_SAMPLE_POINTS = (
    np.array([(a, b, _SUBDIVISIONS - a - b) for a in range(_SUBDIVISIONS + 1) for b in range(_SUBDIVISIONS + 1 - a)])
    + 0.4
) / (_SUBDIVISIONS + 1.2)
"""Where a triangle is sampled, as weights of its corners. They keep off its edges, where an atlas has other colours."""
_GRADIENT_TOLERANCE = 0.06
"""A triangle that strays less than this from a plain gradient is left whole."""
_REMOVE_GRADIENT = np.eye(len(_SAMPLE_POINTS)) - _SAMPLE_POINTS @ np.linalg.pinv(_SAMPLE_POINTS)
_FOLIAGE_NAME = re.compile("leaf|leaves|foliage|needle|grass|canopy|crown|frond", re.IGNORECASE)
_BLOCK_TRIANGLES = 50_000
_FULL_SIZE_COVER = 0.75


def bake_texture(sheet: MeshPrimitive, spare: int = 0) -> tuple[Array, Array]:
    """Corners and their colours, with up to `spare` more triangles than the sheet has."""
    if sheet.texture is None or sheet.uv is None:
        return sheet.corners, np.nan_to_num(sheet.colours).clip(0, 1)
    rows = np.nan_to_num(np.concatenate([sheet.corners, sheet.colours, sheet.uv.clip(-1e4, 1e4)], axis=2))
    most = len(rows) + spare
    while len(rows) < most:
        texels = _sample_texels(sheet, rows)
        faults = abs(_REMOVE_GRADIENT @ texels).max((1, 2))
        rows = rows[texels[..., 3].any(1) | (faults > _GRADIENT_TOLERANCE)]
        faults = faults[texels[..., 3].any(1) | (faults > _GRADIENT_TOLERANCE)]
        worst = np.argsort(-faults * triangle_areas(rows[..., :3]), kind="stable")[
            : min(most - len(rows), len(rows) // 3 + 1)
        ]
        worst = worst[
            (faults[worst] > _GRADIENT_TOLERANCE) & (np.ptp(rows[worst, :, 6:], axis=1).max(1) * len(sheet.texture) > 1)
        ]
        if not len(worst):
            break
        rows = np.concatenate([np.delete(rows, worst, 0), _bisect(rows[worst])])
    blocks = [_bake_block(sheet, block) for block in np.array_split(rows, len(rows) // _BLOCK_TRIANGLES + 1)]
    return np.concatenate([block[0] for block in blocks]), np.concatenate([block[1] for block in blocks])


def triangle_areas(corners: Array) -> Array:
    return np.asarray(
        np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) / 2
    )


def find_foliage(sheet: MeshPrimitive, colours: Array) -> Array:
    """Which triangles are leaves: those that are named so, or are green."""
    red, green, blue = colours.mean(1).T
    return np.asarray(
        (green > 1.1 * red) & (green > 1.05 * blue) | bool(_FOLIAGE_NAME.search(f"{sheet.node} {sheet.material}"))
    )


def has_open_edges(corners: Array) -> bool:
    """Whether it has an edge that no other triangle shares, so that its back can be seen."""
    _, places = np.unique(np.ascontiguousarray(corners + np.float32(0), np.float32).view("V12"), return_inverse=True)
    starts = places.reshape(-1, 3).astype(np.int64)
    ends = np.roll(starts, 1, axis=1)
    return not np.array_equal(np.sort(starts << 32 | ends, None), np.sort(ends << 32 | starts, None))


def _sample_texels(sheet: MeshPrimitive, rows: Array) -> Array:
    """Triangles × spots × (sRGB, and 1 where it is solid). A hole has no colour."""
    assert sheet.texture is not None
    size = np.array(sheet.texture.shape[1::-1])
    across, down = np.moveaxis(np.floor(_SAMPLE_POINTS @ rows[..., 6:] * size).astype(np.int64) % size, -1, 0)
    texels = sheet.texture[down, across] / np.float32(255)
    texels[..., 3] = texels[..., 3] >= sheet.alpha_cutoff
    return np.asarray(texels * texels[..., 3:])


def _bake_block(sheet: MeshPrimitive, rows: Array) -> tuple[Array, Array]:
    """A triangle that is mostly hole shrinks to the size and the place of what is solid, so a thin crown stays one."""
    texels = _sample_texels(sheet, rows)
    rows = rows[kept := texels[..., 3].any(1)]
    texels = texels[kept]
    cover = texels[..., 3].mean(1)[:, None, None]
    solid = (texels[:, None, :, 3] @ _SAMPLE_POINTS / (len(_SAMPLE_POINTS) * cover)) @ rows[..., :3]
    scale = np.sqrt(np.minimum(cover / _FULL_SIZE_COVER, 1))
    rows[..., :3] = np.where(
        scale < 1, solid + scale * (rows[..., :3] - rows[..., :3].mean(1, keepdims=True)), rows[..., :3]
    )
    texels[..., :3] **= GAMMA
    near = (_SAMPLE_POINTS**4).T @ texels
    return rows[..., :3], (near[..., :3] / near[..., 3:] * rows[..., 3:6]).clip(0, 1).astype(np.float32)


def _bisect(rows: Array) -> Array:
    """Each through the middle of its longest side."""
    longest = np.linalg.norm(rows[..., :3] - np.roll(rows[..., :3], -1, axis=1), axis=2).argmax(1)
    first, second, third = (rows[np.arange(len(rows)), (longest + step) % 3] for step in range(3))
    middle = (first + second) / 2
    return np.concatenate([np.stack([first, middle, third], 1), np.stack([middle, second, third], 1)])
