"""`StackResult`: the ground that an island's base and modifiers give, worked out when it is first wanted."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable
from itertools import islice
from operator import is_
from typing import NamedTuple

from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.modifiers.clearings import ClearingsOperator
from pyrelago.world.modifiers.compositing import Composite, composite, partial_ground
from pyrelago.world.modifiers.core.ground import RESULT_KINDS, Ground
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.core.operator import ModifierAssets, OperatorInputs, TerrainOperator
from pyrelago.world.modifiers.core.tiles import tiling_of
from pyrelago.world.modifiers.plan import StackPlan, plan_stack
from pyrelago.world.modifiers.stack import ModifierStack
from pyrelago.world.objects.island_objects import IslandObjects

RESULT_VERSION = 1
"""Raise this whenever the same inputs come to give other ground, so that no cached result is used."""
_CLEARINGS_ID = "/clearings"
"""No modifier can have this id."""
_WAIT_STEP_S = 0.02
_NO_OBJECTS = IslandObjects()


class StackInputs(NamedTuple):
    """All that an island's result depends on. The fields are compared by identity."""

    base: Ground
    stack: ModifierStack
    objects: IslandObjects
    assets: ModifierAssets | None
    """None until the island is put in a world."""

    @classmethod
    def of(
        cls, base: Ground, stack: ModifierStack, objects: IslandObjects, assets: ModifierAssets | None
    ) -> StackInputs:
        """Gather the inputs, leaving out objects that change no ground."""
        return cls(base, stack, objects if stack.pads or objects.clearing_indices else _NO_OBJECTS, assets)

    @property
    def is_modified(self) -> bool:
        """Whether the result may differ from the base."""
        return bool(self.stack.modifiers) or self.objects is not _NO_OBJECTS

    def operators(self) -> dict[str, TerrainOperator]:
        """Return the operator of each modifier that does anything, by its id, from the bottom up."""
        if not self.is_modified:
            return {}
        assert self.assets, "An island's modifiers are worked out only once it is in a world."
        inputs = OperatorInputs(tiling_of(self.base.grid), self.assets, self.objects, self.stack.rasters)
        found = ((modifier.id, modifier.operator(inputs)) for modifier in self.stack.modifiers if modifier.enabled)
        operators = {id: operator for id, operator in found if operator}
        if self.objects.clearing_indices:
            operators[_CLEARINGS_ID] = ClearingsOperator(self.objects, self.assets.prefabs)
        return operators


