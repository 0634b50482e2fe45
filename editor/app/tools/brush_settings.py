"""What all the brushes share: where they may paint, and what a pen's pressure does."""

from dataclasses import dataclass, field

from pyrelago.world.edits.brushes.island_mask import IslandMask
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.terrain.mask import Mask

_LIGHTEST_SIZE = 0.15


@dataclass
class BrushSettings:
    mask: Mask = field(default_factory=Mask)
    pen_sizes: bool = True
    pen_strengthens: bool = True

    def mask_on(self, world: World, island: Island) -> IslandMask:
        return IslandMask(self.mask, island, world.palette)

    def pressure_factors(self, pressure: float) -> tuple[float, float]:
        """The shares of a brush's size and of its strength."""
        size = _LIGHTEST_SIZE + (1 - _LIGHTEST_SIZE) * pressure
        return size if self.pen_sizes else 1.0, pressure if self.pen_strengthens else 1.0

    @property
    def summary(self) -> str:
        """Empty where nothing is limited."""
        mask = self.mask
        usual = Mask()
        heights = [f"above {mask.lowest_m:,.0f} m"] * (mask.lowest_m != usual.lowest_m)
        heights += [f"below {mask.highest_m:,.0f} m"] * (mask.highest_m != usual.highest_m)
        slopes = [f"on slopes of {mask.least_slope_deg:.0f}–{mask.most_slope_deg:.0f}°"] * mask.limits_slope
        limits = [f"on {mask.material}"] * bool(mask.material) + slopes + heights
        return f"Only {', '.join(limits)}." if limits else ""
