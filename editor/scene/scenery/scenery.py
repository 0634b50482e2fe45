"""Streaming what the viewport shows: the current island, its relief, and the islands round it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from psygnal import Signal

from pyrelago.editor.scene.scenery.daylight import DEFAULT_HOUR, daylight
from pyrelago.editor.scene.scenery.relief import Relief
from pyrelago.streaming.background_value import BackgroundValue
from pyrelago.streaming.budget import MemoryType, MemoryUse
from pyrelago.streaming.cache import CacheStats
from pyrelago.streaming.horizon import Horizon, Silhouette
from pyrelago.streaming.island_stream import IslandStream, ResidentIsland
from pyrelago.streaming.models.prefab_stream import LoadedPiece, PrefabStream
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.assets.files import ArtFiles
from pyrelago.world.assets.sources.model import Model
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World


class Surroundings(NamedTuple):
    """A snapshot of the scenery that has been loaded."""

    resident: ResidentIsland
    relief: Relief
    horizon: tuple[Silhouette, ...]
    visit: object
    """A token that is new each time that an island is entered, even the same one."""
    models: Mapping[Model, LoadedPiece]
    """The imported meshes of the prefabs that are placed or previewed, as far as they are loaded."""
    art: ArtFiles
    """The world's images, which the renderer streams itself."""
    gpu_gb: float
    """The budget that textures must fit in."""

    def is_elsewhere(self, x: float, z: float) -> bool:
        """Return whether a position is on one of the other islands."""
        return not self.resident.island.grid.cell_at(x, z) and any(other.grid.cell_at(x, z) for other in self.horizon)


class Scenery:
    """Streams the current island, its relief, the prefabs' meshes and the other islands' silhouettes."""

    changed = Signal()

    def __init__(self, workers: WorkerPool, world: World, island: Island) -> None:
        self._workers = workers
        self.cache_stats = CacheStats()
        self.horizon = Horizon(workers, self.cache_stats)
        self.horizon.changed.connect(self.changed.emit)
        self._relief: BackgroundValue[Relief] = BackgroundValue(workers)
        self._relief.changed.connect(self.changed.emit)
        self.models = PrefabStream(workers, self.cache_stats)
        self.models.cache.changed.connect(self.changed.emit)
        self._hour = DEFAULT_HOUR
        self._whole_world = False
        self._horizon_requested = False
        self._open_island(world, island)

    @property
    def queued(self) -> int:
        """How many loads are still to come."""
        return self.stream.queued + self.horizon.queued + self._relief.working + len(self.models.cache.pending)

    @property
    def errors(self) -> list[str]:
        """One message for each file in use that has proved unreadable."""
        return [*self.stream.errors, *self.models.errors]

    def travel(self, world: World, island: Island) -> None:
        """Release the current island, and load this one."""
        self.stream.changed.disconnect(self._on_stream)
        self.stream.close()
        self._relief.set(None, None)
        self.models.clear()
        self._open_island(world, island)

    def update(self, world: World, island: Island) -> None:
        """Follow an edit to the world."""
        self.stream.update(world, island)
        self._world = world
        self._request_all()

    def set_hour(self, hour: float) -> None:
        """Set the time of day for which the relief's shadows are computed."""
        if hour != self._hour:
            self._hour = hour
            self._request_relief()

    def show_whole_world(self, whole: bool) -> None:
        """Set whether every island's silhouette is loaded, for the map, or only those in sight."""
        self._whole_world = whole
        self._request_all()

    def surroundings(self) -> Surroundings | None:
        """Return a snapshot of what is loaded, or None until the island can be shown."""
        resident = self.stream.resident() if self.stream.ready else None
        relief = self._relief.value
        if not (resident and relief):
            return None
        world = self._world
        horizon = self.horizon.visible_silhouettes
        return Surroundings(
            resident, relief, horizon, self._visit, self.models.cache.resident, world.art, world.budgets.gpu_gb
        )

    def memory_uses(self) -> Iterator[MemoryUse]:
        """Yield the memory that each kind of loaded data takes."""
        yield from self.stream.uses()
        yield from self.horizon.uses()
        yield MemoryUse(MemoryType.RAM, self.stream.island.id, "meshes", self.models.nbytes)
        if self._relief.value:
            yield MemoryUse(MemoryType.RAM, self.stream.island.id, "overviews", self._relief.value.texels.nbytes)

    def _open_island(self, world: World, island: Island) -> None:
        self._world = world
        self._visit = object()
        self.stream: IslandStream = IslandStream(self._workers, world, island, self.cache_stats)
        self.stream.changed.connect(self._on_stream)
        self._request_all()

    def _on_stream(self) -> None:
        self._request_relief()
        if not self._horizon_requested:
            self._request_horizon()
        self.changed.emit()

    def _request_all(self) -> None:
        self.models.update(self.stream.island.objects, self._world.prefabs)
        self._request_relief()
        self._request_horizon()

    def _request_horizon(self) -> None:
        """Load the other islands' silhouettes, but only once the current island can be shown."""
        self._horizon_requested = self.stream.ready
        if self._horizon_requested:
            self.horizon.update(self._world, self.stream.island, everything=self._whole_world)

    def _request_relief(self) -> None:
        if cache := self.stream.overview_cache:
            light = daylight(self._hour).toward_light
            inputs = (cache.island.height, cache.island.plants, cache.prototype_heights_m, light)
            self._relief.request(inputs, lambda old, progress: Relief.of(cache, light, old))
