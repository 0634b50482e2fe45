"""Keeping the regions that are wanted in memory, and letting go of the rest."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from psygnal import Signal

from pyrelago.streaming.workers import Job, Workers
from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError
from pyrelago.world.region import Region

_Loaded = tuple[Region, Array | InputError]


class Residency:
    """Regions never change, so a load that comes late can be unwanted, but never stale."""

    changed = Signal()
    """A region has arrived, or has proved unreadable."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._held: dict[Region, Array] = {}
        self._awaited: set[Region] = set()
        self._job: Job[_Loaded] | None = None
        self.faults: dict[Region, InputError] = {}

    @property
    def complete(self) -> bool:
        return not self._awaited and not self.faults

    @property
    def share_loaded(self) -> float:
        return len(self._held) / max(len(self._held) + len(self._awaited), 1)

    def want(self, regions: Iterable[Region]) -> None:
        """Hold just these regions. Those that are not in memory are read on a worker, in this order."""
        found = {region: region.peek() for region in regions}
        self._held = {region: values for region, values in found.items() if values is not None}
        self.faults = {region: fault for region, fault in self.faults.items() if region in found}
        missing = [region for region in found if region not in self._held and region not in self.faults]
        if set(missing) != self._awaited:
            self._awaited = set(missing)
            if self._job:
                self._job.cancel()
            self._job = self._workers.start(partial(_load, missing), self._arrive) if missing else None

    def _arrive(self, loaded: _Loaded) -> None:
        region, outcome = loaded
        self._awaited.discard(region)
        if isinstance(outcome, InputError):
            self.faults[region] = outcome
        else:
            self._held[region] = outcome
        self.changed.emit()


def _load(regions: list[Region], job: Job[_Loaded]) -> None:
    for region in regions:
        job.check()
        try:
            job.send((region, region.read()))
        except InputError as error:
            job.send((region, error))
