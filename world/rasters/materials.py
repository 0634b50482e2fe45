"""A raster as materials: palette indices, codes with a legend, colours, or splat maps."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError, Warn
from pyrelago.world.palette import Palette, material_index
from pyrelago.world.rasters import colours, splats
from pyrelago.world.rasters.channels import Plane, in_colour, one_channel
from pyrelago.world.rasters.raster import RGBA, Raster
from pyrelago.world.rasters.splats import KEPT, REST
from pyrelago.world.rasters.voids import KEPT_FATE, declared_voids, tell_of_voids, voids

Legend = Mapping[str, str] | Mapping[int, str] | Mapping[str | int, str]
"""Materials' names: by channel, by `#rrggbb`, or by code or range of codes. An empty name keeps the ground."""
_CODES = re.compile(r"(-?\d{1,15}(?:\.\d+)?)(?:\s*(?:-|\.\.)\s*(-?\d{1,15}))?")
_NAMES = "materials?|fuel(model)?s?|class|codes?"
_MOST_TOLD = 40


def to_materials(
    rasters: Sequence[Raster],
    palette: Palette,
    legend: Legend | None,
    materials: Sequence[str] | None,
    channel: str | int | None,
    warn: Warn,
) -> Array:
    """Indices into the palette, or `KEPT`."""
    if materials:
        if legend or channel is not None:
            raise InputError("--materials names every channel in turn. Leave --legend and --channel out.")
        return splats.heaviest(rasters, [_index(palette, name) for name in materials], warn)
    if len(rasters) > 1:
        raise InputError("Several pictures need a material for each channel in turn: give --materials a,b,c.")
    raster = rasters[0]
    indices = {str(key).strip().lower(): _index(palette, name) for key, name in (legend or {}).items()}
    if indices and all(map(_CODES.fullmatch, indices)):
        return _by_code(raster, codes_of(raster, channel), indices, warn)
    if channel is not None and indices:
        raise InputError("--channel goes with palette indices or a legend of codes. Leave it out.")
    if not indices and (channel is not None or holds_numbers(raster, palette)):
        return _as_indices(raster, _numbers(raster, channel), len(palette), warn)
    if indices and indices.keys() <= {*RGBA, REST}:
        return splats.by_legend(raster, indices)
    if strays := [key for key in indices if not re.fullmatch("#[0-9a-f]{6}", key)]:
        raise InputError(
            f"{strays[0]!r} cannot be given a material here. "
            f"Name either colours, as #ff0000, or codes, as 102, or {', '.join(RGBA)} and {REST}."
        )
    return colours.by_legend(raster, indices) if indices else colours.by_palette(raster, palette, warn)


def holds_numbers(raster: Raster, palette: Palette) -> bool:
    """Whether a picture is grey. With a colour table, only colours that are the materials' own are sure to be meant."""
    if raster.colours is not None:
        used = np.unique(raster.read([0]))
        table = raster.colours.take(used, axis=0, mode="clip")[:, :3]
        if not np.ptp(table, axis=1).any():
            return True
        could_be_numbers = not raster.info.is_image or used.max() < len(palette)
        if could_be_numbers and not colours.are_materials(table, palette):
            raise InputError(
                f"{raster.info.path} has a colour table, and either its numbers ({_told(used)}) or its colours "
                f"({', '.join(colours.hex_of(one) for one in table[:8])}) could be meant. "
                "Give --legend, with a material for each of the one or the other."
            )
        return False
    if len(raster.channels) < 3:
        return True
    values = in_colour(raster).read(range(3))
    return bool(((values == values[..., :1]) | (values != values)).all())


def codes_of(raster: Raster, channel: str | int | None) -> Plane:
    """The stored numbers. Those of a picture with a table of colours, and not of greys, are places in the table."""
    if raster.colours is not None:
        plane = Plane(raster.channels[0], raster.read([0])[..., 0], raster.hidden())
        used = raster.colours.take(np.unique(plane.values), axis=0, mode="clip")
        if np.ptp(used[:, :3], axis=1).any():
            return plane
    return _numbers(raster, channel)


def _numbers(raster: Raster, channel: str | int | None) -> Plane:
    return one_channel(raster, channel, _NAMES, exact=True)


def _index(palette: Palette, name: str) -> int:
    return material_index(palette, name.strip()) if name.strip() else KEPT


def _by_code(raster: Raster, plane: Plane, indices: dict[str, int], warn: Warn) -> Array:
    """A code that is named by itself wins over a range that holds it, and over being declared void."""
    spans = []
    for key, index in indices.items():
        match = _CODES.fullmatch(key)
        assert match
        spans.append((float(match[1]), float(match[2] or match[1]), index))
    codes = np.unique(plane.values)
    table = np.full(len(codes), KEPT, np.int16)
    named = np.zeros(len(codes), bool)
    for low, high, index in sorted(spans, key=lambda span: span[0] - span[1]):
        table[(low <= codes) & (codes <= high)] = index
        named |= (low <= codes) & (codes <= high)
    places = codes.searchsorted(plane.values)
    void = voids(plane) & ~np.isin(plane.values, [low for low, high, _ in spans if low == high])
    if plane.hidden is not None:
        void |= plane.hidden
    if len(lacking := np.unique(plane.values[~named[places] & ~void])):
        raise InputError(
            f"{raster.info.path} holds {_told(lacking)}, for which the legend has no material. Give each one with "
            f"--legend {lacking[0]:.15g}=MATERIAL, or with nothing after the = to leave its ground as it is."
        )
    tell_of_voids(raster, void, KEPT_FATE, warn)
    return np.where(void, np.int16(KEPT), table[places])


def _as_indices(raster: Raster, plane: Plane, count: int, warn: Warn) -> Array:
    fitting = np.isin(plane.values, np.arange(count))
    void = declared_voids(plane) if fitting.all() else voids(plane)
    void &= ~fitting if plane.hidden is None else ~fitting | plane.hidden
    if len(wrong := np.unique(plane.values[~fitting & ~void])):
        raise InputError(
            f"{raster.info.path} holds {_told(wrong)}, but a material is a whole number from 0 to {count - 1}: its "
            f"place in the palette. For codes, give --legend {wrong[0]:.15g}=MATERIAL and so on; for a mask, "
            "--legend red=MATERIAL."
        )
    tell_of_voids(raster, void, KEPT_FATE, warn)
    return np.where(void, np.int16(KEPT), np.where(fitting, plane.values, 0).astype(np.int16))


def _told(codes: Array) -> str:
    more = f" and {len(codes) - _MOST_TOLD:,} more" if len(codes) > _MOST_TOLD else ""
    return ", ".join(f"{code:.15g}" for code in codes[:_MOST_TOLD].tolist()) + more
