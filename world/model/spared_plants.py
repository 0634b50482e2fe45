"""Letting plants that were put on a path on purpose stand there."""

from collections.abc import Iterable

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import TileKey
from pyrelago.world.model.island import Island
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.kinds.path import Pathway
from pyrelago.world.vegetation.plants import unpack_chunk


def with_plants_shown(island: Island, chunks: Iterable[tuple[TileKey, Array]]) -> Island:
    """Return the island with its paths sparing some plants, which are given as `PACKED_PLANT` records by chunk."""
    packed = dict(chunks)

    def sparing(path: Modifier) -> Modifier:
        if not isinstance(path, Pathway):
            return path
        effects = path.hiding_effects()
        spared = list(path.spared)
        for key in sorted(effects.keys() & packed.keys()):
            plants = unpack_chunk(key, packed[key])
            spared += plants[effects[key].hides(plants["x"], plants["z"])][["x", "z"]].tolist()
        return path if len(spared) == len(path.spared) else path.replace(spared=spared)

    return island.with_stack(island.stack.with_modifiers(map(sparing, island.stack.modifiers)))
