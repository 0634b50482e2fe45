"""Colour maps, in which each colour stands for a material."""

from itertools import combinations

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.io.raster.core.channels import to_rgb, white_value
from pyrelago.world.io.raster.core.raster import Raster
from pyrelago.world.io.raster.layers.splat_maps import KEEP_EXISTING
from pyrelago.world.terrain.palette import Palette

_SIMILAR_DISTANCE = 40
"""A colour further than this from every one that is listed is another colour."""
_SAME_DISTANCE = 8
"""A colour within this of one that is listed is that one."""
_MAX_BLEND_SHARE = 0.05
"""One colour that covers more of a picture than this is no soft edge between two others."""
_MAX_LISTED_COLOURS = 8
_BLOCK_COLOURS = 65_536
_SOFT_EDGE_PX = 2


def match_palette_colours(raster: Raster, palette: Palette, warn: Warn) -> Array:
    """Each pixel takes the material of the nearest colour."""
    indices = {material.colour: index for index, material in reversed(list(enumerate(palette)))}
    found, strays = _match_colours(raster, indices)
    if told := [f"{colour} as {palette[nearest_material(colour, palette)].name}" for colour in strays]:
        warn(f"{raster.info.path} has colours that no material has, and took {', '.join(told)}. See --legend.")
    return found


def match_legend_colours(raster: Raster, indices: dict[str, int]) -> Array:
    found, strays = _match_colours(raster, indices)
    if strays:
        raise InputError(
            f"{raster.info.path} holds {', '.join(strays)}, for which the legend has no material. Give each one with "
            f"--legend '{strays[0]}=MATERIAL', or with nothing after the = to leave its ground as it is."
        )
    return found


def commonest_colours(raster: Raster, most: int = 24) -> list[str]:
    """A picture's colours, commonest first, without shades of a commoner one or soft edges between two."""
    codes, counts = _count_codes(_pack_rgb(read_rgb_bytes(raster)))
    return _distinct_colours(codes, counts, np.empty((0, 3)), raster, most)


def nearest_material(colour: str, palette: Palette) -> int:
    return int(_nearest(_parse_hex([colour]), _parse_hex([one.colour for one in palette]))[0][0])


def are_palette_colours(colours: Array, palette: Palette) -> bool:
    return bool((_nearest(colours, _parse_hex([one.colour for one in palette]))[1] <= _SAME_DISTANCE).all())


def to_hex(rgb: Array) -> str:
    return "#" + rgb.astype(np.uint8).tobytes().hex()


def read_rgb_bytes(raster: Raster) -> Array:
    """Red, green and blue from 0 to 255, and alpha if there is one. Alpha is never multiplied in."""
    raster = to_rgb(raster)
    count = len(raster.channels)
    values = raster.read(range(min(count, 4)))
    if values.dtype != np.uint8 or raster.white_code:
        values = (
            np.nan_to_num(values * np.float32(255 / white_value(raster, values)) + 0.5).clip(0, 255).astype(np.uint8)
        )
    return values if count >= 3 else values[..., [0, 0, 0, 1][: count + 2]]


