"""Memory in use, by island and kind, and how it stands against a budget."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

GB = 2**30
MB = 2**20


class Memory(StrEnum):
    GPU = "GPU"
    RAM = "RAM"


class Use(NamedTuple):
    """Whatever holds memory lists its uses when asked, so no count can drift from what is really held."""

    memory: Memory
    island: str | None
    """Its id; None for what all islands share."""
    kind: str
    nbytes: int


class Standing(StrEnum):
    FINE = "fine"
    WATCH = "over half"
    WARNING = "warning"
    OVER = "over budget"


def total(uses: Iterable[Use], memory: Memory) -> int:
    return sum(use.nbytes for use in uses if use.memory is memory)


def standing_of(nbytes: int, budget_gb: float) -> Standing:
    """Fine under half of the budget, and a warning from three quarters: the game needs the rest."""
    share = nbytes / GB / budget_gb
    if share < 0.75:
        return Standing.FINE if share < 0.5 else Standing.WATCH
    return Standing.WARNING if share <= 1 else Standing.OVER
