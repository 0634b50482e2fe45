"""Putting a fire's chain of causes into words."""

import math
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from pyrelago.editor.scene.formatting import clock_text
from pyrelago.fire.analysis.causes import CauseStep, SpreadMethod, caught_s
from pyrelago.fire.analysis.ground_paths import Cell
from pyrelago.fire.analysis.protection import Protection, find_protection
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.result import Burn
from pyrelago.world.core.grid import Grid
from pyrelago.world.objects.parts import PartTable

_REASONS: dict[Protection | None, str] = {
    Protection.FIREPROOF: "It cannot burn.",
    Protection.WATER: "Water has been dropped there.",
    Protection.REACH: "It is beyond the reach of every ignition.",
}


class CauseLine(NamedTuple):
    """One line of an explanation: how the fire spread, when, and the sentence that says so."""

    cause: SpreadMethod
    time_s: float
    text: str


def describe_outcome(burn: Burn, conditions: FireConditions, subject: int | Cell) -> str:
    """Return a sentence on when a part or a cell catches fire, or why it does not."""
    parts = burn.events.parts
    time_s = caught_s(burn, subject)
    name = (
        parts.id(subject)
        if isinstance(subject, int)
        else f"The ground at {_position_text(*burn.layer.grid.position(*subject))}"
    )
    if time_s < math.inf:
        return f"{name} catches at {clock_text(time_s)}."
    if burn.solved_to_s < math.inf:
        return f"{name} has not caught by {clock_text(burn.solved_to_s)}."
    outcome = f"{name} never catches."
    if isinstance(subject, int):
        object_name = parts.placement(subject).name
        burnt = int(np.isfinite(burn.events.caught_s[parts.indices_of_placement(object_name)]).sum())
        outcome = (
            f"{name} never catches, but {burnt} of {object_name}'s parts do." if burnt else f"{object_name} survives."
        )
    return " ".join(filter(None, (outcome, _REASONS.get(find_protection(conditions, subject)))))


def _position_text(x: float, z: float) -> str:
    return f"x\xa0{x:,.0f}\xa0m, z\xa0{z:,.0f}\xa0m"


def describe_chain(steps: list[CauseStep], parts: PartTable, grid: Grid) -> Iterator[CauseLine]:
    """Yield the lines that explain a chain of causes.

    Consecutive steps over ground and crowns make one line, and so do those within one building.
    """

    def group_key(step: CauseStep) -> object:
        if step.method in (SpreadMethod.GROUND, SpreadMethod.CROWN):
            return SpreadMethod.GROUND
        if step.method is SpreadMethod.FLAME and step.source is not None and step.target is not None:
            first = parts.placement(step.source)
            second = parts.placement(step.target)
            return first.name if first is second else id(step)
        return id(step)

    since_s = 0.0
    for _, group in groupby(steps, group_key):
        run = list(group)
        crowns = sum(step.method is SpreadMethod.CROWN for step in run)
        last = run[-1]
        if last.method in (SpreadMethod.GROUND, SpreadMethod.CROWN):
            noun = "leaps" if crowns > 1 else "leap"
            leaps = f", with {crowns} {noun} from crown to crown" if crowns else ""
            length_m = sum(step.length_m for step in run)
            text = f"It has run {length_m:,.0f} m over the ground since {clock_text(since_s)}{leaps}"
            yield CauseLine(SpreadMethod.CROWN if crowns else SpreadMethod.GROUND, last.time_s, text)
        else:
            yield CauseLine(
                last.method, last.time_s, _describe_step(last._replace(source=run[0].source), len(run), parts, grid)
            )
        since_s = last.time_s


def _describe_step(step: CauseStep, count: int, parts: PartTable, grid: Grid) -> str:
    source, target = ("the ground" if index is None else parts.id(index) for index in (step.source, step.target))
    where = _position_text(*np.add(grid.origin, step.path[0, ::2]))
    match step.method:
        case SpreadMethod.IGNITION:
            return f"An ignition at {where} lights {target}"
        case SpreadMethod.BLAST if step.source is None:
            return f"Dynamite at {where} lights {target}"
        case SpreadMethod.BLAST:
            return f"{source} explodes, and lights {target}"
        case SpreadMethod.DEBRIS:
            return f"{source} falls burning on {target}"
        case SpreadMethod.EMBER:
            ember = "An ember" if step.source is None else f"An ember from {source}"
            return f"{ember} flies {step.length_m:.0f} m to {target}"
    if count > 1:
        return f"It spreads, part by part, to {target}"
    return f"{'Ground fire' if step.source is None else source} lights {target}"
