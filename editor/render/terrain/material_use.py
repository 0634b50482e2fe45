"""Which materials an island uses, as far as can be told without reading a file."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.limits import MAX_MATERIALS


class MaterialUse:
    """The materials in an island's overview, and in the regions that have been drawn. A thin path is only in those."""

    def __init__(self) -> None:
        self._overview: Array | None = None
        self._by_place: dict[TileKey | None, frozenset[int]] = {}
        self.indices = frozenset[int]()

    def see_overview(self, materials: Array) -> None:
        """Note the materials of the island's overview."""
        if materials is not self._overview:
            self._overview = materials
            self.see(None, materials)

    def see(self, key: TileKey | None, materials: Array) -> None:
        """Note the materials of a region, in place of any that it had."""
        values = materials.ravel()
        present = np.zeros(MAX_MATERIALS, np.bool_)
        present[values[0]] = True
        present[values[1:][values[1:] != values[:-1]]] = True  # runs are long, so this is far quicker than a count
        found = frozenset(np.flatnonzero(present).tolist())
        if found != self._by_place.get(key):
            self._by_place[key] = found
            self.indices = frozenset().union(*self._by_place.values())
