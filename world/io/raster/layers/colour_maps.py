"""Decoding colour maps, in which each colour stands for a material."""

from itertools import combinations

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.io.raster.core.channels import to_rgb, white_value
from pyrelago.world.io.raster.core.raster import Raster
from pyrelago.world.io.raster.core.voids import KEEP_EXISTING
from pyrelago.world.terrain.palette import Palette

_SIMILAR_DISTANCE = 40
"""A colour further than this in RGB from every listed colour is a different colour, and is reported."""
_SAME_DISTANCE = 8
"""A colour within this distance in RGB of a listed colour is that colour."""
_MAX_BLEND_SHARE = 0.05
"""A colour that covers more than this share of a picture is not a soft edge between two others."""
_MAX_LISTED_COLOURS = 8
_BLOCK_COLOURS = 65_536
_SOFT_EDGE_PX = 2


def match_palette_colours(raster: Raster, palette: Palette, warn: Warn) -> Array:
    """Return for each pixel the index of the material with the nearest colour, and warn of colours far from all."""
    indices = {material.colour: index for index, material in reversed(list(enumerate(palette)))}
    materials, unmatched = _match_colours(raster, indices)
    if unmatched:
        substitutions = [f"{colour} as {palette[nearest_material(colour, palette)].name}" for colour in unmatched]
        warn(f"{raster.info.path} has colours that no material has, and took {', '.join(substitutions)}. See --legend.")
    return materials


def match_legend_colours(raster: Raster, indices: dict[str, int]) -> Array:
    """Return each pixel's material, given the indices by `#rrggbb`. A colour that is far from all is refused."""
    materials, unmatched = _match_colours(raster, indices)
    if unmatched:
        raise InputError(
            f"{raster.info.path} holds {', '.join(unmatched)}, for which the legend has no material. "
            f"Give each one with --legend '{unmatched[0]}=MATERIAL', or with nothing after the = to leave its "
            "ground as it is."
        )
    return materials


def commonest_colours(raster: Raster, max_count: int = 24) -> list[str]:
    """Return a picture's colours as `#rrggbb`, commonest first, without shades and soft edges of commoner ones."""
    codes, counts = _count_codes(pack_rgb(read_rgb_bytes(raster)))
    return _distinct_colours(codes, counts, np.empty((0, 3)), raster, max_count)


def nearest_material(colour: str, palette: Palette) -> int:
    """Return the index of the palette's material whose colour is nearest to a `#rrggbb` colour."""
    return int(_nearest_key(_parse_hex([colour]), _parse_hex([material.colour for material in palette]))[0][0])


def are_palette_colours(colours: Array, palette: Palette) -> bool:
    """Return whether every one of these RGB colours is, or very nearly is, the colour of some material."""
    return bool(
        (_nearest_key(colours, _parse_hex([material.colour for material in palette]))[1] <= _SAME_DISTANCE).all()
    )


def to_hex(rgb: Array) -> str:
    """Format red, green and blue from 0 to 255 as `#rrggbb`."""
    return "#" + rgb.astype(np.uint8).tobytes().hex()


def read_rgb_bytes(raster: Raster) -> Array:
    """Read any picture as red, green and blue from 0 to 255, and alpha if it has one. Alpha is not premultiplied."""
    raster = to_rgb(raster)
    count = len(raster.channels)
    values = raster.read(range(min(count, 4)))
    if values.dtype != np.uint8 or raster.white_code:
        values = (
            np.nan_to_num(values * np.float32(255 / white_value(raster, values)) + 0.5).clip(0, 255).astype(np.uint8)
        )
    return values if count >= 3 else values[..., [0, 0, 0, 1][: count + 2]]


