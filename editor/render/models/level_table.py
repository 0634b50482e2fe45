"""Some models' levels of detail as arrays, and choosing among them by size on the screen, within a triangle budget."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from pyrelago.streaming.models.images import MaterialImages
from pyrelago.streaming.models.packing import PackedModel
from pyrelago.world.core.arrays import Array

ImageFilter = Callable[[MaterialImages], MaterialImages]
"""Returns those of a material's images that one way of drawing needs."""

_PX_PER_TRIANGLE = 12
"""A level is too coarse once the square of the model's size in pixels comes to more than this for each triangle."""
_BUDGET_PASSES = 3


class LevelTable:
    """The levels and surfaces of some models, as arrays.

    A model's step is how finely it is drawn: 0 is its stand-in, 1 its coarsest level, and so on. `levels` is in that
    order, model after model.
    """

    def __init__(self, models: Sequence[PackedModel]) -> None:
        self.levels = [level for model in models for level in (model.stand_in, *reversed(model.levels))]
        counts = np.array([1 + len(model.levels) for model in models], np.intp)
        self.first_levels = np.cumsum(counts) - counts
        self.stand_ins = np.repeat(self.first_levels, counts)
        """For each level, its model's stand-in."""
        triangles = np.zeros((len(models), counts.max(initial=2)), np.int64)
        for row, model in zip(triangles, models, strict=True):
            row[1 : 1 + len(model.levels)] = [level.triangle_count for level in reversed(model.levels)]
        self._from_px = np.where(triangles[:, 1:], np.sqrt(_PX_PER_TRIANGLE * triangles[:, :-1]), np.inf).T.copy()
        """For each step after the first, the size from which each model wants it."""
        stand_in_triangles = np.array([model.stand_in.triangle_count for model in models], np.int64)
        self._costs = (triangles - stand_in_triangles[:, None]).clip(0)

        self._surfaces = [surface for level in self.levels for surface in level.surfaces]
        self.surface_counts = np.array([len(level.surfaces) for level in self.levels], np.intp)
        self.first_surfaces = np.cumsum(self.surface_counts) - self.surface_counts
        self.surface_starts = np.array([surface.first for surface in self._surfaces], np.intp)
        self.surface_triangles = np.array([surface.triangle_count for surface in self._surfaces], np.intp)
        self._batches: dict[ImageFilter, tuple[list[MaterialImages], Array]] = {}

    def batches(self, needed: ImageFilter) -> tuple[list[MaterialImages], Array]:
        """Return the different sets of images that are needed, and each surface's place among them."""
        if needed not in self._batches:
            numbers: dict[MaterialImages, int] = {}
            places = [numbers.setdefault(needed(surface.images), len(numbers)) for surface in self._surfaces]
            self._batches[needed] = list(numbers), np.array(places, np.intp)
        return self._batches[needed]

    def cost_of(self, models: Array, steps: Array) -> int:
        """Return how many more triangles some instances have at these steps than their stand-ins do."""
        return int(self._costs[models, steps].sum())

    def wanted_steps(self, models: Array, sizes_px: Array, min_px: float) -> Array:
        """Return the step that each instance's size calls for. Under `min_px` it is the stand-in."""
        return np.asarray((self._urgencies(models, sizes_px, min_px) >= 1).sum(0))

    def affordable_steps(self, models: Array, sizes_px: Array, min_px: float, max_triangles: int) -> Array:
        """Return the wanted steps, less the least urgent, so that they cost no more than `max_triangles`.

        The largest instance gets its coarsest level whatever that costs.
        """
        urgencies = self._urgencies(models, sizes_px, min_px)
        steps = np.asarray((urgencies >= 1).sum(0))
        if self.cost_of(models, steps) <= max_triangles:
            return steps
        from_steps, instances = np.nonzero(urgencies >= 1)
        order = np.argsort(-urgencies[from_steps, instances], kind="stable")
        instances, from_steps = instances[order], from_steps[order]
        steps[:] = 0
        room = max(max_triangles, self._costs[models[instances[0]], 1])
        for _ in range(_BUDGET_PASSES):  # a step that does not fit must not hold back the cheaper ones after it
            own = models[instances]
            after = self._costs[own, from_steps + 1]
            fits = after - self._costs[own, steps[instances]] <= room
            costs = np.cumsum((after - self._costs[own, from_steps])[fits])
            taken = int(costs.searchsorted(room, "right"))
            steps += np.bincount(instances[fits][:taken], minlength=len(steps))
            room -= costs[taken - 1] if taken else 0
            instances, from_steps = instances[fits][taken:], from_steps[fits][taken:]
        return steps

    def _urgencies(self, models: Array, sizes_px: Array, min_px: float) -> Array:
        """Return, for each step after the first, how many times as large each instance is as it need be for that."""
        return np.asarray(sizes_px / np.maximum(self._from_px, min_px).take(models, axis=1))
