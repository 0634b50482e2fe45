"""What every reader returns: the header's facts at once, and the values on request."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError
from pyrelago.world.limits import MAX_RASTER_SAMPLES

SPACING_TAG = "PYRELAGO_SPACING_M"
"""In an extracted TIFF, the island's spacing, which is not the map's cell size if the island was resized."""
HEIGHT_SCALE_TAG = "PYRELAGO_HEIGHT_SCALE"
HEIGHT_OFFSET_TAG = "PYRELAGO_HEIGHT_OFFSET_M"


@dataclass(frozen=True)
class RasterInfo:
    path: Path
    rows: int
    columns: int
    is_image: bool
    """Integers are codes from black to white, and floats may run from 0 to 1. Otherwise values are what they say."""
    cell_m: tuple[float, float] | None = None
    """East and south, where the file states it."""

    def __post_init__(self) -> None:
        if self.cell_m and not 0 < min(self.cell_m) <= max(self.cell_m) < 1e7:
            raise InputError(f"{self.path} has cells of {self.cell_m[0]:g} × {self.cell_m[1]:g} m. Export it again.")
        if min(self.rows, self.columns) < 1 or self.rows * self.columns > MAX_RASTER_SAMPLES:
            raise InputError(
                f"{self.path} has {self.columns:,} × {self.rows:,} samples, and the limit is from 1 to "
                f"{MAX_RASTER_SAMPLES:,} in all. Crop or shrink it first."
            )

    @property
    def extent_m(self) -> tuple[float, float] | None:
        return self.cell_m and ((self.columns - 1) * self.cell_m[0], (self.rows - 1) * self.cell_m[1])


@dataclass(frozen=True)
class Raster:
    info: RasterInfo
    read: Callable[[], Array]
    """Rows × columns × channels, north at the top. They are as stored: what follows says how to take them."""
    notes: tuple[str, ...] = ()
    """What the designer should know about how the file was read."""
    nodata: float | None = None
    white: int | None = None
    """The highest code, where that is not the highest of the type."""
    colours: Array | None = None
    """RGBA bytes for each code, in a picture that has a colour table."""
    scale: tuple[float, float] = (1.0, 0.0)
    """The factor and offset from a stored number to metres."""
