"""A raster as materials: palette indices, codes with a legend, colours, or splat maps."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.io.raster.core.channels import ChannelValues, read_single_channel, to_rgb
from pyrelago.world.io.raster.core.raster import RGBA, Raster
from pyrelago.world.io.raster.core.voids import VOIDS_KEPT_NOTE, declared_voids, find_voids, report_voids
from pyrelago.world.io.raster.layers import colour_maps, splat_maps
from pyrelago.world.io.raster.layers.splat_maps import KEEP_EXISTING, REMAINDER_KEY
from pyrelago.world.terrain.palette import Palette, material_index

MaterialLegend = Mapping[str, str] | Mapping[int, str] | Mapping[str | int, str]
"""Materials' names: by channel, by `#rrggbb`, or by code or range of codes. An empty name keeps the ground."""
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
    """Indices into the palette, or `KEEP_EXISTING`."""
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
    if not indices and (channel is not None or holds_numbers(raster, palette)):
        return _decode_indices(raster, _read_numbers(raster, channel), len(palette), warn)
    if indices and indices.keys() <= {*RGBA, REMAINDER_KEY}:
        return splat_maps.decode_splat_by_legend(raster, indices)
    if strays := [key for key in indices if not re.fullmatch("#[0-9a-f]{6}", key)]:
        raise InputError(
            f"{strays[0]!r} cannot be given a material here. "
            f"Name either colours, as #ff0000, or codes, as 102, or {', '.join(RGBA)} and {REMAINDER_KEY}."
        )
    return (
        colour_maps.match_legend_colours(raster, indices)
        if indices
        else colour_maps.match_palette_colours(raster, palette, warn)
    )


def holds_numbers(raster: Raster, palette: Palette) -> bool:
    """Whether a picture is grey. With a colour table, only colours that are the materials' own are sure to be meant."""
    if raster.colour_table is not None:
        used = np.unique(raster.read([0]))
        table = raster.colour_table.take(used, axis=0, mode="clip")[:, :3]
        if not np.ptp(table, axis=1).any():
            return True
        could_be_numbers = not raster.info.is_image or used.max() < len(palette)
        if could_be_numbers and not colour_maps.are_palette_colours(table, palette):
            raise InputError(
                f"{raster.info.path} has a colour table, and either its numbers ({_list_codes(used)}) or its colours "
                f"({', '.join(colour_maps.to_hex(one) for one in table[:8])}) could be meant. "
                "Give --legend, with a material for each of the one or the other."
            )
        return False
    if len(raster.channels) < 3:
        return True
    values = to_rgb(raster).read(range(3))
    return bool(((values == values[..., :1]) | (values != values)).all())


def read_codes(raster: Raster, channel: str | int | None) -> ChannelValues:
    """The stored numbers. Those of a picture with a table of colours, and not of greys, are places in the table."""
    if raster.colour_table is not None:
        plane = ChannelValues(raster.channels[0], raster.read([0])[..., 0], raster.read_mask())
        used = raster.colour_table.take(np.unique(plane.values), axis=0, mode="clip")
        if np.ptp(used[:, :3], axis=1).any():
            return plane
    return _read_numbers(raster, channel)


def _read_numbers(raster: Raster, channel: str | int | None) -> ChannelValues:
    return read_single_channel(raster, channel, _CHANNEL_NAMES, exact=True)


def _material_index(palette: Palette, name: str) -> int:
    return material_index(palette, name.strip()) if name.strip() else KEEP_EXISTING


def _decode_codes(raster: Raster, plane: ChannelValues, indices: dict[str, int], warn: Warn) -> Array:
    """A code that is named by itself wins over a range that holds it, and over being declared void."""
    spans = []
    for key, index in indices.items():
        match = _CODE_RANGE.fullmatch(key)
        assert match
        spans.append((float(match[1]), float(match[2] or match[1]), index))
    codes = np.unique(plane.values)
    table = np.full(len(codes), KEEP_EXISTING, np.int16)
    named = np.zeros(len(codes), bool)
    for low, high, index in sorted(spans, key=lambda span: span[0] - span[1]):
        table[(low <= codes) & (codes <= high)] = index
        named |= (low <= codes) & (codes <= high)
    places = codes.searchsorted(plane.values)
    void = find_voids(plane) & ~np.isin(plane.values, [low for low, high, _ in spans if low == high])
    if plane.masked is not None:
        void |= plane.masked
    if len(lacking := np.unique(plane.values[~named[places] & ~void])):
        raise InputError(
            f"{raster.info.path} holds {_list_codes(lacking)}, for which the legend has no material. "
            "Give each one with "
            f"--legend {lacking[0]:.15g}=MATERIAL, or with nothing after the = to leave its ground as it is."
        )
    report_voids(raster, void, VOIDS_KEPT_NOTE, warn)
    return np.where(void, np.int16(KEEP_EXISTING), table[places])


def _decode_indices(raster: Raster, plane: ChannelValues, count: int, warn: Warn) -> Array:
    fitting = np.isin(plane.values, np.arange(count))
    void = declared_voids(plane) if fitting.all() else find_voids(plane)
    void &= ~fitting if plane.masked is None else ~fitting | plane.masked
    if len(wrong := np.unique(plane.values[~fitting & ~void])):
        raise InputError(
            f"{raster.info.path} holds {_list_codes(wrong)}, but a material is a whole number from 0 to {count - 1}: "
            "its "
            f"place in the palette. For codes, give --legend {wrong[0]:.15g}=MATERIAL and so on; for a mask, "
            "--legend red=MATERIAL."
        )
    report_voids(raster, void, VOIDS_KEPT_NOTE, warn)
    return np.where(void, np.int16(KEEP_EXISTING), np.where(fitting, plane.values, 0).astype(np.int16))


def _list_codes(codes: Array) -> str:
    more = f" and {len(codes) - _MAX_LISTED_CODES:,} more" if len(codes) > _MAX_LISTED_CODES else ""
    return ", ".join(f"{code:.15g}" for code in codes[:_MAX_LISTED_CODES].tolist()) + more
