"""The results that checks give, and the fixes that they offer."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from pyrelago.world.model.world import World


class CheckKind(StrEnum):
    """The kinds of result that the built-in checks give."""

    RULE = "rule"
    FLOATING = "floating"
    BURIED = "buried"
    UNSUPPORTED = "unsupported"
    IGNITION = "ignition"
    MESH = "mesh"
    TEXTURE = "texture"
    SCENE = "scene"
    FILE = "file"
    BUDGET = "budget"
    SEAM = "seam"
    INSTANCE = "instance"
    OVERLAP = "overlap"


class Fix(NamedTuple):
    """A one-click repair of a problem: its button's label, and a function that returns the repaired world."""

    label: str
    apply: Callable[[World], World]


@dataclass(frozen=True)
class Result:
    """A problem that a validator has found, or the verdict on a fire rule, whether it holds or not."""

    kind: str
    """A `CheckKind`, or one of the kinds of a plug-in's check."""
    subject: str
    """A rule in words, or the name of what is at fault."""
    message: str
    passed: bool = False
    island: str | None = None
    place: tuple[float, float] | None = None
    """The world's x and z."""
    scenario: str | None = None
    rule: int | None = None
    """The rule's index in its scenario."""
    topic: str | None = None
    """A rule's place and kind. Unlike its words, that stays the same when its numbers are tuned."""
    runs: int | None = None
    held: int | None = None
    seed: int | None = None
    time_s: float | None = None
    """The seed of a rule's worst run, and the moment in it that decides the verdict."""
    fix: Fix | None = field(default=None, compare=False)
