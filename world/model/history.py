"""The undo history: a line of worlds, trimmed to a budget in bytes."""

from collections import deque
from dataclasses import dataclass

from pyrelago.world.core.arrays import Array
from pyrelago.world.model.world import World

DEFAULT_BUDGET_BYTES = 512 * 2**20
STEP_OVERHEAD_BYTES = 4096
"""What a step is charged beside its regions, so that a history of tiny edits is bounded too."""


@dataclass(frozen=True, eq=False)
class UndoStep:
    label: str
    before: World
    after: World
    nbytes: int
    held: tuple[Array | None, ...]
    """Keeps in memory what was there, so that undo waits for no file."""

    @classmethod
    def between(cls, label: str, before: World, after: World) -> "UndoStep":
        """Whichever way the step stands, it alone keeps one side's regions alive: it is charged for the larger."""
        old = before.regions_not_in(after)
        new = after.regions_not_in(before)
        unshared = max(sum(region.nbytes for region in side) for side in (old, new))
        return cls(label, before, after, unshared + STEP_OVERHEAD_BYTES, tuple(region.peek() for region in old | new))


class History:
    """Past the budget the oldest steps are forgotten, but never the latest."""

    def __init__(self, budget_bytes: int = DEFAULT_BUDGET_BYTES) -> None:
        self.budget_bytes = budget_bytes
        self.done: deque[UndoStep] = deque()
        self.undone: list[UndoStep] = []
        self.nbytes = 0
        self._open_group: object = None

    def record(self, label: str, before: World, after: World, group: object = None) -> None:
        """Add a step. It merges into the latest one if both are of the same `group`."""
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

    def close_group(self) -> None:
        self._open_group = None

    def undo(self) -> World:
        self.close_group()
        self.undone.append(self.done.pop())
        return self.undone[-1].before

    def redo(self) -> World:
        self.done.append(self.undone.pop())
        return self.done[-1].after
