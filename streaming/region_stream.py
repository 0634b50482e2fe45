"""Streaming an island's terrain regions: those near the camera, and those that a tool has pinned."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial

import numpy as np

from pyrelago.streaming.cache import CacheStats, StreamingCache
from pyrelago.streaming.ranges import StreamingRange, TileState, back_in_range
from pyrelago.streaming.workers import Job, WorkerPool
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.region import Region
from pyrelago.world.model.island import Island
from pyrelago.world.vegetation.plants import Plants


class RegionStream:
    """Keeps the terrain regions near the camera, and any pinned ones, in memory.

    Nothing is loaded before the first call of `update`.
    """

    def __init__(self, workers: WorkerPool, island: Island, stats: CacheStats) -> None:
        self._workers = workers
        self._island = island
        self._range = StreamingRange.for_regions(island.grid)
        self.cache: StreamingCache[Region, Array] = StreamingCache(workers, Region.read, stats, Region.peek)
        self._active = False
        self._in_range: dict[TileKey, bool] = {}
        self._pins: dict[object, list[TileKey]] = {}
        self._check_job: Job[dict[Region, InputError]] | None = None
        self._intact_layers: dict[tuple[Layer, frozenset[TileKey]], Layer] = {}
        self._intact_plants = Plants()
        self._intact_plants_inputs: object = None

    def update(self, island: Island) -> None:
        """Switch to a version of the island, and load the wanted regions that have changed."""
        self._island = island
        self._active = True
        self._request()

    def move_camera(self, chunk: TileKey) -> None:
        """Stream round the chunk that the camera is now in."""
        before = self._in_range
        self._in_range = self._range.wanted_tiles(chunk, self._in_range)
        returned = back_in_range(before, self._in_range)
        self.cache.count_hits(region for key in returned for region in self._regions_at(key))
        if self._in_range.keys() != before.keys():
            self._request()

    def pin(self, owner: object, keys: Iterable[TileKey]) -> None:
        """Keep these regions in memory wherever the camera goes. They replace the owner's earlier pins."""
        pins = list(keys)
        if pins == self._pins.get(owner, []):
            return
        if pins:
            self._pins[owner] = pins
        else:
            del self._pins[owner]
        self._request()

    def is_loaded(self, key: TileKey) -> bool:
        """Return whether all the readable layers of a wanted region are in memory."""
        return self._active and self.cache.pending.isdisjoint(self._regions_at(key))

    def pins_loaded(self, owner: object) -> bool:
        """Return whether every region that this owner has pinned is in memory."""
        return all(map(self.is_loaded, self._pins.get(owner, ())))

    def states(self) -> dict[TileKey, TileState]:
        """Return the state of each region round the camera, nearest first."""
        loading = bool(self.cache.pending)
        damaged = self.damaged
        return {
            key: TileState.from_flags(
                queued=loading and not self.is_loaded(key), missing=key in damaged, in_range=in_range
            )
            for key, in_range in self._in_range.items()
        }

    @property
    def damaged(self) -> set[TileKey]:
        """The regions, near or far, that are known to have an unreadable file in any layer."""
        errors = self.cache.errors
        layers = self._island.layers.values() if errors else ()
        return {key for layer in layers for key, region in layer.regions.items() if region in errors}

    @property
    def errors(self) -> list[InputError]:
        """The errors of the island's region and chunk files that are known to be unreadable."""
        found = (self.cache.errors.get(region) for key in sorted(self.damaged) for region in self._regions_at(key))
        return [*filter(None, found), *(self.cache.errors[chunk] for chunk in self._damaged_chunks.values())]

    def intact_island(self) -> Island:
        """Return the island with sea in place of its damaged regions."""
        island = self._island
        damaged = frozenset(self.damaged)
        if not damaged:
            return island
        # An unchanged layer stays the same object, since that is how others tell that it is unchanged.
        keys = {name: (layer, damaged) for name, layer in island.layers.items()}
        self._intact_layers = {
            key: self._intact_layers.get(key) or key[0].without_regions(damaged) for key in keys.values()
        }
        return island.showing({name: self._intact_layers[key] for name, key in keys.items()}, island.plants)

    def burnable_island(self) -> Island:
        """Return the intact island, less the plant chunks that `check_files` has found damaged."""
        damaged = self._damaged_chunks
        if not damaged:
            return self.intact_island()
        inputs = self._island.plants, damaged
        if inputs != self._intact_plants_inputs:
            self._intact_plants_inputs = inputs
            self._intact_plants = self._island.plants.with_chunks(dict.fromkeys(damaged, np.zeros(0)))
        return self.intact_island().showing({}, self._intact_plants)

    def check_files(self) -> None:
        """Start a worker that finds every damaged region and chunk, near or far, and keeps none loaded."""
        if not self._check_job:
            self._check_job = self._workers.start(partial(_find_unreadable, self._island), self._on_checked)

    def add_errors(self, errors: Mapping[Region, InputError]) -> None:
        """Record unreadable regions that were found elsewhere, and emit `cache.changed` if any is new."""
        if errors.keys() - self.cache.errors.keys():
            self.cache.errors |= errors
            self.cache.changed.emit()

    def close(self) -> None:
        """Cancel the loads and the file check, and release the regions."""
        if self._check_job:
            self._check_job.cancel()
        self._active = False
        self.cache.close()

    @property
    def _damaged_chunks(self) -> dict[TileKey, Region]:
        errors = self.cache.errors
        return {key: chunk for key, chunk in self._island.plants.chunks.items() if chunk in errors} if errors else {}

    def _on_checked(self, errors: Mapping[Region, InputError]) -> None:
        self._check_job = None
        self.add_errors(errors)

    def _regions_at(self, key: TileKey) -> list[Region]:
        layers = self._island.layers.values() if self._active else ()
        return [region for layer in layers if (region := layer.regions.get(key))]

    def _request(self) -> None:
        keys = [*(key for pins in self._pins.values() for key in pins), *self._in_range]
        self.cache.request(region for key in keys for region in self._regions_at(key))


def _find_unreadable(island: Island, job: Job[dict[Region, InputError]]) -> None:
    errors = {}
    regions = (region for layer in island.layers.values() for region in layer.regions.values())
    for region in (*regions, *island.plants.chunks.values()):
        job.check_cancelled()
        try:
            region.read()
        except InputError as error:
            errors[region] = InputError(str(error))
    job.send(errors)
