"""All that is streamed for the picture: the island on show, its relief, and the islands round it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from psygnal import Signal

from pyrelago.editor.scene.scenery.daylight import DEFAULT_HOUR, daylight
from pyrelago.editor.scene.scenery.relief import Relief
from pyrelago.streaming.background_value import BackgroundValue
from pyrelago.streaming.budget import MemoryType, MemoryUse
from pyrelago.streaming.cache import CacheStats, StreamingCache
from pyrelago.streaming.horizon import Horizon, Silhouette
from pyrelago.streaming.island_stream import IslandStream, ResidentIsland
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.assets.piece_meshes import read_piece_lods
from pyrelago.world.assets.prototype import MeshFile
from pyrelago.world.io.mesh.triangles import Mesh
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World


class Surroundings(NamedTuple):
    """The scenery at one moment."""

    resident: ResidentIsland
    relief: Relief
    horizon: tuple[Silhouette, ...]
    visit: object
    """Differs for each visit, even to the same island."""
    models: Mapping[MeshFile, tuple[Mesh, ...]]
    """The prefabs' imported meshes, as far as they have come."""

    def is_elsewhere(self, x: float, z: float) -> bool:
        """Whether a place is on one of the other islands."""
        return not self.resident.island.grid.cell_at(x, z) and any(one.grid.cell_at(x, z) for one in self.horizon)


class Scenery:
    changed = Signal()

    def __init__(self, workers: WorkerPool, world: World, island: Island) -> None:
        self._workers = workers
        self.tally = CacheStats()
        self.horizon = Horizon(workers, self.tally)
        self.horizon.changed.connect(self.changed.emit)
        self._relief: BackgroundValue[Relief] = BackgroundValue(workers)
        self._relief.changed.connect(self.changed.emit)
        self._models: StreamingCache[MeshFile, tuple[Mesh, ...]] = StreamingCache(workers, read_piece_lods, self.tally)
        self._models.changed.connect(self.changed.emit)
        self._hour = DEFAULT_HOUR
        self._whole_world = self._looked_out = False
        self._arrive(world, island)

    @property
    def queued(self) -> int:
        """How many loads are still to come."""
        return self.stream.queued + self.horizon.queued + self._relief.working + len(self._models.pending)

    @property
    def errors(self) -> list[str]:
        """One message for each file in use that has proved unreadable."""
        models = (
            str(fault) for file, fault in self._models.errors.items() if file.checksum in self._world.prefabs.models
        )
        return [*self.stream.errors, *models]

    def travel(self, world: World, island: Island) -> None:
        """Release the island that is on show, and load this one."""
        self.stream.changed.disconnect(self._on_stream)
        self.stream.close()
        self._relief.set(None, None)
        self._arrive(world, island)

    def update(self, world: World, island: Island) -> None:
        """Take up an edit."""
        self.stream.update(world, island)
        self._world = world
        self._ask_for_the_rest()

    def set_hour(self, hour: float) -> None:
        if hour != self._hour:
            self._hour = hour
            self._ask_for_relief()

    def show_whole_world(self, whole: bool) -> None:
        """Whether every island's silhouette is wanted, for the map, or only those in sight."""
        self._whole_world = whole
        self._ask_for_the_rest()

    def surroundings(self) -> Surroundings | None:
        """None until the island can be shown."""
        resident = self.stream.resident() if self.stream.ready else None
        relief = self._relief.value
        return (
            Surroundings(resident, relief, self.horizon.in_sight, self._visit, self._models.resident)
            if resident and relief
            else None
        )

    def memory_uses(self) -> Iterator[MemoryUse]:
        yield from self.stream.uses()
        yield from self.horizon.uses()
        yield MemoryUse(
            MemoryType.RAM,
            None,
            "meshes",
            sum(one.nbytes for levels in self._models.resident.values() for mesh in levels for one in mesh),
        )
        if self._relief.value:
            yield MemoryUse(MemoryType.RAM, self.stream.island.id, "overviews", self._relief.value.texels.nbytes)

    def _arrive(self, world: World, island: Island) -> None:
        self._world = world
        self._visit = object()
        self.stream: IslandStream = IslandStream(self._workers, world, island, self.tally)
        self.stream.changed.connect(self._on_stream)
        self._ask_for_the_rest()

    def _on_stream(self) -> None:
        self._ask_for_relief()
        if not self._looked_out:
            self._look_out()
        self.changed.emit()

    def _ask_for_the_rest(self) -> None:
        self._models.request(self._world.prefabs.models.values())
        self._ask_for_relief()
        self._look_out()

    def _look_out(self) -> None:
        """The other islands wait until this one can be shown."""
        self._looked_out = self.stream.ready
        if self._looked_out:
            self.horizon.update(self._world, self.stream.island, everything=self._whole_world)

    def _ask_for_relief(self) -> None:
        if survey := self.stream.overview_cache:
            light = daylight(self._hour).toward_light
            inputs = (survey.island.height, survey.island.plants, survey.prototype_heights_m, light)
            self._relief.request(inputs, lambda old, progress: Relief.of(survey, light, old))
