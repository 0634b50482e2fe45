"""Padding an island's maps to the size that an engine wants, and writing them as images."""

import io
import re
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from pyrelago.editor.export.staging import StagingFolder
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.io.raster.formats.exr import write_exr

UNBURNT_S = 1e30
"""The arrival time that stands for "never": engines' image importers and shaders do not all keep an infinity."""
HALF_FLOAT_UNBURNT_S = 65504.0
"""The largest half float: "never" for engines whose importers choose that format unless they are told not to."""

MapJson = dict[str, Any]
"""A map's entry in `level.json`."""


class MapLayout(NamedTuple):
    """How an engine wants an island's maps."""

    rect: Rect
    """The island's samples, and the padding to their south and east."""
    green_is_north: bool = False
    """Whether a flow map's green channel points north, and not south."""
    unburnt_s: float = UNBURNT_S

    def pad(self, values: Array, fill: float | None = None) -> Array:
        """Pad a map to the layout's size, with a value or else by repeating its edge."""
        widths = [(0, wanted - present) for wanted, present in zip(self.rect.shape, values.shape, strict=False)]
        widths += [(0, 0)] * (values.ndim - 2)
        return np.pad(values, widths, mode="edge") if fill is None else np.pad(values, widths, constant_values=fill)


def write_png(staging: StagingFolder, name: str, values: Array) -> str:
    """Write a map as a PNG file, and return its name."""
    encoded = io.BytesIO()  # encoding in memory makes a failed write Python's own OSError
    Image.fromarray(values).save(encoded, "png", compress_level=3)
    staging.write(name, encoded.getvalue())
    return name


def write_float_map(staging: StagingFolder, stem: str, values: Array) -> MapJson:
    """Write a map as a float32 EXR file, and return its entry."""
    name = f"{stem}.exr"
    channels = np.atleast_3d(values)
    write_exr(staging.path_for(name), channels)
    return {"image": name, "type": "float32", "channels": channels.shape[2]}


def escape_tile_numbers(stem: str) -> str:
    """Put an underscore between an x, y, u or v and a number after it, even a negative one.

    Unreal would take the file for one tile of a set. Stems stay distinct, since none has an underscore of its own.
    """
    return re.sub(r"([xyuv]-?)(?=\d)", r"\1_", stem)
