"""Keeping the generated patterns in the user's cache."""

import io
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from zipfile import BadZipFile

import numpy as np
import platformdirs

from pyrelago.world.assets.ground.patterns import GroundPattern
from pyrelago.world.core.arrays import Array

_VERSION = 1
"""Raise this when a pattern is drawn in another way."""


def pattern_texels(pattern: GroundPattern) -> Array:
    """Return a pattern's two images, from the cache if it has them. A failure of the cache only costs time."""
    path = platformdirs.user_cache_path("pyrelago") / "ground" / f"{pattern.name}.{_VERSION}.npz"
    with suppress(OSError, ValueError, EOFError, KeyError, BadZipFile):
        return np.asarray(np.load(io.BytesIO(path.read_bytes()))["texels"])
    texels = pattern.generate()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, delete=False) as partial:
            np.savez(partial, texels=texels)
        Path(partial.name).replace(path)
    return texels
