"""Decoding a raster as materials: from palette indices, codes with a legend, colours, or splat maps."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.io.raster.core.channels import ChannelValues, read_single_channel, to_rgb
from pyrelago.world.io.raster.core.raster import RGBA, Raster
from pyrelago.world.io.raster.core.voids import KEEP_EXISTING, VOIDS_KEPT_NOTE, declared_voids, find_voids, report_voids
from pyrelago.world.io.raster.layers import colour_maps, splat_maps
from pyrelago.world.io.raster.layers.splat_maps import REMAINDER_KEY
from pyrelago.world.terrain.palette import Palette, material_index

MaterialLegend = Mapping[str, str] | Mapping[int, str] | Mapping[str | int, str]
"""Material names by channel, by `#rrggbb`, or by code or range of codes. An empty name leaves the ground as it is."""
_CODE_RANGE = re.compile(r"(-?\d{1,15}(?:\.\d+)?)(?:\s*(?:-|\.\.)\s*(-?\d{1,15}))?")
_CHANNEL_NAMES = "materials?|fuel(model)?s?|class|codes?"
_MAX_LISTED_CODES = 40


def decode_materials(
    rasters: Sequence[Raster],
    palette: Palette,
    legend: MaterialLegend | None,
    materials: Sequence[str] | None,
    channel: str | int | None,
    warn: Warn,
) -> Array:
    """Return each pixel's index into the palette, or `KEEP_EXISTING`.

    The options and the picture together decide which kind of map it is. `materials` names the channels of splat maps in
    turn, and only then may there be several rasters.
    """
    if materials:
        if legend or channel is not None:
            raise InputError("--materials names every channel in turn. Leave --legend and --channel out.")
        return splat_maps.decode_splats_in_order(rasters, [_material_index(palette, name) for name in materials], warn)
    if len(rasters) > 1:
        raise InputError("Several pictures need a material for each channel in turn: give --materials a,b,c.")
    raster = rasters[0]
    indices = {str(key).strip().lower(): _material_index(palette, name) for key, name in (legend or {}).items()}
    if indices and all(map(_CODE_RANGE.fullmatch, indices)):
        return _decode_codes(raster, read_codes(raster, channel), indices, warn)
    if channel is not None and indices:
        raise InputError("--channel goes with palette indices or a legend of codes. Leave it out.")
    if not indices and (channel is not None or _is_grey(raster, palette)):
        return _decode_indices(raster, _read_numbers(raster, channel), len(palette), warn)
    if indices and indices.keys() <= {*RGBA, REMAINDER_KEY}:
        return splat_maps.decode_splat_by_legend(raster, indices)
    if bad_keys := [key for key in indices if not re.fullmatch("#[0-9a-f]{6}", key)]:
        raise InputError(
            f"{bad_keys[0]!r} cannot be given a material here. "
            f"Name either colours, as #ff0000, or codes, as 102, or {', '.join(RGBA)} and {REMAINDER_KEY}."
        )
    if indices:
        return colour_maps.match_legend_colours(raster, indices)
    return colour_maps.match_palette_colours(raster, palette, warn)


def _is_grey(raster: Raster, palette: Palette) -> bool:
    """Return whether a picture is grey, and so holds numbers rather than colours.

    With a colour table, either could be meant. Such a picture is refused, unless its colours are the materials' own or
    its numbers cannot be palette indices.
    """
    if raster.colour_table is not None:
        used = np.unique(raster.read([0]))
        table = raster.colour_table.take(used, axis=0, mode="clip")[:, :3]
        if not np.ptp(table, axis=1).any():
            return True
        could_be_numbers = not raster.info.is_image or used.max() < len(palette)
        if could_be_numbers and not colour_maps.are_palette_colours(table, palette):
            raise InputError(
                f"{raster.info.path} has a colour table, and either its numbers ({_list_codes(used)}) or its colours "
                f"({', '.join(colour_maps.to_hex(colour) for colour in table[:8])}) could be meant. "
                "Give --legend, with a material for each of the one or the other."
            )
        return False
    if len(raster.channels) < 3:
        return True
    values = to_rgb(raster).read(range(3))
    return bool(((values == values[..., :1]) | (values != values)).all())


def read_codes(raster: Raster, channel: str | int | None) -> ChannelValues:
    """Read the numbers that a legend of codes refers to.

    For a picture whose colour table is not all grey, they are the indices into that table.
    """
    if raster.colour_table is not None:
        band = ChannelValues(raster.channels[0], raster.read([0])[..., 0], raster.read_mask())
        used = raster.colour_table.take(np.unique(band.values), axis=0, mode="clip")
        if np.ptp(used[:, :3], axis=1).any():
            return band
    return _read_numbers(raster, channel)


def _read_numbers(raster: Raster, channel: str | int | None) -> ChannelValues:
    return read_single_channel(raster, channel, _CHANNEL_NAMES, exact=True)


def _material_index(palette: Palette, name: str) -> int:
    return material_index(palette, name.strip()) if name.strip() else KEEP_EXISTING


def _decode_codes(raster: Raster, band: ChannelValues, indices: dict[str, int], warn: Warn) -> Array:
    """Return the materials that a legend of codes and ranges gives.

    A code that is listed by itself wins over a range that contains it, and over being declared void.
    """
    spans = []
    for key, index in indices.items():
        match = _CODE_RANGE.fullmatch(key)
        assert match
        spans.append((float(match[1]), float(match[2] or match[1]), index))
    codes = np.unique(band.values)
    table = np.full(len(codes), KEEP_EXISTING, np.int16)
    in_legend = np.zeros(len(codes), bool)
    for low, high, index in sorted(spans, key=lambda span: span[0] - span[1]):
        in_span = (low <= codes) & (codes <= high)
        table[in_span] = index
        in_legend |= in_span
    code_indices = codes.searchsorted(band.values)
    void = find_voids(band) & ~np.isin(band.values, [low for low, high, _ in spans if low == high])
    if band.masked is not None:
        void |= band.masked
    unlisted = np.unique(band.values[~in_legend[code_indices] & ~void])
    if len(unlisted):
        raise InputError(
            f"{raster.info.path} holds {_list_codes(unlisted)}, for which the legend has no material. "
            f"Give each one with --legend {unlisted[0]:.15g}=MATERIAL, or with nothing after the = to leave its "
            "ground as it is."
        )
    report_voids(raster, void, VOIDS_KEPT_NOTE, warn)
    return np.where(void, np.int16(KEEP_EXISTING), table[code_indices])


def _decode_indices(raster: Raster, band: ChannelValues, palette_size: int, warn: Warn) -> Array:
    """Return the stored numbers as palette indices, refusing any that is neither an index nor a void."""
    valid = np.isin(band.values, np.arange(palette_size))
    void = declared_voids(band) if valid.all() else find_voids(band)
    void &= ~valid if band.masked is None else ~valid | band.masked
    invalid = np.unique(band.values[~valid & ~void])
    if len(invalid):
        raise InputError(
            f"{raster.info.path} holds {_list_codes(invalid)}, but a material is a whole number from 0 to "
            f"{palette_size - 1}: its place in the palette. For codes, give --legend {invalid[0]:.15g}=MATERIAL "
            "and so on; for a mask, --legend red=MATERIAL."
        )
    report_voids(raster, void, VOIDS_KEPT_NOTE, warn)
    return np.where(void, np.int16(KEEP_EXISTING), np.where(valid, band.values, 0).astype(np.int16))


def _list_codes(codes: Array) -> str:
    more = f" and {len(codes) - _MAX_LISTED_CODES:,} more" if len(codes) > _MAX_LISTED_CODES else ""
    return ", ".join(f"{code:.15g}" for code in codes[:_MAX_LISTED_CODES].tolist()) + more
