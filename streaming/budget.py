"""Memory in use, by island and kind, and how it stands against a budget."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

GB = 2**30
MB = 2**20


class MemoryType(StrEnum):
    GPU = "GPU"
    RAM = "RAM"


class MemoryUse(NamedTuple):
    """Whatever holds memory lists its uses when asked, so no count can drift from what is really held."""

    memory: MemoryType
    island: str | None
    """Its id; None for what all islands share."""
    kind: str
    nbytes: int


class BudgetStatus(StrEnum):
    FINE = "fine"
    OVER_HALF = "over half"
    WARNING = "warning"
    OVER_BUDGET = "over budget"


def total_bytes(uses: Iterable[MemoryUse], memory: MemoryType) -> int:
    return sum(use.nbytes for use in uses if use.memory is memory)


def budget_status(nbytes: int, budget_gb: float) -> BudgetStatus:
    """Fine under half of the budget, and a warning from three quarters: the game needs the rest."""
    share = nbytes / GB / budget_gb
    if share < 0.75:
        return BudgetStatus.FINE if share < 0.5 else BudgetStatus.OVER_HALF
    return BudgetStatus.WARNING if share <= 1 else BudgetStatus.OVER_BUDGET
