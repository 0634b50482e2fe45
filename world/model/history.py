"""The undo history: a sequence of worlds, trimmed to a budget in bytes."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from pyrelago.world.core.arrays import Array
from pyrelago.world.model.world import World

DEFAULT_BUDGET_BYTES = 512 * 2**20
STEP_OVERHEAD_BYTES = 4096
"""The bytes that a step is charged on top of its regions, so that a history of tiny edits is bounded too."""


_PLACEMENT_BYTES = 200
"""About what a list of placements and its indexes take for each."""


@dataclass(frozen=True, eq=False)
class UndoStep:
    """One edit in the history: the worlds before and after it, and the memory that it is charged."""

    label: str
    before: World
    after: World
    nbytes: int
    held: tuple[Array | None, ...]
    """Keeps the changed regions' values in memory, so that undo waits for no file."""

    @classmethod
    def between(cls, label: str, before: World, after: World) -> "UndoStep":
        """Create the step from one world to another.

        Whether done or undone, the step alone keeps one side's regions alive, so it is charged for the larger side.
        """
        old = before.regions_not_in(after)
        new = after.regions_not_in(before)
        unshared = max(sum(region.nbytes for region in side) for side in (old, new))
        unshared += _PLACEMENT_BYTES * _unshared_placements(before, after)
        unshared += max(_unshared_plan_bytes(before, after), _unshared_plan_bytes(after, before))
        return cls(label, before, after, unshared + STEP_OVERHEAD_BYTES, tuple(region.peek() for region in old | new))


def _unshared_placements(before: World, after: World) -> int:
    """Return how many placements are in lists that one world has and the other does not."""
    old_lists = {island.objects.base for island in before.islands}
    new_lists = {island.objects.base for island in after.islands}
    return max(sum(objects.count for objects in side) for side in (old_lists - new_lists, new_lists - old_lists))


def _unshared_plan_bytes(world: World, other: World) -> int:
    """Return the memory of the modifiers' plans that one world has and the other does not."""
    results = {island.id: island.result for island in other.islands}
    return sum(island.result.plan_bytes_beside(results.get(island.id)) for island in world.islands)


class History:
    """The stacks of done and undone steps. Past the budget the oldest steps are dropped, but never the latest."""

    def __init__(self, budget_bytes: int = DEFAULT_BUDGET_BYTES) -> None:
        self.budget_bytes = budget_bytes
        self.done: deque[UndoStep] = deque()
        self.undone: list[UndoStep] = []
        self.nbytes = 0
        self._open_group: object = None

    def record(self, label: str, before: World, after: World, group: object = None) -> None:
        """Add a step, and drop the undone ones. It merges into the latest step if both are of the same `group`."""
        self.nbytes -= sum(step.nbytes for step in self.undone)
        self.undone.clear()
        if group is not None and group == self._open_group:
            merged = self.done.pop()
            self.nbytes -= merged.nbytes
            before = merged.before
        self._open_group = group
        self.done.append(UndoStep.between(label, before, after))
        self.nbytes += self.done[-1].nbytes
        while self.nbytes > self.budget_bytes and len(self.done) > 1:
            self.nbytes -= self.done.popleft().nbytes

    def rewrite(self, change: Callable[[World], World]) -> None:
        """Put another world in place of each of the steps' worlds."""

        def rewritten(step: UndoStep) -> UndoStep:
            return replace(step, before=change(step.before), after=change(step.after))

        self.done = deque(map(rewritten, self.done))
        self.undone = list(map(rewritten, self.undone))

    def substitute(self, old: World, new: World) -> None:
        """Put a world in place of the current one in the steps on either side of it, and charge them afresh."""
        for steps in filter(None, (self.done, self.undone)):
            step = steps[-1]
            before, after = (new if world is old else world for world in (step.before, step.after))
            steps[-1] = UndoStep.between(step.label, before, after)
            self.nbytes += steps[-1].nbytes - step.nbytes

    def close_group(self) -> None:
        """Stop the next step from merging into the latest one."""
        self._open_group = None

    def undo(self) -> World:
        """Take back the latest step, and return the world from before it."""
        self.close_group()
        self.undone.append(self.done.pop())
        return self.undone[-1].before

    def redo(self) -> World:
        """Repeat the step that was last undone, and return the world from after it."""
        self.done.append(self.undone.pop())
        return self.done[-1].after
