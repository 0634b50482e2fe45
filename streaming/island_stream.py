"""Streaming the current island's overviews, regions and plants as the camera moves and edits are made."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial

from psygnal import Signal

from pyrelago.streaming.background_value import BackgroundValue
from pyrelago.streaming.budget import MemoryType, MemoryUse
from pyrelago.streaming.cache import CacheStats
from pyrelago.streaming.overview_cache import OverviewCache
from pyrelago.streaming.plant_stream import PlantStream
from pyrelago.streaming.ranges import TileState, chunk_at
from pyrelago.streaming.region_stream import RegionStream
from pyrelago.streaming.terrain import ResidentTerrain
from pyrelago.streaming.vegetation import LoadedPrototype
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.region import Region
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World


@dataclass(frozen=True, eq=False)
class ResidentIsland:
    """A snapshot of the parts of an island that were in memory at one moment.

    They stay in memory for as long as the snapshot is kept.
    """

    island: Island
    overview_cache: OverviewCache
    region_states: Mapping[TileKey, TileState]
    """The state of each wanted region, nearest first."""
    chunk_states: Mapping[TileKey, TileState]
    """The state of each wanted plant chunk, nearest first."""
    damaged_regions: set[TileKey]
    region_values: Mapping[Region, Array]
    plants: Mapping[TileKey, Array]
    """Each chunk's `PLANT_INSTANCE` records."""
    models: Mapping[int, LoadedPrototype]
    """The plants' meshes, by prototype index."""

    @cached_property
    def terrain(self) -> ResidentTerrain:
        """The island's layers, in a form that the main thread can read without waiting for a file."""
        return ResidentTerrain.from_island(self.island, self.overview_cache.overviews)


class IslandStream:
    """Keeps one island's overviews, and the regions and plants near the camera, in memory.

    A stream and its caches last for one visit: coming back to an island loads it afresh.
    """

    changed = Signal()

    def __init__(self, workers: WorkerPool, world: World, island: Island, stats: CacheStats) -> None:
        self.island = island
        self._world = world
        self.regions = RegionStream(workers, island, stats)
        self._plants = PlantStream(workers, island.grid, stats)
        self.ready = False
        """Whether the overviews and prototypes have loaded. Regions and chunks load while the island is shown."""
        self._overview_cache: BackgroundValue[OverviewCache] = BackgroundValue(workers)
        self._camera_chunk: TileKey | None = None
        self._resident: ResidentIsland | None = None
        self._overview_cache.changed.connect(self._on_overviews)
        self.regions.cache.changed.connect(self._on_regions)
        self._plants.chunks.changed.connect(self._emit_changed)
        self._plants.meshes.changed.connect(self._emit_changed)
        self._update_overviews()

    @property
    def overview_cache(self) -> OverviewCache | None:
        """The island's overviews, or None until they have loaded."""
        return self._overview_cache.value

    @property
    def progress(self) -> tuple[str, float]:
        """The loading screen's message, and the share of the first load that is done."""
        if self.overview_cache is None:
            return "Reading the overviews", 0.1
        share_left = len(self._plants.meshes.pending) / max(len(self.overview_cache.prototypes), 1)
        return "Loading the prototypes", 1 - 0.8 * share_left

    @property
    def queued(self) -> int:
        """How many loads have not finished."""
        plants = len(self._plants.chunks.pending) + len(self._plants.meshes.pending)
        return len(self.regions.cache.pending) + plants + self._overview_cache.working

    @property
    def errors(self) -> list[str]:
        """One message for each unreadable file that the island still uses."""
        return list(dict.fromkeys(map(str, (*self.regions.errors, *self._plants.errors))))

    def update(self, world: World, island: Island) -> None:
        """Switch to an edited version of the island, and reload what has changed."""
        if island is not self.island or world.prototypes is not self._world.prototypes:
            self.island = island
            self._world = world
            self._update_overviews()
            self._update_streams()

    def move_camera(self, x: float, z: float) -> None:
        """Stream round a new camera position. Nothing is done while the camera stays in one chunk."""
        chunk = chunk_at(self.island.grid, x, z)
        if chunk != self._camera_chunk:
            self._camera_chunk = chunk
            self.regions.move_camera(chunk)
            self._plants.move_camera(chunk)
            self._emit_changed()

    def resident(self) -> ResidentIsland | None:
        """Return a snapshot of what is in memory, or None until the overviews have loaded."""
        if self._resident is None and self.overview_cache:
            self._resident = ResidentIsland(
                self.island,
                self.overview_cache,
                region_states=self.regions.states(),
                chunk_states=self._plants.states(),
                damaged_regions=self.regions.damaged,
                region_values=self.regions.cache.resident,
                plants=self._plants.instances(),
                models=self._plants.models,
            )
        return self._resident

    def uses(self) -> Iterator[MemoryUse]:
        """List the memory that the stream holds."""
        use = partial(MemoryUse, MemoryType.RAM, self.island.id)
        yield use("regions", sum(region.nbytes for region in self.regions.cache.resident if region.source))
        yield use("plants", sum(instances.nbytes for instances in self._plants.chunks.resident.values()))
        yield use("meshes", sum(model.nbytes for model in self._plants.models.values()))
        yield use("overviews", self.overview_cache.nbytes if self.overview_cache else 0)

    def close(self) -> None:
        """Cancel the loads, and release all that is in memory."""
        self._overview_cache.set(None, None)
        self.regions.close()
        self._plants.close()
        self._resident = None

    def _update_overviews(self) -> None:
        previous = self.overview_cache
        inputs = (self.island, self._world.prototype_heights_m)
        if previous and previous.can_update_instantly(*inputs):
            self._overview_cache.set(inputs, OverviewCache.build(*inputs, previous))
        else:
            self._overview_cache.request(inputs, partial(OverviewCache.build, *inputs))

    def _update_streams(self) -> None:
        """Hand the island to the region and plant streams.

        This waits for the first overviews, since their worker is what lists the island's files.
        """
        if self.overview_cache:
            self.regions.update(self.island)
            self._plants.update(self.regions.intact_island(), self._world.prototypes, self.overview_cache.prototypes)
            self._resident = None

    def _on_overviews(self) -> None:
        self._update_streams()
        self.regions.add_errors(self.overview_cache.errors if self.overview_cache else {})
        self._emit_changed()

    def _on_regions(self) -> None:
        if self.regions.cache.errors:
            self._update_streams()  # plants do not stand on a damaged region
        self._emit_changed()

    def _emit_changed(self) -> None:
        self.ready |= self.overview_cache is not None and not self._plants.meshes.pending
        self._resident = None
        self.changed.emit()
