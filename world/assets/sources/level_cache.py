"""Keeping simplified meshes in the user's cache, under the checksum of all that they were made from."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.io.array_cache import ArrayCache
from pyrelago.world.io.mesh.triangles import Mesh

_cache = ArrayCache("models", version=1, max_bytes=512 * 2**20)
"""Raise its version when models are read or simplified in another way."""


def load_levels(checksum: str, sources: Sequence[Mesh]) -> list[list[Mesh]] | None:
    """Return the coarser levels of each of an asset's meshes, or None if the cache does not have them."""
    kept = _cache.load(checksum)
    if kept is None:
        return None
    arrays: dict[int, dict[int, dict[str, Array]]] = defaultdict(lambda: defaultdict(dict))
    for key, array in kept.items():
        part, level, name = key.split("-")
        arrays[int(part)][int(level)][name] = array
    return [
        [Mesh(**level, materials=source.materials) for level in arrays[part].values()]
        for part, source in enumerate(sources)
    ]


def store_levels(checksum: str, sources: Sequence[Mesh], levels: Sequence[Sequence[Mesh]]) -> None:
    """Keep the coarser levels of each of an asset's meshes."""
    arrays: dict[str, Array] = {}
    for part, source in enumerate(sources):
        for level, mesh in enumerate(levels[part]):
            indices = np.array([source.materials.index(one) for one in mesh.materials], np.int32)
            own = mesh.arrays() | {"material_indices": indices[mesh.triangle_materials]}
            arrays |= {f"{part}-{level}-{name}": array for name, array in own.items()}
    _cache.store(checksum, arrays)
