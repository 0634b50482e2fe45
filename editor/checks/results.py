"""What a check finds."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from pyrelago.world.model.world import World


class CheckKind(StrEnum):
    RULE = "rule"
    FLOATING = "floating"
    BURIED = "buried"
    UNSUPPORTED = "unsupported"
    IGNITION = "ignition"
    MESH = "mesh"
    FILE = "file"
    BUDGET = "budget"


class Fix(NamedTuple):
    label: str
    apply: Callable[[World], World]


@dataclass(frozen=True)
class Result:
    """A rule has one whether it holds or not. A validator has one for each fault."""

    kind: CheckKind
    subject: str
    """A rule in words, or the name of what is at fault."""
    message: str
    passed: bool = False
    island: str | None = None
    place: tuple[float, float] | None = None
    """The world's x and z."""
    scenario: str | None = None
    rule: int | None = None
    """Its place in the scenario's list."""
    topic: str | None = None
    """A rule's place and kind. Unlike its words, that stays the same when its numbers are tuned."""
    runs: int | None = None
    held: int | None = None
    seed: int | None = None
    time_s: float | None = None
    """Both of a rule's worst run."""
    fix: Fix | None = field(default=None, compare=False)
