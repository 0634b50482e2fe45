"""Keeping the ground's generated patterns, and small copies of the team's images, in the user's cache."""

from collections.abc import Callable, Sequence

from pyrelago.world.core.arrays import Array
from pyrelago.world.io.array_cache import ArrayCache

_cache = ArrayCache("ground", version=3, max_bytes=600 * 2**20)
"""Raise its version when a pattern is drawn, or an image is read, in another way."""


def cached_arrays(name: str, make: Callable[[], Sequence[Array]]) -> Sequence[Array]:
    """Return the arrays that are kept under a name, or else make and keep them."""
    if kept := _cache.load(name):
        return list(kept.values())
    arrays = make()
    _cache.store(name, {str(index): array for index, array in enumerate(arrays)})
    return arrays