def _match_colours(raster: Raster, indices: dict[str, int]) -> tuple[Array, list[str]]:
    """Return each pixel's material index, and the picture's colours that are far from all the listed ones.

    Each distinct colour is matched only once. The listed colours are the "keys".
    """
    texels = read_rgb_bytes(raster)
    keys = _parse_hex(list(indices))
    packed = pack_rgb(texels)
    codes, _ = _count_codes(packed)
    nearest = np.zeros(2**24, np.int16)
    distances = np.zeros(2**24, np.uint8)
    for block in np.array_split(codes, len(codes) // _BLOCK_COLOURS + 1):
        nearest[block], distance = _nearest_key(_unpack_rgb(block), keys)
        distances[block] = distance.clip(0, 255)
    matches = nearest[packed]
    distance = distances[packed]
    _mend_soft_edges(matches, distance > _SAME_DISTANCE, texels[..., :3], keys)
    matches = np.array(list(indices.values()), np.int16)[matches]
    masked = raster.read_mask()
    void = np.zeros(matches.shape, bool) if masked is None else masked.copy()
    if texels.shape[2] == 4 and texels[..., 3].any():  # paint programs leave black or white where nothing is drawn
        void |= (texels[..., 3] == 0) & np.isin(packed, (0, 0xFFFFFF)) & (distance > 0)
    if raster.colour_table is not None and raster.channels[0].nodata is not None:
        void |= (raster.read([0])[..., 0] == raster.channels[0].nodata) & (distance > _SAME_DISTANCE)
    matches[void] = KEEP_EXISTING
    used = keys[np.unique(nearest[codes[distances[codes] <= _SIMILAR_DISTANCE]])]
    far_codes, far_counts = _count_codes(packed[(distance > _SIMILAR_DISTANCE) & ~void])
    return matches, _distinct_colours(far_codes, far_counts, used, raster, _MAX_LISTED_COLOURS)


def _mend_soft_edges(matches: Array, inexact: Array, rgb: Array, keys: Array) -> None:
    """Give each anti-aliased pixel the nearer of the two keys beside it, and not a third that it merely resembles."""
    near_exact = ~inexact
    for steps in range(1, _SOFT_EDGE_PX + 1):
        near_exact[steps:] |= ~inexact[:-steps]
        near_exact[:, steps:] |= ~inexact[:, :-steps]
    for top in range(0, len(matches), 256):
        rows, columns = np.nonzero(inexact[top : top + 256] & near_exact[top : top + 256])
        rows += top
        for down, across in ((0, 1), (1, 0)):
            sides = [
                _nearest_exact_key(matches, inexact, rows, columns, down * sign, across * sign) for sign in (-1, 1)
            ]
            edge = (sides[0] >= 0) & (sides[1] >= 0) & (sides[0] != sides[1])
            first = sides[0][edge]
            second = sides[1][edge]
            share, distance = _project_onto_blend(rgb[rows[edge], columns[edge]], keys[first], keys[second])
            blend = distance <= _SAME_DISTANCE * 2
            matches[rows[edge][blend], columns[edge][blend]] = np.where(share < 0.5, first, second)[blend]


def _nearest_exact_key(matches: Array, inexact: Array, rows: Array, columns: Array, down: int, across: int) -> Array:
    """Return the key of the nearest pixel in one direction that has exactly a listed colour, or −1."""
    beside = np.full(len(rows), -1, np.int16)
    for steps in range(_SOFT_EDGE_PX, 0, -1):
        pixel = (
            (rows + down * steps).clip(0, matches.shape[0] - 1),
            (columns + across * steps).clip(0, matches.shape[1] - 1),
        )
        beside = np.where(inexact[pixel], beside, matches[pixel])
    return beside


def _project_onto_blend(colours: Array, first: Array, second: Array) -> tuple[Array, Array]:
    """Return how far colours lie along the line from `first` to `second`, from 0 to 1, and their distance from it."""
    direction = second - first
    share = (((colours - first) * direction).sum(-1) / np.maximum((direction * direction).sum(-1), 1)).clip(0, 1)
    return share, np.linalg.norm(colours - first - share[..., None] * direction, axis=-1)


def _distinct_colours(codes: Array, counts: Array, known: Array, raster: Raster, max_count: int) -> list[str]:
    """Return the commonest colours that are neither specks, nor shades of others, nor blends of two."""
    pixels = raster.info.rows * raster.info.columns
    min_pixels = min(raster.info.shape) / 4 if len(codes) > 256 else 0
    seen = list(known[:32])
    found: list[str] = []
    for index in np.argsort(-counts, kind="stable")[:200]:
        colour = _unpack_rgb(codes[index : index + 1])[0]
        if len(found) == max_count or (counts[index] < min_pixels and (found or len(known))):
            break
        is_shade = any(np.linalg.norm(colour - other) <= _SIMILAR_DISTANCE for other in seen)
        pairs = np.array(list(combinations(seen, 2))).reshape(-1, 2, 3)
        is_blend = (
            counts[index] < _MAX_BLEND_SHARE * pixels
            and (_project_onto_blend(colour, pairs[:, 0], pairs[:, 1])[1] <= _SAME_DISTANCE * 2).any()
        )
        if not (is_shade or is_blend):
            seen.append(colour)
            found.append(to_hex(colour))
    return found


def _nearest_key(colours: Array, keys: Array) -> tuple[Array, Array]:
    """Return for each colour the index of the nearest key, and the distance to that key."""
    colours = colours.astype(np.float32)
    nearest = ((keys * keys).sum(1) - 2 * colours @ keys.T).argmin(1)
    return nearest, np.linalg.norm(colours - keys[nearest], axis=1)


def _parse_hex(colours: list[str]) -> Array:
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours], np.float32)


def pack_rgb(texels: Array) -> Array:
    """Pack each pixel's red, green and blue bytes into one 24-bit code."""
    red, green, blue = (texels[..., channel].astype(np.uint32) for channel in range(3))
    return np.asarray(red << 16 | green << 8 | blue)


def _unpack_rgb(codes: Array) -> Array:
    return np.asarray(codes[:, None] >> (16, 8, 0) & 255, np.float32)


def _count_codes(packed: Array) -> tuple[Array, Array]:
    codes, counts = np.unique(packed, return_counts=True)
    return codes.astype(np.int64), counts
