"""The `Raster` that every format's reader returns: the header at once, and the values on request."""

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
"""An extracted TIFF's tag for the island's spacing, which is not the map's cell size if the island was resized."""
HEIGHT_SCALE_TAG = "PYRELAGO_HEIGHT_SCALE"
HEIGHT_OFFSET_TAG = "PYRELAGO_HEIGHT_OFFSET_M"
RGBA = "red", "green", "blue", "alpha"
MAX_VALUES = 4 * MAX_RASTER_SAMPLES
"""The most values that may be read at once, counting every channel."""


@dataclass(frozen=True)
class RasterInfo:
    """A raster's size and its position on the Earth, as its header states them."""

    path: Path
    rows: int
    columns: int
    is_image: bool
    """Whether integers are codes from black to white and floats may run from 0 to 1, rather than measurements."""
    cell_m: tuple[float, float] | None = None
    """The size of a cell, east and south, if the file states it."""
    georeference: Georeference | None = None
    map_unit_m: float = 1.0
    """The size in metres of the unit of the map's coordinates, if they are lengths."""
    is_extract: bool = False
    """Whether `extract` wrote it, so that its top is an island's north, however the island lies on the map."""

    def __post_init__(self) -> None:
        if self.cell_m and not all(0 < side < 1e7 for side in self.cell_m):
            raise InputError(f"{self.path} has cells of {self.cell_m[0]:g} × {self.cell_m[1]:g} m. Export it again.")
        if min(self.rows, self.columns) < 1 or self.rows * self.columns > MAX_RASTER_SAMPLES:
            raise InputError(
                f"{self.path} has {self.columns:,} × {self.rows:,} samples, and the limit is from 1 to "
                f"{MAX_RASTER_SAMPLES:,} in all. Crop or shrink it in another program first."
            )

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows and of columns."""
        return self.rows, self.columns

    @property
    def extent_m(self) -> tuple[float, float] | None:
        """The distance from the first sample to the last, east and south, or None if the cell size is unknown."""
        return self.cell_m and ((self.columns - 1) * self.cell_m[0], (self.rows - 1) * self.cell_m[1])

    def check_north_up(self) -> None:
        """Raise `InputError` if the raster is rotated, so that its columns do not run from north to south."""
        a, b, _, d, e, _ = self.georeference.transform if self.georeference else (1, 0, 0, 0, 1, 0)
        if abs(b) + abs(d) > 1e-9 * (abs(a) + abs(e)) and not self.is_extract:
            raise InputError(f"{self.path} is turned from north. Reproject it so that north is at the top.")


@dataclass(frozen=True)
class Channel:
    """The description of one band of a raster: its name, and how to interpret its stored numbers."""

    name: str
    nodata: float | None = None
    """The stored number that the file declares to mean "no value", if there is one."""
    scale: tuple[float, float] = (1.0, 0.0)
    """The factor and offset from a stored number to its value."""
    unit: str = ""
    """The unit of the values, as the file spells it."""

    @property
    def role(self) -> str:
        """The part of the name after its last dot, in lower case, with R, G, B and A spelled out as in `RGBA`."""
        last = self.name.rpartition(".")[2].casefold()
        return dict(zip("rgba", RGBA, strict=True)).get(last, last)


def default_channels(count: int) -> tuple[Channel, ...]:
    """Return the channels of a file that names none: colours if there are three or four, and numbers otherwise."""
    names = RGBA[:count] if count in (3, 4) else map(str, range(1, count + 1))
    return tuple(map(Channel, names))


@dataclass(frozen=True)
class WindowedLoad:
    """A `Raster.load` for a format that can read one rectangle without the rest."""

    read_window: Callable[[Sequence[int], Rect], Array]
    window: Rect

    def __call__(self, channels: Sequence[int]) -> Array:
        """Read the window's values in the channels with these indices."""
        return self.read_window(channels, self.window)

    @classmethod
    def of_array(cls, values: Array) -> WindowedLoad:
        """Create the function for rows × columns × channels that are in memory."""
        return cls(lambda channels, window: values[window.slices][..., list(channels)], Rect(0, 0, *values.shape[:2]))


@dataclass(frozen=True)
class Raster:
    """An open image or grid file: its header and channels, and functions that read its values."""

    info: RasterInfo
    channels: tuple[Channel, ...]
    load: Callable[[Sequence[int]], Array]
    """The format's own function that reads the channels with these indices. Call `read`, which checks the limit."""
    notes: tuple[str, ...] = ()
    """Warnings for the designer about how the file was interpreted."""
    white_code: int | None = None
    """The code for white, if that is not the highest number of the stored type."""
    colour_table: Array | None = None
    """RGBA bytes for each code, in a picture that has a colour table."""
    read_mask: Callable[[], Array | None] = lambda: None
    """Returns which samples the file's mask band hides, or None if it has no such band."""
    sample_type: str = ""
    """For a headerless file, the type that its numbers were read as, such as `u16le`."""

    def read(self, channels: Sequence[int] | None = None) -> Array:
        """Read the stored numbers of some channels, or of all, as rows × columns × channels with north at the top."""
        channels = range(len(self.channels)) if channels is None else channels
        if self.info.rows * self.info.columns * len(channels) > MAX_VALUES:
            raise InputError(
                f"{self.info.path} has {len(channels):,} channels of {self.info.columns:,} × {self.info.rows:,}, "
                f"and the limit is {MAX_VALUES:,} values. Pick one with --channel, or crop it first."
            )
        return self.load(channels)

    def cropped(self, rect: Rect) -> Raster:
        """Return the raster of one rectangle of this one's samples."""

        def read_mask() -> Array | None:
            mask = self.read_mask()
            return None if mask is None else mask[rect.slices]

        georeference = self.info.georeference and self.info.georeference.moved(rect.top, rect.left)
        info = replace(self.info, rows=rect.shape[0], columns=rect.shape[1], georeference=georeference)
        if isinstance(self.load, WindowedLoad):
            load = replace(self.load, window=rect.moved(self.load.window.top, self.load.window.left))
            return replace(self, info=info, load=load, read_mask=read_mask)
        return replace(self, info=info, load=lambda channels: self.read(channels)[rect.slices], read_mask=read_mask)

    def in_memory(self) -> Raster:
        """Return the raster with all its values read, so that it can be used after its file is closed."""
        mask = self.read_mask()
        return replace(self, load=WindowedLoad.of_array(self.read()), read_mask=lambda: mask)
