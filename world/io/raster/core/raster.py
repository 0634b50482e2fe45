"""What every reader returns: the header's facts at once, and the values on request."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.limits import MAX_RASTER_SAMPLES
from pyrelago.world.terrain.georeference import Georeference

SPACING_TAG = "PYRELAGO_SPACING_M"
"""In an extracted TIFF, the island's spacing, which is not the map's cell size if the island was resized."""
HEIGHT_SCALE_TAG = "PYRELAGO_HEIGHT_SCALE"
HEIGHT_OFFSET_TAG = "PYRELAGO_HEIGHT_OFFSET_M"
RGBA = "red", "green", "blue", "alpha"
MAX_VALUES = 4 * MAX_RASTER_SAMPLES
"""Of all the channels that are read at once."""


@dataclass(frozen=True)
class RasterInfo:
    path: Path
    rows: int
    columns: int
    is_image: bool
    """Integers are codes from black to white, and floats may run from 0 to 1. Otherwise values are what they say."""
    cell_m: tuple[float, float] | None = None
    """East and south, where the file states it."""
    georeference: Georeference | None = None
    map_unit_m: float = 1.0
    """The unit of the map's coordinates, if they are lengths."""

    def __post_init__(self) -> None:
        if self.cell_m and not all(0 < side < 1e7 for side in self.cell_m):
            raise InputError(f"{self.path} has cells of {self.cell_m[0]:g} × {self.cell_m[1]:g} m. Export it again.")
        if min(self.rows, self.columns) < 1 or self.rows * self.columns > MAX_RASTER_SAMPLES:
            raise InputError(
                f"{self.path} has {self.columns:,} × {self.rows:,} samples, and the limit is from 1 to "
                f"{MAX_RASTER_SAMPLES:,} in all. Crop or shrink it first."
            )

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.columns

    @property
    def extent_m(self) -> tuple[float, float] | None:
        return self.cell_m and ((self.columns - 1) * self.cell_m[0], (self.rows - 1) * self.cell_m[1])

    def check_north_up(self) -> None:
        a, b, _, d, e, _ = self.georeference.transform if self.georeference else (1, 0, 0, 0, 1, 0)
        if abs(b) + abs(d) > 1e-9 * (abs(a) + abs(e)):
            raise InputError(f"{self.path} is turned from north. Reproject it so that north is at the top.")


@dataclass(frozen=True)
class Channel:
    """One band of a raster, and how to take its numbers."""

    name: str
    nodata: float | None = None
    scale: tuple[float, float] = (1.0, 0.0)
    """The factor and offset from a stored number to its value."""
    unit: str = ""
    """As the file spells it."""

    @property
    def role(self) -> str:
        """The last part of its name in small letters, with R, G, B and A spelled out."""
        last = self.name.rpartition(".")[2].casefold()
        return dict(zip("rgba", RGBA, strict=True)).get(last, last)


def default_channels(count: int) -> tuple[Channel, ...]:
    """The channels of a file that gives them no names."""
    names = RGBA[:count] if count in (3, 4) else map(str, range(1, count + 1))
    return tuple(map(Channel, names))


@dataclass(frozen=True)
class Raster:
    info: RasterInfo
    channels: tuple[Channel, ...]
    load: Callable[[Sequence[int]], Array]
    notes: tuple[str, ...] = ()
    """What the designer should know about how the file was read."""
    white_code: int | None = None
    """The highest code, where that is not the highest of the type."""
    colour_table: Array | None = None
    """RGBA bytes for each code, in a picture that has a colour table."""
    read_mask: Callable[[], Array | None] = lambda: None
    """Reads which samples a mask band hides, if there is one."""
    sample_type: str = ""
    """How a headerless file's numbers were taken to be stored."""

    def read(self, channels: Sequence[int] | None = None) -> Array:
        """The stored numbers as rows × columns × channels, north at the top."""
        channels = range(len(self.channels)) if channels is None else channels
        if self.info.rows * self.info.columns * len(channels) > MAX_VALUES:
            raise InputError(
                f"{self.info.path} has {len(channels):,} channels of {self.info.columns:,} × {self.info.rows:,}, "
                f"and the limit is {MAX_VALUES:,} values. Pick one with --channel, or crop it first."
            )
        return self.load(channels)

    def cropped(self, rect: Rect) -> Raster:
        def hidden() -> Array | None:
            mask = self.read_mask()
            return None if mask is None else mask[rect.slices]

        place = self.info.georeference and self.info.georeference.moved(rect.top, rect.left)
        info = replace(self.info, rows=rect.shape[0], columns=rect.shape[1], georeference=place)
        return replace(self, info=info, load=lambda channels: self.read(channels)[rect.slices], read_mask=hidden)