def _match_colours(raster: Raster, indices: dict[str, int]) -> tuple[Array, list[str]]:
    """Each pixel's index, and the colours that are far from all that are listed. Each colour is matched once."""
    texels = read_rgb_bytes(raster)
    keys = _parse_hex(list(indices))
    packed = _pack_rgb(texels)
    codes, _ = _count_codes(packed)
    nearest = np.zeros(2**24, np.int16)
    gaps = np.zeros(2**24, np.uint8)
    for some in np.array_split(codes, len(codes) // _BLOCK_COLOURS + 1):
        nearest[some], gap = _nearest(_unpack_rgb(some), keys)
        gaps[some] = gap.clip(0, 255)
    found = nearest[packed]
    gap = gaps[packed]
    _mend_soft_edges(found, gap > _SAME_DISTANCE, texels[..., :3], keys)
    found = np.array(list(indices.values()), np.int16)[found]
    hidden = raster.read_mask()
    void = np.zeros(found.shape, bool) if hidden is None else hidden.copy()
    if texels.shape[2] == 4 and texels[..., 3].any():  # paint programs leave black or white where nothing is drawn
        void |= (texels[..., 3] == 0) & np.isin(packed, (0, 0xFFFFFF)) & (gap > 0)
    if raster.colour_table is not None and raster.channels[0].nodata is not None:
        void |= (raster.read([0])[..., 0] == raster.channels[0].nodata) & (gap > _SAME_DISTANCE)
    found[void] = KEEP_EXISTING
    used = keys[np.unique(nearest[codes[gaps[codes] <= _SIMILAR_DISTANCE]])]
    return found, _distinct_colours(
        *_count_codes(packed[(gap > _SIMILAR_DISTANCE) & ~void]), used, raster, _MAX_LISTED_COLOURS
    )


def _mend_soft_edges(found: Array, inexact: Array, rgb: Array, keys: Array) -> None:
    """Give a blend of the two colours beside it the nearer of those, and not a third that it happens to be like."""
    near_exact = ~inexact
    for steps in range(1, _SOFT_EDGE_PX + 1):
        near_exact[steps:] |= ~inexact[:-steps]
        near_exact[:, steps:] |= ~inexact[:, :-steps]
    for top in range(0, len(found), 256):
        rows, columns = np.nonzero(inexact[top : top + 256] & near_exact[top : top + 256])
        rows += top
        for down, across in ((0, 1), (1, 0)):
            sides = [_exact_beside(found, inexact, rows, columns, down * way, across * way) for way in (-1, 1)]
            edge = (sides[0] >= 0) & (sides[1] >= 0) & (sides[0] != sides[1])
            first = sides[0][edge]
            second = sides[1][edge]
            share, gap = _project_onto_blend(rgb[rows[edge], columns[edge]], keys[first], keys[second])
            blend = gap <= _SAME_DISTANCE * 2
            found[rows[edge][blend], columns[edge][blend]] = np.where(share < 0.5, first, second)[blend]


def _exact_beside(found: Array, inexact: Array, rows: Array, columns: Array, down: int, across: int) -> Array:
    """The key of the nearest pixel in one direction that has a listed colour, or −1."""
    beside = np.full(len(rows), -1, np.int16)
    for steps in range(_SOFT_EDGE_PX, 0, -1):
        at = (rows + down * steps).clip(0, found.shape[0] - 1), (columns + across * steps).clip(0, found.shape[1] - 1)
        beside = np.where(inexact[at], beside, found[at])
    return beside


def _project_onto_blend(colours: Array, first: Array, second: Array) -> tuple[Array, Array]:
    """How far colours lie along the way from one to another, and how far off it."""
    way = second - first
    share = (((colours - first) * way).sum(-1) / np.maximum((way * way).sum(-1), 1)).clip(0, 1)
    return share, np.linalg.norm(colours - first - share[..., None] * way, axis=-1)


def _distinct_colours(codes: Array, counts: Array, known: Array, raster: Raster, most: int) -> list[str]:
    """The commonest colours that are neither specks, nor shades of others, nor blends of two."""
    pixels = raster.info.rows * raster.info.columns
    least = min(raster.info.shape) / 4 if len(codes) > 256 else 0
    seen = list(known[:32])
    found: list[str] = []
    for at in np.argsort(-counts, kind="stable")[:200]:
        colour = _unpack_rgb(codes[at : at + 1])[0]
        if len(found) == most or (counts[at] < least and (found or len(known))):
            break
        shade = any(np.linalg.norm(colour - other) <= _SIMILAR_DISTANCE for other in seen)
        pairs = np.array(list(combinations(seen, 2))).reshape(-1, 2, 3)
        blend = (
            counts[at] < _MAX_BLEND_SHARE * pixels
            and (_project_onto_blend(colour, pairs[:, 0], pairs[:, 1])[1] <= _SAME_DISTANCE * 2).any()
        )
        if not (shade or blend):
            seen.append(colour)
            found.append(to_hex(colour))
    return found


def _nearest(colours: Array, keys: Array) -> tuple[Array, Array]:
    """For each colour, the number of the nearest key and the distance to it."""
    colours = colours.astype(np.float32)
    nearest = ((keys * keys).sum(1) - 2 * colours @ keys.T).argmin(1)
    return nearest, np.linalg.norm(colours - keys[nearest], axis=1)


def _parse_hex(colours: list[str]) -> Array:
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours], np.float32)


def _pack_rgb(texels: Array) -> Array:
    red, green, blue = (texels[..., at].astype(np.uint32) for at in range(3))
    return np.asarray(red << 16 | green << 8 | blue)


def _unpack_rgb(codes: Array) -> Array:
    return np.asarray(codes[:, None] >> (16, 8, 0) & 255, np.float32)


def _count_codes(packed: Array) -> tuple[Array, Array]:
    codes, counts = np.unique(packed, return_counts=True)
    return codes.astype(np.int64), counts
