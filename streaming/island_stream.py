"""The island on show: which of its regions, chunks and meshes are in memory, as the camera moves and edits come."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property, partial

import numpy as np
from psygnal import Signal

from pyrelago.streaming.budget import Memory, Use
from pyrelago.streaming.glimpse import Glimpse
from pyrelago.streaming.latest import Latest
from pyrelago.streaming.reach import Reach, chunk_under
from pyrelago.streaming.residency import Residency, Tally
from pyrelago.streaming.survey import Survey
from pyrelago.streaming.vegetation import Chunk, Model
from pyrelago.streaming.workers import Job, Workers
from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError
from pyrelago.world.grid import Key
from pyrelago.world.island import Island
from pyrelago.world.layer import Layer
from pyrelago.world.model import World
from pyrelago.world.prototype import Prototype
from pyrelago.world.region import Region


class State(IntEnum):
    """Of a region or a chunk. One that is not wanted has none."""

    QUEUED = 1
    RESIDENT = 2
    LINGERING = 3
    """Resident, and out of reach, but not yet far enough out to go."""
    MISSING = 4


@dataclass(frozen=True, eq=False)
class Resident:
    """What was in memory at one moment. It stays there for as long as this is kept."""

    island: Island
    survey: Survey
    regions: Mapping[Key, State]
    chunks: Mapping[Key, State]
    """Both nearest first."""
    damaged: set[Key]
    """The regions, near or far, that are known to have an unreadable file."""
    values: Mapping[Region, Array]
    plants: Mapping[Key, Array]
    models: Mapping[int, Model]

    @cached_property
    def ground(self) -> Glimpse:
        return Glimpse.of(self.island, self.survey.overviews)


class IslandStream:
    """It lasts for one visit, and so do its caches: coming back to an island loads it afresh."""

    changed = Signal()

    def __init__(self, workers: Workers, world: World, island: Island, tally: Tally) -> None:
        self._workers, self._tally = workers, tally
        self._region_reach, self._chunk_reach = Reach.of_regions(island.grid), Reach.of_chunks(island.grid)
        self._survey: Latest[Survey] = Latest(workers)
        self._regions: Residency[Region, Array] = Residency(workers, Region.read, tally, Region.peek)
        self._chunks: Residency[Chunk, Array] = Residency(workers, Chunk.load, tally)
        self._models: Residency[Prototype, Model] = Residency(workers, Model.load, tally)
        self._stand_ins: dict[Prototype, Model] = {}
        self._needed: set[int] = set()
        """The prototypes whose meshes are wanted."""
        self._shown_models: Mapping[int, Model] = {}
        self._warm = False
        self._camera_chunk: Key | None = None
        self._region_keys: dict[Key, bool] = {}
        self._chunk_keys: dict[Key, bool] = {}
        """Those that are wanted, and whether each is within reach."""
        self._wanted_chunks: dict[Key, Chunk] = {}
        self._seen_chunks: Mapping[Chunk, Array] = {}
        self._pins: dict[object, list[Key]] = {}
        self._check: Job[dict[Region, InputError]] | None = None
        self._resident: Resident | None = None
        self._intact: dict[tuple[Layer, frozenset[Key]], Layer] = {}
        for source in (self._survey, self._regions, self._chunks, self._models):
            source.changed.connect(partial(self._on_arrival, source))
        self.island, self._prototypes, self._heights_m = island, world.prototypes, world.prototype_heights_m
        self._follow_survey()

    @property
    def survey(self) -> Survey | None:
        return self._survey.value

    @property
    def ready(self) -> bool:
        """Whether the overviews and the prototypes have come. Regions and chunks follow while the island is on show."""
        return self._survey.value is not None and self._warm

    @property
    def progress(self) -> tuple[str, float]:
        if self._survey.value is None:
            return "Reading the overviews", 0.1
        return "Loading the prototypes", 1 - 0.8 * len(self._models.awaited) / max(
            len(self._survey.value.prototypes), 1
        )

    @property
    def queued(self) -> int:
        return len(self._regions.awaited) + len(self._chunks.awaited) + len(self._models.awaited) + self._survey.working

    @property
    def faults(self) -> list[str]:
        """One message for each file that has proved unreadable, and that the island still uses."""
        regions, chunks = self._regions.faults, self.island.plants.chunks
        faults = [
            *(regions[one] for key in sorted(self.damaged) for one in self._regions_at(key) if one in regions),
            *(
                fault
                for chunk, fault in self._chunks.faults.items()
                if chunks.get(chunk.key) is chunk.plants
                and not any(chunk.ground.regions.get(key) in regions for key in chunk.regions)
            ),
            *(fault for prototype, fault in self._models.faults.items() if prototype in self._prototypes),
        ]
        return list(dict.fromkeys(map(str, faults)))

    def follow(self, world: World, island: Island) -> None:
        """Take up a new version of the island."""
        if island is not self.island or world.prototypes is not self._prototypes:
            self.island, self._prototypes, self._heights_m = island, world.prototypes, world.prototype_heights_m
            self._follow_survey()
            self._want_all()

    def watch(self, x: float, z: float) -> None:
        """The camera is here. Nothing is done while it stays in one chunk."""
        chunk = chunk_under(self.island.grid, x, z)
        if chunk != self._camera_chunk:
            self._camera_chunk = chunk
            regions, chunks = self._region_keys, self._chunk_keys
            self._region_keys = self._region_reach.wanted(chunk, regions)
            self._chunk_keys = self._chunk_reach.wanted(chunk, chunks)
            self._regions.look_up(
                one for key in _back_in_reach(regions, self._region_keys) for one in self._regions_at(key)
            )
            self._chunks.look_up(filter(None, map(self._wanted_chunks.get, _back_in_reach(chunks, self._chunk_keys))))
            if self._region_keys.keys() != regions.keys():
                self._want_regions()
            self._want_chunks()
            self.changed.emit()

    def pin(self, owner: object, keys: Iterable[Key]) -> None:
        """Keep these regions in memory wherever the camera is, in place of the owner's last ones."""
        if (wanted := list(keys)) != self._pins.get(owner, []):
            self._pins = {one: pins for one, pins in {**self._pins, owner: wanted}.items() if pins}
            self._want_regions()

    def holds(self, key: Key) -> bool:
        """Whether a wanted region has all its layers in memory, but for those that cannot be read."""
        return not any(region in self._regions.awaited for region in self._regions_at(key))

    def holds_pins(self, owner: object) -> bool:
        return self.survey is not None and all(map(self.holds, self._pins.get(owner, ())))

    @property
    def damaged(self) -> set[Key]:
        """The regions that have an unreadable file in any layer."""
        faults = self._regions.faults
        layers = self.island.layers.values() if faults else ()
        return {key for layer in layers for key, region in layer.regions.items() if region in faults}

    def intact(self) -> Island:
        """The island with sea in place of its damaged regions."""
        island, damaged = self.island, self.damaged
        if not damaged:
            return island
        # An unchanged layer stays the same object, since that is how others tell that it is unchanged.
        keys = {name: (layer, frozenset(damaged)) for name, layer in island.layers.items()}
        self._intact = {key: self._intact.get(key) or key[0].without(damaged) for key in keys.values()}
        return replace(island, layers={name: self._intact[key] for name, key in keys.items()})

    def check_files(self) -> None:
        """Find every damaged region, near or far. What is read for that is not kept."""
        if self._check:
            self._check.cancel()
        self._check = self._workers.start(partial(_unreadable, self.island), self._on_checked)

    def resident(self) -> Resident | None:
        if self._resident is None and self._survey.value:
            self._resident = self._snapshot(self._survey.value)
        return self._resident

    def uses(self) -> Iterator[Use]:
        use = partial(Use, Memory.RAM, self.island.id)
        yield use("regions", sum(region.nbytes for region in self._regions.held if region.source))
        yield use("plants", sum(rows.nbytes for rows in self._chunks.held.values()))
        yield use("meshes", sum(model.nbytes for model in self._models.held.values()))
        yield use("overviews", self._survey.value.nbytes if self._survey.value else 0)

    def close(self) -> None:
        """Cancel the loads, and let go of everything."""
        if self._check:
            self._check.cancel()
        self._survey.put(None, None)
        self._seen_chunks, self._shown_models = {}, {}
        self._resident, self._intact = None, {}
        for residency in (self._regions, self._chunks, self._models):
            residency.want(())
        for source in (self._survey, self._regions, self._chunks, self._models):
            source.changed.disconnect()

    def _follow_survey(self) -> None:
        old, inputs = self._survey.value, (self.island, self._heights_m)
        if old and old.is_near(*inputs):
            self._survey.put(inputs, Survey.of(*inputs, old))
        else:
            self._survey.ask(inputs, partial(Survey.of, *inputs))

    def _regions_at(self, key: Key) -> list[Region]:
        return [region for layer in self.island.layers.values() if (region := layer.regions.get(key))]

    def _want_all(self) -> None:
        self._want_regions()
        self._want_models()
        self._want_chunks()

    def _want_regions(self) -> None:
        if self._survey.value:  # by then a worker has listed the island's files
            keys = [*(key for pins in self._pins.values() for key in pins), *self._region_keys]
            self._regions.want(region for key in keys for region in self._regions_at(key))
            self._resident = None

    def _want_models(self) -> None:
        if survey := self._survey.value:
            self._needed |= survey.prototypes
            self._models.want(
                self._prototypes[index] for index in sorted(self._needed) if index < len(self._prototypes)
            )

    def _want_chunks(self) -> None:
        if self._survey.value:
            plants, ground, old = self.island.plants.chunks, self.intact().height, self._wanted_chunks

            self._wanted_chunks = {}
            for key in self._chunk_keys:
                if region := plants.get(key):
                    inputs = region, ground, self._heights_m
                    self._wanted_chunks[key] = (
                        old[key] if key in old and old[key].stands_for(*inputs) else Chunk(key, *inputs)
                    )
            self._chunks.want(self._wanted_chunks.values())
            self._resident = None

    def _fetch_meshes(self) -> None:
        """Each group of a chunk that has just come asks the cache for its prototype, which should be warm already."""
        held = self._chunks.held
        for chunk in held.keys() - self._seen_chunks.keys():
            indices = np.flatnonzero(np.bincount(held[chunk]["prototype"])).tolist()
            self._tally.hits += len(self._needed.intersection(indices))
            if not self._needed.issuperset(indices):
                self._needed.update(indices)
                self._want_models()
        self._seen_chunks = held

    def _on_checked(self, faults: dict[Region, InputError]) -> None:
        if faults.keys() - self._regions.faults.keys():
            self._regions.faults |= faults
            self._on_arrival(self._regions)

    def _on_arrival(self, source: object) -> None:
        if source is self._survey and self._survey.value:
            self._regions.faults |= self._survey.value.faults
            self._want_all()
        elif source is self._regions and self._regions.faults:
            self._want_chunks()
        elif source is self._chunks:
            self._fetch_meshes()
        if source is self._models:
            self._shown_models = self._all_models()
        self._warm |= self._survey.value is not None and not self._models.awaited
        self._resident = None
        self.changed.emit()

    def _snapshot(self, survey: Survey) -> Resident:
        def state(queued: bool, within_reach: bool) -> State:
            return State.QUEUED if queued else State.RESIDENT if within_reach else State.LINGERING

        waiting = bool(self._regions.awaited)
        regions = {key: state(waiting and not self.holds(key), near) for key, near in self._region_keys.items()}
        chunks, plants = {}, {}
        for chunk in self._wanted_chunks.values():
            rows = self._chunks.held.get(chunk)
            chunks[chunk.key] = state(rows is None, self._chunk_keys[chunk.key])
            if rows is not None:
                plants[chunk.key] = rows
            elif chunk in self._chunks.faults:
                chunks[chunk.key] = State.MISSING
        damaged = self.damaged
        regions |= {key: State.MISSING for key in damaged & regions.keys() if self.holds(key)}
        return Resident(self.island, survey, regions, chunks, damaged, self._regions.held, plants, self._shown_models)

    def _all_models(self) -> dict[int, Model]:
        for prototype in self._models.faults.keys() - self._stand_ins.keys():
            self._stand_ins[prototype] = Model.missing(prototype)
        known = ((index, self._prototypes[index]) for index in self._needed if index < len(self._prototypes))
        found = ((index, self._models.held.get(one) or self._stand_ins.get(one)) for index, one in known)
        return {index: model for index, model in found if model}


def _back_in_reach(before: Mapping[Key, bool], now: Mapping[Key, bool]) -> list[Key]:
    return [key for key, near in now.items() if near and before.get(key) is False]


def _unreadable(island: Island, job: Job[dict[Region, InputError]]) -> None:
    faults = {}
    for region in (region for layer in island.layers.values() for region in layer.regions.values()):
        job.check()
        try:
            region.read()
        except InputError as error:
            faults[region] = InputError(str(error))
    job.send(faults)
