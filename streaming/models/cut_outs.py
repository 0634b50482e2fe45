"""Mipmaps for textures with holes, which keep their cover in the distance and have no dark fringes."""

from itertools import accumulate

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.io.texels import linear_to_srgb, resize_plane, srgb_to_linear, to_bytes

MIN_CUT_OUT_SIDE = 8
"""A smaller level has too few texels to keep the cover, so the chain ends here."""
_DITHER_SHARE = 0.3
_MEASURED_SIDE = 512


def cut_out_chain(texels: Array, cutoff: float) -> list[Array]:
    """Return the mipmap levels of sRGB texels that have a hole wherever their alpha is below `cutoff`.

    In each level the holes are where alpha is below a half, and they take the same share of it (Castaño, 2010).
    """
    solid = (texels[..., 3] >= 255 * cutoff).astype(np.float32)
    sizes = level_sizes(texels.shape, MIN_CUT_OUT_SIDE)
    covers = _pyramid(solid, sizes)
    coverage = float(solid.mean())
    chain = _bled_chain(texels, covers, sizes)
    chain[0][..., 3] = to_bytes(0.5 + 0.5 * (texels[..., 3] / np.float32(255) - cutoff) + 1e-4)
    for level, cover in zip(chain[1:], covers[1:], strict=True):
        level[..., 3] = _alpha_with_coverage(cover, coverage)
    return chain


def blended_chain(texels: Array) -> list[Array]:
    """Return the mipmap levels of see-through sRGB texels, whose colours count for as much as they are opaque."""
    sizes = level_sizes(texels.shape, 1)
    alphas = _pyramid(texels[..., 3] / np.float32(255), sizes)
    chain = _bled_chain(texels, alphas, sizes)
    for level, alpha in zip(chain, alphas, strict=True):
        level[..., 3] = to_bytes(alpha)
    return chain


def level_sizes(shape: tuple[int, ...], min_side: int) -> list[tuple[int, int]]:
    """Return the width and height of each level of a texture with these rows and columns, down to `min_side`."""
    sizes = [(shape[1], shape[0])]
    while max(sizes[-1]) >= 2 * min_side:
        width, height = sizes[-1]
        sizes.append((max(width // 2, 1), max(height // 2, 1)))
    return sizes


def _pyramid(plane: Array, sizes: list[tuple[int, int]]) -> list[Array]:
    return list(accumulate(sizes[1:], resize_plane, initial=plane))


def _bled_chain(texels: Array, weights: list[Array], sizes: list[tuple[int, int]]) -> list[Array]:
    """Return levels of weighted mean colours. A texel with no weight takes the next coarser level's (pull-push)."""
    chain = [np.empty((height, width, 4), np.uint8) for width, height in sizes]
    for channel in range(3):
        sums = _pyramid(srgb_to_linear(texels[..., channel]) * weights[0], sizes)
        light = np.full((1, 1), sums[-1].sum() / max(weights[-1].sum(), 1e-9), np.float32)
        for level in reversed(range(len(sizes))):
            light = np.array(resize_plane(light, sizes[level]))
            np.divide(sums[level], weights[level], out=light, where=weights[level] > 0)
            chain[level][..., channel] = linear_to_srgb(light)
    return chain


def _alpha_with_coverage(cover: Array, coverage: float) -> Array:
    """Return alpha bytes that, filtered, pass a half over this share of a level.

    Some error diffusion is mixed in, or a fine, even pattern would be all solid or all hole.
    """
    from PIL import Image

    if coverage in (0, 1):
        return to_bytes(cover)
    dithered = np.asarray(Image.fromarray(to_bytes(cover)).convert("1"), np.float32)
    values = cover + np.float32(_DITHER_SHARE) * (dithered - cover)
    filtered = Image.fromarray(values).transform(
        (_MEASURED_SIDE - 1, _MEASURED_SIDE - 1),
        Image.Transform.EXTENT,
        (0, 0, *values.shape[::-1]),
        Image.Resampling.BILINEAR,
    )
    threshold = float(np.quantile(np.asarray(filtered), 1 - coverage).clip(0.01, 0.99))
    return to_bytes(0.5 + 0.5 * (values - threshold))
