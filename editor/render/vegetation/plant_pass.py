"""Drawing an island's plants: the resident chunks, the woods beyond them, and their shadows."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.shadows import shadow_square
from pyrelago.editor.render.vegetation.atlas import PlantAtlas
from pyrelago.editor.render.vegetation.culling import (
    BATCH_ATTRIBUTES,
    IMPOSTORS,
    PLANT_GROUP,
    STILL,
    SWAYING,
    CullingView,
    collect_shadow_casters,
    cull_plants,
    group_by_chunk,
)
from pyrelago.editor.render.vegetation.plant_list import PlantList
from pyrelago.streaming.budget import MemoryType, MemoryUse
from pyrelago.streaming.island_stream import ResidentIsland
from pyrelago.streaming.vegetation import PLANT_INSTANCE
from pyrelago.world.core.arrays import Array, read_only
from pyrelago.world.model.island import Island
from pyrelago.world.vegetation.plants import CHUNK_M, chunk_counts

_FIRST_ROOM = 16_384
_LIST_ROOM = 200_000
_EVERYWHERE = (0.0, 0.0, 1e9)
_NO_CHUNKS = np.zeros((1, 1), np.bool_)


def empty_batches(room: int) -> tuple[Array, Array, Array]:
    swaying, still, impostors = (np.zeros((room, sum(row.values())), np.float32) for row in BATCH_ATTRIBUTES)
    return swaying, still, impostors


class PlantPass:
    def __init__(self, pool: GpuPool, island: Island, painter: Painter, resident: ResidentIsland) -> None:
        self._island_id = island.id
        self._painter = painter
        self._atlas = PlantAtlas(island.id, painter, resident.models)
        self._near = self._new_list(island)
        self._woods = np.empty(0, PLANT_INSTANCE)
        self._wood_groups = np.empty(0, PLANT_GROUP)
        self._batches = empty_batches(_FIRST_ROOM)
        self._buffers = [pool.instances("plants", **row) for row in BATCH_ATTRIBUTES]
        self._casters = pool.instances("shadows", **BATCH_ATTRIBUTES[IMPOSTORS])
        self._crowding = 1.0
        """What the sizes at which plants become meshes are multiplied by, to keep to the quality's meshlets."""

    def update(self, resident: ResidentIsland) -> None:
        woods = resident.overview_cache.landmark_trees
        if remodelled := self._atlas.models is not resident.models and self._atlas.models != resident.models:
            self._atlas.pool.delete()
            self._atlas = PlantAtlas(self._island_id, self._painter, resident.models)
            self._near = self._new_list(resident.island)
        if remodelled or woods is not self._woods:
            self._woods = woods
            self._wood_groups = group_by_chunk(woods, 0, len(woods), self._atlas.shapes)
        self._near.update(resident.plants)

    def prepare(self, frame: Frame) -> None:
        counts = self._cull(frame) if frame.scene.shows_plants else (0, 0, 0)
        for buffer, rows, count in zip(self._buffers, self._batches, counts, strict=True):
            buffer.fill(rows[: max(count, frame.warming)])

    def draw(self, frame: Frame) -> None:
        uniforms = {**frame.uniforms, **self._atlas.uniforms}
        fire = frame.defines & {"FIRE"}
        swaying, still, impostors = self._buffers
        for instances, defines in ((swaying, fire | {"SWAY"}), (still, fire)):
            if instances.count:
                self._painter.draw("plant", uniforms, self._atlas.corners, instances, defines=defines)
        if impostors.count:
            self._painter.draw("impostor", uniforms, self._painter.quad, impostors, defines=fire, strip=True)

    def memory_uses(self) -> Iterator[MemoryUse]:
        yield from self._atlas.pool.memory_uses()
        yield MemoryUse(
            MemoryType.RAM,
            self._island_id,
            "plants",
            self._near.plants.nbytes + sum(one.nbytes for one in self._batches),
        )

    def delete(self) -> None:
        self._atlas.pool.delete()

    def shadow_key(self, frame: Frame) -> object:
        """Differs whenever the near plants' shadows may. With no such plants it is None."""
        x, z, half_m = shadow_square(frame)
        rows, columns = (range(int((at - half_m) // CHUNK_M), int((at + half_m) // CHUNK_M) + 1) for at in (z, x))
        chunks = self._near.chunks if frame.scene.plants else {}
        near = {key: id(plants) for key, plants in chunks.items() if key[0] in rows and key[1] in columns}
        return (near, self._atlas) if near else None

    def draw_shadows(self, frame: Frame, uniforms: Uniforms) -> None:
        """Lay each near plant's outline on the map of shadows."""
        plants = self._near.plants, self._near.groups, self._atlas.shapes, *shadow_square(frame)
        count = collect_shadow_casters(*plants, self._batches[IMPOSTORS])
        if self._make_room(count):
            collect_shadow_casters(*plants, self._batches[IMPOSTORS])
        instances = self._casters.fill(self._batches[IMPOSTORS][: max(count, frame.warming)])
        self._painter.draw("shade", {**uniforms, **self._atlas.uniforms}, self._painter.quad, instances, strip=True)

    def _new_list(self, island: Island) -> PlantList:
        return PlantList(self._atlas.shapes, chunk_counts(island.grid), _LIST_ROOM if island.plants.chunks else 0)

    def _make_room(self, rows: int) -> bool:
        """Returns whether more was needed."""
        if needed := rows > len(self._batches[0]):
            self._batches = empty_batches(2 * rows)
        return needed

    def _cull(self, frame: Frame) -> list[int]:
        """Returns how many instances each batch has."""
        scene = frame.scene
        quality = frame.quality
        shapes = self._atlas.shapes
        grid = scene.island.grid
        wind = read_only(scene.surroundings.resident.overview_cache.overviews["wind"])
        crowding = self._crowding if quality.meshlet_budget else 1.0
        limits = (
            quality.fine_px * crowding,
            quality.mesh_px * crowding,
            float(quality.impostor_px),
            float(quality.thinning_m),
        )
        where = (
            frame.eye,
            frame.detail_centre,
            _EVERYWHERE if scene.shows_streaming else frame.brush,
            scene.wind,
        )
        view = CullingView(*where, float(grid.overview_step * grid.spacing_m), frame.pixel_angle, *limits)
        counts = np.zeros(3, np.int64)
        woods = self._wood_groups[:0] if scene.shows_streaming else self._wood_groups
        cull_plants(
            self._near.plants, self._near.groups, _NO_CHUNKS, shapes, frame.frustum, wind, view, self._batches, counts
        )
        cull_plants(
            self._woods,
            woods,
            self._near.has_chunk,
            shapes,
            frame.frustum,
            wind,
            view,
            self._batches,
            counts,
        )
        found: list[int] = counts.tolist()
        if self._make_room(max(found)):
            return self._cull(frame)
        if quality.meshlet_budget:
            excess = (found[SWAYING] + found[STILL]) / quality.meshlet_budget
            self._crowding = max(crowding * min(max(excess**0.25, 0.95), 1.3), 1.0)
        return found
