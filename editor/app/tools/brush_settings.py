"""What all the brushes share: where they may paint."""

from dataclasses import dataclass, field

from pyrelago.world.edits.brushes.island_mask import IslandMask
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.terrain.mask import Mask


@dataclass
class BrushSettings:
    """The mask that all brushes share."""

    mask: Mask = field(default_factory=Mask)

    def mask_on(self, world: World, island: Island) -> IslandMask:
        """Return the mask as it applies to an island."""
        return IslandMask(self.mask, island, world.palette)

    @property
    def summary(self) -> str:
        """A sentence that lists the mask's limits, or "" if there are none."""
        mask = self.mask
        unlimited = Mask()
        limits = []
        if mask.material:
            limits.append(f"on {mask.material}")
        if mask.limits_slope:
            limits.append(f"on slopes of {mask.least_slope_deg:.0f}–{mask.most_slope_deg:.0f}°")
        if mask.lowest_m != unlimited.lowest_m:
            limits.append(f"above {mask.lowest_m:,.0f} m")
        if mask.highest_m != unlimited.highest_m:
            limits.append(f"below {mask.highest_m:,.0f} m")
        limits += (f"where {name} is {low:g}–{high:g}" for name, (low, high) in mask.erosion_limits.items())
        return f"Only {', '.join(limits)}." if limits else ""