class StackResult:
    """The cached result of some inputs. It is worked out from an earlier one's, at the cost of what has changed.

    It is safe on any thread. Two compare equal unless one is provisional, since all else follows from the inputs.
    """

    def __init__(self, inputs: StackInputs, previous: StackResult | None = None) -> None:
        self.inputs = inputs
        self.defers: bool = bool(previous and previous.defers)
        """Whether this result, and those that follow from it, put slow operators off and pass over failures."""
        self.follow_s = math.inf
        """The time to spend on modifiers that only follow a change below them. The rest of those are put off."""
        self.is_deferred = False
        """Whether the ground has been worked out, and something slow was put off."""
        self.failure = ""
        """Why a modifier has been passed over, if one has."""
        self._previous = previous and previous._starting_point(inputs)
        self._restore: Callable[[], Ground | None] | None = None
        self._ground: Ground | None = None
        self._is_stand_in = False
        """Whether the ground was given, and so is not the one that the plan makes."""
        self._plan: StackPlan | None = None
        self._lock = threading.RLock()

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, StackResult) and not (self.is_provisional or other.is_provisional))

    def __hash__(self) -> int:
        return 0

    @classmethod
    def refined(cls, inputs: StackInputs, previous: StackResult, progress: Progress = no_progress) -> StackResult:
        """Work out a result with nothing put off, and with failures passed over. Those that follow it defer."""
        result = cls(inputs, previous)
        result.defers = False
        result._work_out(progress, tolerant=True)
        result.defers = True
        return result

    @property
    def is_provisional(self) -> bool:
        """Whether the ground has been worked out, and something was put off or passed over."""
        return self.is_deferred or bool(self.failure)

    @property
    def is_planned(self) -> bool:
        """Whether the modifiers' effects are known, so that an edit costs only what it changes."""
        return self._plan is not None or not self.inputs.is_modified

    @property
    def known_ground(self) -> Ground | None:
        """The ground, if it has been worked out or restored."""
        return self._ground

    def plan_bytes_beside(self, other: StackResult | None) -> int:
        """Return about how much memory this result's plan takes, beyond what it shares with another's."""
        return self._plan.bytes_beside(other._plan if other else None) if self._plan else 0

    def is_of(self, inputs: StackInputs) -> bool:
        """Return whether this is the result of these very inputs."""
        return all(map(is_, self.inputs, inputs))

    def offer(self, restore: Callable[[], Ground | None]) -> None:
        """Name a function that returns the exact ground from a cache, with all `RESULT_KINDS`, or None if it cannot."""
        self._restore = restore

    def ground(self, progress: Progress = no_progress) -> Ground:
        """Return the ground, working it out if need be. Unless it `defers`, a modifier may raise `InputError`."""
        if self._ground is None:
            while not self._lock.acquire(timeout=_WAIT_STEP_S):
                progress("Shaping the ground", 0)  # another thread is at it, and the caller may give up
            try:
                if self._restored() is None:
                    self._work_out(progress)
            finally:
                self._lock.release()
        assert self._ground
        return self._ground

    def plan(self, progress: Progress = no_progress, *, waits: bool = False) -> StackPlan:
        """Return the modifiers' effects. A restored ground has none until they are asked for, or the next edit.

        With `waits`, nothing is put off, even if the result `defers`.
        """
        self.ground(progress)
        if self._plan is None:
            plan = plan_stack(self.inputs.base, self.inputs.operators(), None, self.defers and not waits, progress)
            if plan.is_provisional:
                return plan
            self._plan = self._plan or plan
        return self._plan

    def exact(self, progress: Progress = no_progress) -> StackResult:
        """Return this result once it is worked out, or if that leaves it provisional a new one that is exact."""
        self.ground(progress)
        if not self.is_provisional:
            return self
        result = StackResult(self.inputs, self)
        result.defers = False
        result.ground(progress)
        return result

    def showing(self, ground: Ground) -> StackResult:
        """Return a provisional result that has another ground in place of this one's."""
        result = StackResult(self.inputs, self)
        result._ground = ground
        result.is_deferred = result._is_stand_in = True
        return result

    def ground_through(self, modifier: Modifier) -> Ground:
        """Return the layers as they are with one modifier applied, and none above it."""
        modifiers = self.inputs.stack.modifiers
        ids = [one.id for one in modifiers]
        steps = self.plan().steps
        return partial_ground(
            self.inputs.base, (steps[id] for id in islice(ids, ids.index(modifier.id) + 1) if id in steps)
        )

    def natural_ground(self) -> Ground:
        """Return the layers without paths, pads and water, and the base's plants. Plants are sown on this ground."""
        steps = self.plan().steps.values()
        return partial_ground(self.inputs.base, (step for step in steps if step.operator and step.operator.is_natural))

    def _starting_point(self, inputs: StackInputs) -> StackResult | None:
        """Return the nearest result, from this one back, that a later one can be worked out from."""
        if tiling_of(self.inputs.base.grid).grid != tiling_of(inputs.base.grid).grid or not self.inputs.is_modified:
            return None
        previous = self._previous  # first, since another thread drops it once the ground is there
        return self if (self._plan or self._restore) and not self._is_stand_in else previous

    def _restored(self) -> Ground | None:
        if self._ground is None and self._restore and (restored := self._restore()):
            self._ground = self._ground or restored  # another thread may have got there first
        return self._ground

    def _work_out(self, progress: Progress, *, tolerant: bool = False) -> None:
        base = self.inputs.base
        if not self.inputs.is_modified:
            self._ground = Ground(
                base.grid, {name: base.layer(kind) for name, kind in RESULT_KINDS.items()}, base.plants
            )
            self._previous = None
            return
        old_plan = old = None
        if self._previous and (old_ground := self._previous._restored()):
            old_plan = self._previous.plan(progress)
            # A restored ground is exact, so a provisional plan does not say what is on it.
            old = Composite(old_ground, old_plan) if old_plan is self._previous._plan else None
        plan = plan_stack(
            base, self.inputs.operators(), old_plan, self.defers, progress, tolerant=tolerant, follow_s=self.follow_s
        )
        ground = composite(plan, old, progress)
        self.is_deferred = plan.is_deferred
        self.failure = plan.failure
        self._plan = plan
        self._ground = ground
        self._previous = None
