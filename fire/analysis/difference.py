"""How one fire differs from another on the same island."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from pyrelago.fire.solver.result import ARRIVAL, Burn
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.layer import Layer

NEWLY_BURNT = -2.0
SPARED = 2.0
_SCALES_S = (5, 10, 30, 60, 120, 300, 600, 1800, 3600)


@dataclass(frozen=True, eq=False)
class BurnDifference:
    """How much sooner or later each cell and object burns in a newer fire than in an older one.

    A value runs from −1 (sooner by `scale_s` or more) to 1 (later by as much), or is NEWLY_BURNT or SPARED. It is
    infinity where neither fire burns.
    """

    ground: Layer
    objects: Array
    """A value for each object of the newer fire."""
    scale_s: float
    burn: Burn
    """The newer fire."""

    @classmethod
    def between(cls, old: Burn, new: Burn) -> BurnDifference:
        """Compare two fires, over the time that both have been solved to."""
        whole_new = new
        old = old.until(new.solved_to_s)
        new = new.until(old.solved_to_s)
        rects = {key: new.layer.grid.region_rect(key) for key in {*old.layer.regions, *new.layer.regions}}
        pairs = {key: (old.layer.read(rect), new.layer.read(rect)) for key, rect in rects.items()}
        ids = map(new.events.parts.id, range(len(new.events.parts)))
        objects = np.array([old.objects.get(id, math.inf) for id in ids]), new.events.caught_s
        ground_shifts_s = [_typical_shift_s(before[::4, ::4], after[::4, ::4]) for before, after in pairs.values()]
        typical_s = max([_typical_shift_s(*objects), *ground_shifts_s])
        scale_s = next((scale for scale in _SCALES_S if scale >= typical_s), _SCALES_S[-1])
        regions = ((key, _encode(*pair, scale_s)) for key, pair in pairs.items())
        return cls(Layer(ARRIVAL, new.layer.grid).with_regions(regions), _encode(*objects, scale_s), scale_s, whole_new)


def _typical_shift_s(old: Array, new: Array) -> float:
    both = np.isfinite(old) & np.isfinite(new)
    return float(np.quantile(abs(new[both] - old[both]), 0.75)) if both.any() else 0.0


def _encode(old: Array, new: Array, scale_s: float) -> Array:
    with np.errstate(invalid="ignore"):
        shift = ((new - old) / scale_s).clip(-1, 1)
    burnt_before = np.isfinite(old)
    burnt_now = np.isfinite(new)
    return np.select([burnt_before & burnt_now, burnt_now, burnt_before], [shift, NEWLY_BURNT, SPARED], np.inf).astype(
        np.float32
    )
