"""Building a texture's mipmap levels, and choosing how many of them fit in the budget."""

from collections.abc import Collection

import numpy as np

from pyrelago.streaming.budget import GB
from pyrelago.world.core.arrays import Array
from pyrelago.world.io.texels import resize_texels

MipChain = list[Array]
"""A texture's RGBA8 levels, finest first."""

_BUDGET_SHARE = 0.3


def texture_allowance(gpu_gb: float) -> int:
    """Return the bytes of a video-memory budget that the ground's textures may take. So may the models' textures."""
    return int(_BUDGET_SHARE * gpu_gb * GB)


def mip_chain(texels: Array, *, srgb: bool) -> MipChain:
    """Return RGBA8 texels and each halving of them, down to one texel. sRGB is averaged in linear light."""
    chain = [np.ascontiguousarray(texels)]
    while max(texels.shape[:2]) > 1:
        rows, columns = texels.shape[:2]
        texels = resize_texels(texels, (max(columns // 2, 1), max(rows // 2, 1)), srgb=srgb)
        chain.append(texels)
    return chain


def chain_bytes(rows: int, columns: int) -> int:
    """Return the memory of an RGBA8 texture with all its levels."""
    levels = range(max(rows, columns).bit_length())
    return sum(4 * max(rows >> level, 1) * max(columns >> level, 1) for level in levels)


def widest_side(shapes: Collection[tuple[int, int]], allowed_bytes: int) -> int:
    """Return the longest side, a power of two, to which textures must be halved for them all to fit.

    The largest textures lose their finest levels first. `shapes` has the rows and columns of each.
    """
    side = 1 << (max(map(max, shapes), default=1) - 1).bit_length()
    while side > 1 and sum(chain_bytes(*halved_to(shape, side)) for shape in shapes) > allowed_bytes:
        side //= 2
    return side


def halved_to(shape: tuple[int, int], side: int) -> tuple[int, int]:
    """Return the rows and columns of a texture's finest level that is no longer than `side`."""
    rows, columns = shape
    while max(rows, columns) > side:
        rows, columns = max(rows // 2, 1), max(columns // 2, 1)
    return rows, columns
