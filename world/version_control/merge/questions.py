"""The questions that a merge leaves for a designer, and the answers to them."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

from pyrelago.world.storage.format.descriptions import Place

T = TypeVar("T")


class Side(StrEnum):
    """One of the three versions in a merge."""

    BASE = "base"
    MINE = "mine"
    THEIRS = "theirs"


class Sides(NamedTuple, Generic[T]):
    """Something as each of the three versions has it."""

    base: T
    mine: T
    theirs: T

    def of(self, side: str) -> T:
        """Return it as one version has it."""
        return self[list(Side).index(Side(side))]


class Option(NamedTuple):
    """One answer to a question."""

    key: str
    """For a conflict, "mine" or "theirs"."""
    label: str


class Question(NamedTuple):
    """A conflict between the two sides, or a disagreement between files, with the ways to settle it."""

    key: str
    """The same however often the merge is worked out, and whatever the other answers are."""
    message: str
    options: tuple[Option, ...]
    """Until the question is answered, the first stands in."""
    island_id: str = ""
    place: Place | None = None
    bounds: tuple[float, float, float, float] | None = None
    """The west, north, east and south of the ground that it is about, in the world's metres."""

    @property
    def is_conflict(self) -> bool:
        """Whether the choice is between "mine" and "theirs", and not between repairs."""
        return self.options[0].key == Side.MINE


Answers = Mapping[str, str]
"""The key of the chosen option, by the key of its question."""
