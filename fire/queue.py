"""The front's queue as Python sees it: the kernels' arrays, room for them to grow, and checkpoints to go back to."""

from typing import NamedTuple

import numpy as np

from pyrelago.fire import front
from pyrelago.fire.field import Field
from pyrelago.world.arrays import Array

_FIRST_SIZE = 4096
_MAX_CHECKPOINTS = 32


class _Checkpoint(NamedTuple):
    time_s: float
    work: int
    state: Array
    entries: Array
    waiting: Array
    """The indices of the cells that were in the queue."""
    waiting_cells: Array


class Queue:
    """Going back to a checkpoint restores the state exactly, so what follows is byte for byte a fresh solve."""

    def __init__(self, field: Field) -> None:
        self._field = field
        self._state = np.zeros(1, front.FRONT)
        self._state["width"] = field.width
        self._state["heads"] = self._state["free"] = front.END
        self._entries = np.zeros(0, front.ENTRY)
        self._revisions = np.zeros(_FIRST_SIZE, front.REVISION)
        self._checkpoints: list[_Checkpoint] = []
        self.work = 0
        """The visits that it took to get here."""
        self.checkpoint()

    @property
    def bucket(self) -> int:
        """The clock: every earlier bucket is empty."""
        return int(self._state["bucket"][0])

    @property
    def empty(self) -> bool:
        return bool(self._state["waiting"][0] == 0)

    def waiting(self) -> Array:
        """The indices of the cells in the queue."""
        queued = self._entries.compress(self._entries["due"] >= self.bucket)
        cells: Array = queued["cell"]
        return cells.compress(self._field.flat["due"][cells] == queued["due"])

    def ignite(self, index: int, time_s: float) -> None:
        self._field.discover_around(index)
        self._make_room()
        front.ignite(self._state, self._field.flat, self._entries, self._revisions, index, time_s)

    def skip_to(self, bucket: int) -> None:
        assert self.empty
        self._state["bucket"] = bucket

    def run(self, stop_bucket: int, max_visits: int) -> float:
        """Empty buckets up to a stop, or until that much work is done. Returns the earliest time that was written."""
        state, field = self._state, self._field
        state["earliest_s"], state["visits"] = np.inf, 0
        while status := front.run(
            state, field.flat, self._entries, self._revisions, field.touched, stop_bucket, max_visits
        ):
            if status == front.NEEDS_GROUND:
                field.discover_around(int(state["stuck_at"][0]))
            else:
                self._make_room()
        self.work += int(state["visits"][0])
        return float(state["earliest_s"][0])

    def checkpoint(self) -> None:
        time_s, waiting = self.bucket * front.BUCKET_S, self.waiting()
        if self._checkpoints and self._checkpoints[-1].time_s == time_s:
            return
        if len(self._checkpoints) == _MAX_CHECKPOINTS:
            del self._checkpoints[1::2]
        self._state["checkpoint_s"] = time_s
        self._checkpoints.append(
            _Checkpoint(
                time_s, self.work, self._state.copy(), self._entries.copy(), waiting, self._field.flat.take(waiting)
            )
        )

    def work_kept(self, time_s: float) -> int:
        """How much of the work would stand after `rewind`."""
        if time_s >= self.bucket * front.BUCKET_S:
            return self.work
        return max(saved.work for saved in self._checkpoints if saved.time_s <= time_s)

    def rewind(self, time_s: float) -> None:
        """Go back to the last checkpoint that is no later than this time, if the clock has passed it."""
        if time_s >= self.bucket * front.BUCKET_S:
            return
        while self._checkpoints[-1].time_s > time_s:
            self._checkpoints.pop()
        saved, cells = self._checkpoints[-1], self._field.flat
        revised = self._revisions[saved.state["revised"][0] : self._state["revised"][0]]
        indices, first = np.unique(revised["cell"], return_index=True)
        for name in ("time", "path", "corner"):
            cells[name][indices] = revised[name][first]
        self._field.touch(indices)
        self._field.forget_from(saved.time_s)
        for name in ("time", "path", "corner", "due"):
            cells[name][saved.waiting] = saved.waiting_cells[name]
        self._state, self._entries = saved.state.copy(), saved.entries.copy()
        self.work = saved.work

    def _make_room(self) -> None:
        state = self._state[0]
        if state["revised"] + front.ROOM > len(self._revisions):
            self._revisions = np.concatenate([self._revisions, self._revisions])
        if state["spare"] < front.ROOM:
            size = len(self._entries)
            more = np.zeros(max(size, _FIRST_SIZE), front.ENTRY)
            more["due"] = front.IDLE
            more["next"] = np.arange(size + 1, size + len(more) + 1)
            more["next"][-1], state["free"] = state["free"], size
            state["spare"] += len(more)
            self._entries = np.concatenate([self._entries, more])
