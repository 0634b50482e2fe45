"""A picture as materials: palette indices, a splat map whose channels are weights, or a map of colours."""

import re
from collections.abc import Mapping

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError, Warn
from pyrelago.world.palette import Palette, material_index
from pyrelago.world.rasters.raster import Raster

CHANNELS = "red", "green", "blue", "alpha"
REST = "black"
"""In a splat map, the weight that the channels leave over."""
KEPT = -1
"""In place of an index: the ground keeps its material."""
Legend = Mapping[str, str]
"""Materials' names, by channel or else by `#rrggbb`."""
_NEAR = 40
"""A colour further than this from a material's own is taken for it only with a warning."""
_ROWS_AT_ONCE = 256


def to_materials(raster: Raster, palette: Palette, legend: Legend | None, warn: Warn) -> Array:
    """Indices into the palette, or `KEPT`."""
    for note in raster.notes:
        warn(note)
    values = raster.read()
    legend = {key.strip().lower(): name for key, name in (legend or {}).items()}
    if not legend and is_indices(raster, values, len(palette)):
        if raster.colours is not None and np.ptp(raster.colours[: values.max() + 1, :3], axis=1).any():
            warn(f"{raster.info.path} has a colour table, whose indices were read. To go by its colours, see --legend.")
        return _indices(raster, values[..., 0], len(palette))
    indices = {key: material_index(palette, name) for key, name in legend.items()}
    codes = as_bytes(raster, values)
    if legend and legend.keys() <= {*CHANNELS, REST}:
        return _heaviest(raster, codes, indices)
    if strays := [key for key in legend if not re.fullmatch("#[0-9a-f]{6}", key)]:
        raise InputError(
            f"{strays[0]!r} cannot be given a material here. "
            f"Name either colours, as #ff0000, or {', '.join(CHANNELS)} and {REST}."
        )
    if not legend:
        far = [(colour, nearest_material(colour, palette)) for colour in commonest_colours(codes)]
        if told := [
            f"{colour} as {palette[index].name}" for colour, index in far if _gap(colour, palette[index].colour) > _NEAR
        ]:
            warn(f"{raster.info.path} has colours that no material has, and took {', '.join(told)}. See --legend.")
    indices = indices or {material.colour: index for index, material in reversed(list(enumerate(palette)))}
    return _nearest(codes[..., :3] if codes.shape[2] >= 3 else codes[..., [0, 0, 0]], indices)


def is_indices(raster: Raster, values: Array, count: int) -> bool:
    """A grey picture is, and so is one with a colour table whose indices all fit the palette."""
    if raster.colours is not None:
        return bool(values.max() < count)
    return values.shape[2] < 3 or bool((values[..., :3] == values[..., :1]).all())


def as_bytes(raster: Raster, values: Array) -> Array:
    """Each channel from 0 to 255. Alpha is never multiplied in."""
    if raster.colours is not None:
        return raster.colours.take(values[..., 0], axis=0, mode="clip")
    if values.dtype == np.uint8 and not raster.white:
        return values
    white = raster.white or (np.iinfo(values.dtype).max if values.dtype.kind == "u" else 1)
    return np.asarray(np.nan_to_num(values * np.float32(255 / white) + 0.5).clip(0, 255), np.uint8)


def commonest_colours(codes: Array, most: int = 8) -> list[str]:
    """Those that cover much of a picture, leaving out any that is only a shade of a commoner one."""
    step = max(max(codes.shape[:2]) // 256, 1)
    rgb = codes[::step, ::step, :3] if codes.shape[2] >= 3 else codes[::step, ::step, [0, 0, 0]]
    colours, counts = np.unique(rgb.astype(np.int64) @ (1 << 16, 1 << 8, 1), return_counts=True)
    found: list[str] = []
    for colour in (f"#{code:06x}" for code in colours[np.argsort(-counts, kind="stable")][:200].tolist()):
        if len(found) < most and all(_gap(colour, other) > _NEAR for other in found):
            found.append(colour)
    return found


def nearest_material(colour: str, palette: Palette) -> int:
    return min(range(len(palette)), key=lambda index: _gap(colour, palette[index].colour))


def _gap(first: str, second: str) -> float:
    return float(np.linalg.norm(np.subtract(list(bytes.fromhex(first[1:])), list(bytes.fromhex(second[1:])))))


def _indices(raster: Raster, values: Array, count: int) -> Array:
    wrong = ~np.isin(values, np.arange(count))
    if wrong.any():
        raise InputError(
            f"{raster.info.path} holds {values[wrong][0]:g}, "
            f"but a material is a whole number from 0 to {count - 1}: "
            "its place in the palette. Correct the file, or add materials first. For a mask, see --legend."
        )
    return values.astype(np.int16)


def _heaviest(raster: Raster, codes: Array, indices: dict[str, int]) -> Array:
    if codes.shape[2] >= 3 and not indices.keys() & {"green", "blue"} and (codes[..., :3] == codes[..., :1]).all():
        codes = codes[..., [0, *range(3, codes.shape[2])]]  # a grey mask that was saved as colour
    places = {"red": 0, "alpha": 1} if codes.shape[2] < 3 else {name: at for at, name in enumerate(CHANNELS)}
    if lacking := [key for key in indices if key != REST and places.get(key, 4) >= codes.shape[2]]:
        raise InputError(f"{raster.info.path} has no {lacking[0]} channel. Leave that out; a grey picture's is red.")
    named = {places[key]: index for key, index in indices.items() if key != REST}
    counted = sorted({*named, *range(min(codes.shape[2], 3) if codes.shape[2] != 2 else 1)})
    table = np.array([*(named.get(at, KEPT) for at in counted), indices.get(REST, KEPT)], np.int16)
    blocks = (block[..., counted].astype(np.int16) for block in np.array_split(codes, len(codes) // _ROWS_AT_ONCE + 1))
    return np.concatenate([table[np.dstack([block, 255 - block.sum(2, np.int16)]).argmax(2)] for block in blocks])


def _nearest(rgb: Array, indices: dict[str, int]) -> Array:
    """Each distinct colour is matched once."""
    keys = np.array([list(bytes.fromhex(colour[1:])) for colour in indices], np.float32)
    codes = rgb[..., 0].astype(np.uint32) << 16 | rgb[..., 1].astype(np.uint32) << 8 | rgb[..., 2]
    table = np.zeros(2**24, np.int16)
    table[codes] = 1
    for used in np.array_split(present := np.flatnonzero(table), len(present) // 65_536 + 1):
        colours = (used[:, None] >> (16, 8, 0) & 255).astype(np.float32)
        table[used] = np.array(list(indices.values()))[((keys * keys).sum(1) - 2 * colours @ keys.T).argmin(1)]
    return np.asarray(table[codes])
