"""A cache that holds exactly the requested values, and loads the missing ones on a worker thread."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from psygnal import Signal

from pyrelago.streaming.workers import Job, WorkerPool
from pyrelago.world.core.errors import InputError

K = TypeVar("K")
V = TypeVar("V")

_BATCH_S = 0.02
"""Loads are handed over together, so that a burst of small ones wakes the main thread once."""


@dataclass
class CacheStats:
    """Counts of the requests that a cache had in memory (hits) and that it had to load (misses)."""

    hits: int = 0
    misses: int = 0


class StreamingCache(Generic[K, V]):
    """A cache that holds exactly the requested keys, and loads the missing ones on a worker thread.

    A key identifies content that never changes. So a late load may be unwanted, and is then dropped, but is never
    stale.
    """

    changed = Signal()
    """Emitted when a value has been loaded, or has failed to load."""

    def __init__(
        self,
        workers: WorkerPool,
        load: Callable[[K], V],
        stats: CacheStats,
        peek: Callable[[K], V | None] = lambda key: None,
    ) -> None:
        """`load` runs on a worker. `peek` finds a value that is in memory for some other reason."""
        self._workers = workers
        self._load = load
        self._stats = stats
        self._peek = peek
        self._job: Job[dict[K, V | InputError]] | None = None
        self.resident: Mapping[K, V] = {}
        """The loaded values. The mapping is replaced and never modified, so it can be kept as a snapshot."""
        self.pending: set[K] = set()
        """The requested keys that are still loading."""
        self.errors: dict[K, InputError] = {}
        """The keys that failed to load, which are not tried again."""

    def request(self, keys: Iterable[K]) -> None:
        """Keep only these keys resident, and load the missing ones in the order given."""
        found = {key: self.resident[key] if key in self.resident else self._peek(key) for key in keys}
        self.resident = {key: value for key, value in found.items() if value is not None}
        missing = [key for key in found if key not in self.resident and key not in self.errors]
        self._stats.misses += sum(key not in self.pending for key in missing)
        if set(missing) != self.pending:
            self.pending = set(missing)
            if self._job:
                self._job.cancel()
            self._job = self._workers.start(partial(self._load_all, missing), self._on_batch) if missing else None

    def count_hits(self, keys: Iterable[K]) -> None:
        """Count a cache hit for each of these keys that is still resident."""
        self._stats.hits += sum(key in self.resident for key in keys)

    def close(self) -> None:
        """Cancel the loads, release every value and disconnect the listeners."""
        self.request(())
        self.changed.disconnect()

    def _load_all(self, keys: list[K], job: Job[dict[K, V | InputError]]) -> None:
        batch: dict[K, V | InputError] = {}
        sent_at = time.monotonic()
        for key in keys:
            job.check_cancelled()
            try:
                batch[key] = self._load(key)
            except MemoryError:
                batch[key] = InputError("There is not enough memory to load part of the island. Close something.")
            except InputError as error:
                batch[key] = InputError(str(error))  # without the traceback, which holds on to arrays
            if time.monotonic() - sent_at > _BATCH_S or key is keys[-1]:
                job.send(batch)
                batch = {}
                sent_at = time.monotonic()

    def _on_batch(self, batch: dict[K, V | InputError]) -> None:
        loaded = {key: value for key, value in batch.items() if not isinstance(value, InputError)}
        self.resident = {**self.resident, **loaded}
        self.errors |= {key: error for key, error in batch.items() if isinstance(error, InputError)}
        self.pending -= batch.keys()
        if not self.pending:
            self._job = None
        self.changed.emit()
