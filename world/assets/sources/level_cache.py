"""Keeping simplified meshes in the user's cache, under the checksum of all that they were made from."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from zipfile import BadZipFile

import numpy as np
import platformdirs

from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.triangles import Mesh

_VERSION = 1
"""Raise this when models are read or simplified in another way."""
_MAX_BYTES = 512 * 2**20


def load_levels(checksum: str, sources: Sequence[Mesh]) -> list[list[Mesh]] | None:
    """Return the coarser levels of each of an asset's meshes, or None if the cache does not have them."""
    arrays: dict[int, dict[int, dict[str, Array]]] = defaultdict(lambda: defaultdict(dict))
    try:
        with np.load(_path(checksum)) as file:
            for key, array in file.items():
                part, level, name = key.split("-")
                arrays[int(part)][int(level)][name] = array
        _path(checksum).touch()
    except (OSError, ValueError, EOFError, BadZipFile):
        return None
    return [
        [Mesh(**level, materials=source.materials) for level in arrays[part].values()]
        for part, source in enumerate(sources)
    ]


def store_levels(checksum: str, sources: Sequence[Mesh], levels: Sequence[Sequence[Mesh]]) -> None:
    """Keep the coarser levels of each of an asset's meshes, and delete the least used. A failure only costs time."""
    arrays: dict[str, Array] = {}
    for part, source in enumerate(sources):
        for level, mesh in enumerate(levels[part]):
            indices = np.array([source.materials.index(one) for one in mesh.materials], np.int32)
            own = mesh.arrays() | {"material_indices": indices[mesh.triangle_materials]}
            arrays |= {f"{part}-{level}-{name}": array for name, array in own.items()}
    path = _path(checksum)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, delete=False) as partial:
            np.savez(partial, allow_pickle=False, **arrays)
        Path(partial.name).replace(path)
        room = _MAX_BYTES
        for entry in sorted(os.scandir(path.parent), key=lambda entry: -entry.stat().st_mtime):
            room -= entry.stat().st_size
            if room < 0:
                Path(entry.path).unlink()


def _path(checksum: str) -> Path:
    return platformdirs.user_cache_path("pyrelago") / "models" / f"{checksum}.{_VERSION}.npz"
