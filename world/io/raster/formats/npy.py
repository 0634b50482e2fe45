"""Reading NumPy arrays (.npy)."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError

import numpy as np

from pyrelago.world.core.errors import InputError
from pyrelago.world.io.raster.core.raster import Raster, RasterInfo, default_channels


@contextmanager
def open_npy(path: Path) -> Iterator[Raster]:
    """Open a NumPy array of up to four channels as a raster, whose values are measurements and not an image."""
    try:
        values = np.lib.format.open_memmap(path, "r")
    except (ValueError, TokenError) as error:
        raise InputError(
            f"{path} is cut short, or is not a NumPy array of numbers ({error}). Save it again."
        ) from error
    if values.dtype.kind not in "biuf" or values.ndim < 2 or values.shape[2:] not in ((), (1,), (2,), (3,), (4,)):
        raise InputError(
            f"{path} holds {values.dtype} in the shape {values.shape}. It must hold numbers as rows × columns, "
            "or for wind rows × columns × 2."
        )
    info = RasterInfo(path, values.shape[0], values.shape[1], is_image=False)
    stack = np.atleast_3d(values)
    yield Raster(
        info, default_channels(stack.shape[2]), lambda wanted: np.asarray(stack[..., list(wanted)], np.float32)
    )
