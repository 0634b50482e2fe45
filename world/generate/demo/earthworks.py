"""Changing a generated island round one place: levelling, paving and clearing."""

from collections.abc import Callable

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.edits.clearings import clear_plants
from pyrelago.world.model.island import Island
from pyrelago.world.vegetation.plants import chunks_near

OffsetFunction = Callable[[Array, Array], Array]
"""Given offsets east and south from the site's middle, in metres."""


class Earthworks:
    def __init__(self, island: Island, middle: tuple[float, float], reach_m: float) -> None:
        """`middle` is from the island's origin, and nothing changes further from it than `reach_m`."""
        self.island = island
        self._middle = middle
        self._reach_m = reach_m
        spacing_m = island.grid.spacing_m
        edges = (int((at + way * reach_m) / spacing_m) for way in (-1, 1) for at in middle[::-1])
        self._rect = Rect(*edges).clipped(island.grid.rect)
        rows, columns = np.mgrid[self._rect.slices]
        self._offsets = columns * spacing_m - middle[0], rows * spacing_m - middle[1]

    def blend(self, layer: str, value: float, share: OffsetFunction) -> None:
        """Move a layer toward a value by a share, which for a material is all or nothing."""
        old = self.island.layers[layer].read(self._rect)
        weight = share(*self._offsets)
        new = np.where(weight, value, old) if weight.dtype == np.bool_ else old + (value - old) * weight
        self.island = self.island.with_layer(self.island.layers[layer].write(new, self._rect.top, self._rect.left))

    def clear_plants(self, where: OffsetFunction) -> None:
        keys = chunks_near(np.array([self._middle]), self._reach_m)
        self.island, _ = clear_plants(self.island, keys, lambda x, z: where(x - self._middle[0], z - self._middle[1]))
