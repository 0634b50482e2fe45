"""Named ways of burning, which set all of an asset's fire properties at once."""

from typing import NamedTuple

from pyrelago.world.assets.model_parts import fuel_for_size_s
from pyrelago.world.assets.prefab import Part


class BurnPreset(NamedTuple):
    """What a kind of material burns like. A plant takes only its flammability."""

    name: str
    flammability: float
    fuel_s: float | None = None
    """With none, each part's fuel follows from its size."""
    ember_yield: float = 0.0
    blast_m: float = 0.0

    def part_fields(self, part: Part) -> dict[str, float]:
        """Return the values that it gives a prefab's part."""
        return {
            "flammability": self.flammability,
            "fuel_s": self.fuel_s or fuel_for_size_s(part.size),
            "ember_yield": self.ember_yield,
            "blast_m": self.blast_m,
        }


STONE = BurnPreset("Stone", 0.0)
THATCH = BurnPreset("Thatch", 1.0, 40, 1.0)
BURN_PRESETS = (
    STONE,
    BurnPreset("Heavy timber", 0.15, ember_yield=0.2),
    BurnPreset("Wood", 0.45, ember_yield=0.3),
    BurnPreset("Foliage", 0.7, 25, 0.2),
    BurnPreset("Cloth", 0.9, 20, 0.6),
    THATCH,
    BurnPreset("Explosive", 0.8, 10, blast_m=7),
)
"""Their numbers are near those of the built-in kit's posts, fence, hedge, wagon cover, hay and powder keg."""
