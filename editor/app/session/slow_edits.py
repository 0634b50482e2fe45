"""Edits that are usually done in a moment, and are sometimes long."""

import time
from collections.abc import Callable
from typing import NamedTuple

from psygnal import Signal

from pyrelago.editor.app.session.selection import Selection
from pyrelago.world.core.progress import CancelledError, Progress
from pyrelago.world.model.world import World

_MOMENT_S = 0.15
Recipe = Callable[[World, Progress], World]


class SlowEdit(NamedTuple):
    label: str
    recipe: Recipe
    record: Callable[[World], None]


def try_within(seconds: float, recipe: Recipe, world: World) -> World | None:
    """What the recipe makes of a world, unless that takes longer than this."""
    deadline = time.monotonic() + seconds

    def progress(stage: str, share: float) -> None:
        if time.monotonic() > deadline:
            raise CancelledError

    try:
        return recipe(world, progress)
    except CancelledError:
        return None


class SlowEditRunner:
    handed_over = Signal(SlowEdit)
    """One has proved long. Whoever has a progress bar is to run it on a worker, and hold other edits back."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection

    def run(self, label: str, recipe: Recipe, group: object = None, then: Callable[[], object] = lambda: None) -> None:
        def record(world: World) -> None:
            self._selection.document.edit(label, world, group)
            then()

        if world := try_within(_MOMENT_S, recipe, self._selection.world):
            record(world)
        else:
            self.handed_over.emit(SlowEdit(label, recipe, record))
