"""Memory in use, by island and kind, and how it compares with a budget."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

GB = 2**30
MB = 2**20


class MemoryType(StrEnum):
    """Where memory lies: on the graphics card, or in RAM."""

    GPU = "GPU"
    RAM = "RAM"


class MemoryUse(NamedTuple):
    """One row of the memory table: how many bytes one kind of data takes for one island.

    Whatever holds memory lists these from a `uses` method when asked, so no count can drift from what is really held.
    """

    memory: MemoryType
    island: str | None
    """The island's id, or None for what all islands share."""
    kind: str
    """What the memory holds, such as "regions" or "meshes"."""
    nbytes: int


class BudgetStatus(StrEnum):
    """How much of a memory budget is used, in the words that the streaming panel shows."""

    FINE = "fine"
    OVER_HALF = "over half"
    WARNING = "warning"
    OVER_BUDGET = "over budget"


def total_bytes(uses: Iterable[MemoryUse], memory: MemoryType) -> int:
    """Add up the uses of one type of memory."""
    return sum(use.nbytes for use in uses if use.memory is memory)


def budget_status(nbytes: int, budget_gb: float) -> BudgetStatus:
    """Rate a number of bytes against a budget.

    Use is fine under half of the budget, and a warning from three quarters, since the game needs the rest.
    """
    share = nbytes / GB / budget_gb
    if share < 0.5:
        return BudgetStatus.FINE
    if share < 0.75:
        return BudgetStatus.OVER_HALF
    return BudgetStatus.WARNING if share <= 1 else BudgetStatus.OVER_BUDGET
