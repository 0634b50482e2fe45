"""The island on show: its overviews, regions and plants in memory, as the camera moves and edits come."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial

from psygnal import Signal

from pyrelago.streaming.budget import Memory, Use
from pyrelago.streaming.glimpse import Glimpse
from pyrelago.streaming.latest import Latest
from pyrelago.streaming.plant_stream import PlantStream
from pyrelago.streaming.reach import State, chunk_under
from pyrelago.streaming.region_stream import RegionStream
from pyrelago.streaming.residency import Tally
from pyrelago.streaming.survey import Survey
from pyrelago.streaming.vegetation import Model
from pyrelago.streaming.workers import Workers
from pyrelago.world.arrays import Array
from pyrelago.world.grid import Key
from pyrelago.world.island import Island
from pyrelago.world.model import World
from pyrelago.world.region import Region


@dataclass(frozen=True, eq=False)
class Resident:
    """What was in memory at one moment. It stays there for as long as this is kept."""

    island: Island
    survey: Survey
    regions: Mapping[Key, State]
    chunks: Mapping[Key, State]
    """Both nearest first."""
    damaged: set[Key]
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
        self.island, self._world = island, world
        self.regions, self._plants = RegionStream(workers, island, tally), PlantStream(workers, island.grid, tally)
        self.ready = False
        """Whether the overviews and the prototypes have come. Regions and chunks follow while the island is on show."""
        self._survey: Latest[Survey] = Latest(workers)
        self._camera_chunk: Key | None = None
        self._resident: Resident | None = None
        self._survey.changed.connect(self._on_survey)
        self.regions.residency.changed.connect(self._on_regions)
        self._plants.chunks.changed.connect(self._announce)
        self._plants.meshes.changed.connect(self._announce)
        self._follow_survey()

    @property
    def survey(self) -> Survey | None:
        return self._survey.value

    @property
    def progress(self) -> tuple[str, float]:
        if self.survey is None:
            return "Reading the overviews", 0.1
        share_left = len(self._plants.meshes.awaited) / max(len(self.survey.prototypes), 1)
        return "Loading the prototypes", 1 - 0.8 * share_left

    @property
    def queued(self) -> int:
        plants = len(self._plants.chunks.awaited) + len(self._plants.meshes.awaited)
        return len(self.regions.residency.awaited) + plants + self._survey.working

    @property
    def faults(self) -> list[str]:
        """One message for each file that has proved unreadable, and that the island still uses."""
        return list(dict.fromkeys(map(str, (*self.regions.faults, *self._plants.faults))))

    def follow(self, world: World, island: Island) -> None:
        """Take up a new version of the island."""
        if island is not self.island or world.prototypes is not self._world.prototypes:
            self.island, self._world = island, world
            self._follow_survey()
            self._pass_on()

    def watch(self, x: float, z: float) -> None:
        """The camera is here. Nothing is done while it stays in one chunk."""
        chunk = chunk_under(self.island.grid, x, z)
        if chunk != self._camera_chunk:
            self._camera_chunk = chunk
            self.regions.watch(chunk)
            self._plants.watch(chunk)
            self._announce()

    def resident(self) -> Resident | None:
        if self._resident is None and self.survey:
            regions, plants = self.regions, self._plants
            tiles = regions.states(), plants.states(), regions.damaged, regions.residency.held, plants.standing()
            self._resident = Resident(self.island, self.survey, *tiles, plants.models)
        return self._resident

    def uses(self) -> Iterator[Use]:
        use = partial(Use, Memory.RAM, self.island.id)
        yield use("regions", sum(region.nbytes for region in self.regions.residency.held if region.source))
        yield use("plants", sum(rows.nbytes for rows in self._plants.chunks.held.values()))
        yield use("meshes", sum(model.nbytes for model in self._plants.models.values()))
        yield use("overviews", self.survey.nbytes if self.survey else 0)

    def close(self) -> None:
        """Cancel the loads, and let go of everything."""
        self._survey.put(None, None)
        self.regions.close()
        self._plants.close()
        self._resident = None

    def _follow_survey(self) -> None:
        old, inputs = self.survey, (self.island, self._world.prototype_heights_m)
        if old and old.is_near(*inputs):
            self._survey.put(inputs, Survey.of(*inputs, old))
        else:
            self._survey.ask(inputs, partial(Survey.of, *inputs))

    def _pass_on(self) -> None:
        """Not before the first survey, whose worker lists the island's files."""
        if self.survey:
            self.regions.follow(self.island)
            self._plants.follow(self.regions.intact(), self._world.prototypes, self.survey.prototypes)
            self._resident = None

    def _on_survey(self) -> None:
        self._pass_on()
        self.regions.note_faults(self.survey.faults if self.survey else {})
        self._announce()

    def _on_regions(self) -> None:
        if self.regions.residency.faults:
            self._pass_on()  # plants do not stand on a damaged region
        self._announce()

    def _announce(self) -> None:
        self.ready |= self.survey is not None and not self._plants.meshes.awaited
        self._resident = None
        self.changed.emit()
