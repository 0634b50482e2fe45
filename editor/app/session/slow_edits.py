"""Edits that are usually done in a moment, and are sometimes long."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from psygnal import Signal

from pyrelago.editor.app.session.selection import Selection
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import CancelledError, Progress
from pyrelago.world.model.document import Draft
from pyrelago.world.model.world import World

_MAIN_THREAD_LIMIT_S = 0.15
EditFunction = Callable[[World, Progress], World]


class SlowEdit(NamedTuple):
    """An edit that must run on a worker: its undo label, its work, and the function that commits its result."""

    label: str
    change: EditFunction
    record: Callable[[World], None]


def try_within(seconds: float, change: EditFunction, world: World) -> World | None:
    """Return the changed world, or None if the change takes longer than this."""
    deadline = time.monotonic() + seconds

    def progress(stage: str, share: float) -> None:
        if time.monotonic() > deadline:
            raise CancelledError

    try:
        return change(world, progress)
    except CancelledError:
        return None


def with_ground(world: World, progress: Progress) -> World:
    """Work out the ground of a world's islands, so that the main thread need not, and return the world.

    A modifier that fails is passed over, so that a world with a missing image still opens.
    """
    for island in world.islands:
        try:
            island.result.ground(progress)
        except InputError:
            island.result.defers = True
            island.result.ground(progress)
    return world


def _then_ground(change: EditFunction, world: World, progress: Progress) -> World:
    return with_ground(change(world, progress), progress)


class SlowEditRunner:
    """Tries an edit on the main thread, and hands it to a worker if it takes too long."""

    handed_over = Signal(SlowEdit)
    """An edit has proved slow. The listener must run it on a worker, and hold other edits back."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection

    def run(
        self, label: str, change: EditFunction, group: object = None, then: Callable[[], object] = lambda: None
    ) -> None:
        """Apply a change to the world as an undo step, and call `then` once that is done."""

        def record(world: World) -> None:
            self._selection.document.edit(label, world, group)
            then()

        change = partial(_then_ground, change)
        if world := try_within(_MAIN_THREAD_LIMIT_S, change, self._selection.world):
            record(world)
        else:
            self.handed_over.emit(SlowEdit(label, change, record))

    def finish(self, draft: Draft, change: EditFunction, then: Callable[[], object] = lambda: None) -> None:
        """Commit a draft, and make one more change in the same undo step. A draft that has ended is left alone."""
        if draft.is_open:
            step = object()
            draft.commit(step)
            self.run(draft.label, change, step, then)
