"""`Earthworks`: levelling, painting and clearing the ground round one site of a generated island."""

from collections.abc import Callable

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.edits.clearings import clear_plants
from pyrelago.world.model.island import Island
from pyrelago.world.vegetation.plants import chunks_near

OffsetFunction = Callable[[Array, Array], Array]
"""A function of arrays of offsets east and south from the site's centre, in metres."""


class Earthworks:
    """Edits the ground and the plants round one site. `island` is the result so far."""

    def __init__(self, island: Island, centre: tuple[float, float], reach_m: float) -> None:
        """`centre` is measured from the island's origin, and nothing changes further from it than `reach_m`."""
        self.island = island
        self._centre = centre
        self._reach_m = reach_m
        spacing_m = island.grid.spacing_m
        x, z = centre
        edges_m = z - reach_m, x - reach_m, z + reach_m, x + reach_m
        self._rect = Rect(*(int(edge_m / spacing_m) for edge_m in edges_m)).clipped(island.grid.rect)
        rows, columns = np.mgrid[self._rect.slices]
        self._offsets = columns * spacing_m - x, rows * spacing_m - z

    def blend(self, layer: str, value: float, share: OffsetFunction) -> None:
        """Move a layer toward a value by a share at each sample.

        A boolean share, as for a material, is all or nothing.
        """
        old = self.island.base.layers[layer].read(self._rect)
        weight = share(*self._offsets)
        new = np.where(weight, value, old) if weight.dtype == np.bool_ else old + (value - old) * weight
        self.island = self.island.with_layer(self.island.base.layers[layer].write(new, self._rect.top, self._rect.left))

    def clear_plants(self, where: OffsetFunction) -> None:
        """Remove the plants at the offsets that `where` selects."""
        keys = chunks_near(np.array([self._centre]), self._reach_m)
        self.island = clear_plants(self.island, keys, lambda x, z: where(x - self._centre[0], z - self._centre[1]))
