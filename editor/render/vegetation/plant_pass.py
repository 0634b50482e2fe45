"""Draws an island's plants: the resident chunks, the woods beyond them, and their shadows."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.models.store import ModelStore
from pyrelago.editor.render.quality import RenderTier
from pyrelago.editor.render.shadows import ShadowView, shadow_square
from pyrelago.editor.render.vegetation.atlas import PlantAtlas
from pyrelago.editor.render.vegetation.culling import (
    BATCH_ATTRIBUTES,
    IMPOSTORS,
    MODELS,
    PLANT_GROUP,
    STILL,
    SWAYING,
    Batches,
    CullingView,
    collect_shadow_casters,
    cull_plants,
    group_by_chunk,
)
from pyrelago.editor.render.vegetation.model_plants import ModelPlants
from pyrelago.editor.render.vegetation.plant_list import PlantList
from pyrelago.streaming.budget import MemoryType, MemoryUse
from pyrelago.streaming.island_stream import ResidentIsland
from pyrelago.streaming.ranges import SWAY_RADIUS_M
from pyrelago.streaming.vegetation import PLANT_INSTANCE
from pyrelago.world.core.arrays import Array, read_only
from pyrelago.world.model.island import Island
from pyrelago.world.vegetation.plants import CHUNK_M, chunk_counts

_INITIAL_BATCH_ROWS = 16_384
_INITIAL_LIST_CAPACITY = 200_000
_BRUSH_EVERYWHERE = (0.0, 0.0, 1e9)
_NO_CHUNKS = np.zeros((1, 1), np.bool_)
_SIDES = np.array([(1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)], np.float64)
_SHADOW_SCORCH_STEP_S = 2.0
"""While there is a fire, the full tier redraws the shadows this often, since leaves burn away."""


def empty_batches(capacity: int) -> Batches:
    """Return an array for each batch, with room for this many instances."""
    swaying, still, impostors, models = (
        np.zeros((capacity, sum(attributes.values())), np.float32) for attributes in BATCH_ATTRIBUTES
    )
    return swaying, still, impostors, models


class PlantPass:
    """Culls an island's plants each frame, and draws them in instanced batches."""

    def __init__(
        self, pool: GpuPool, island: Island, painter: Painter, resident: ResidentIsland, store: ModelStore
    ) -> None:
        self._store = store
        self._models = ModelPlants(store, painter, for_shadows=False)
        self._model_casters = ModelPlants(store, painter, for_shadows=True)
        self._island_id = island.id
        self._painter = painter
        self._atlas = PlantAtlas(island.id, painter, resident.models)
        self._near = self._new_list(island)
        self._woods = np.empty(0, PLANT_INSTANCE)
        self._wood_groups = np.empty(0, PLANT_GROUP)
        self._batches = empty_batches(_INITIAL_BATCH_ROWS)
        self._buffers = [pool.instances("plants", **attributes) for attributes in BATCH_ATTRIBUTES[:MODELS]]
        self._casters = pool.instances("shadows", **BATCH_ATTRIBUTES[IMPOSTORS])
        self._mesh_casters = pool.instances("shadows", **BATCH_ATTRIBUTES[STILL])
        self._lod_bias = 1.0
        """A factor on the sizes from which plants are meshes, which rises to keep within the meshlet budget."""

    def update(self, resident: ResidentIsland) -> None:
        """Take up changes to the resident chunks, the far woods and the loaded prototypes."""
        woods = resident.overview_cache.landmark_trees
        models_changed = self._atlas.models is not resident.models and self._atlas.models != resident.models
        if models_changed:
            self._atlas.pool.delete()
            self._atlas = PlantAtlas(self._island_id, self._painter, resident.models)
            self._near = self._new_list(resident.island)
        if models_changed or woods is not self._woods:
            self._woods = woods
            self._wood_groups = group_by_chunk(woods, 0, len(woods), self._atlas.shapes)
        self._near.update(resident.plants)

    def prepare(self, frame: Frame) -> None:
        """Cull the plants for this frame, and upload the instances of those in view."""
        counts = self._cull(frame) if frame.scene.shows_plants else [0] * len(self._batches)
        swaying, still, impostors = self._rows_by_batch(frame, counts, self._models)
        if frame.quality.tier is RenderTier.LOW:
            impostors = _nearest_first(impostors, frame)
        for buffer, rows in zip(self._buffers, (swaying, still, impostors), strict=True):
            buffer.fill(rows)

    def draw(self, frame: Frame) -> None:
        """Draw the batches that `prepare` filled."""
        uniforms = {**frame.uniforms, **self._atlas.uniforms}
        fire = frame.defines & {"FIRE"}
        swaying, still, impostors = self._buffers
        for instances, defines in ((swaying, {"FIRE", "SWAY"}), (still, fire)):
            if instances.count:
                self._painter.draw("vegetation/plant", uniforms, self._atlas.corners, instances, defines=defines)
        if self._atlas.level_table.levels:
            self._models.draw(frame, uniforms)
        if impostors.count:
            self._painter.draw("vegetation/impostor", uniforms, self._painter.quad, impostors, defines=fire, strip=True)

    def memory_uses(self) -> Iterator[MemoryUse]:
        """Yield the memory of the atlas and of the arrays that culling uses."""
        yield from self._atlas.pool.memory_uses()
        nbytes = self._near.plants.nbytes + sum(batch.nbytes for batch in self._batches)
        yield MemoryUse(MemoryType.RAM, self._island_id, "plants", nbytes)

    def delete(self) -> None:
        """Delete the GL objects that are not in the island's pool."""
        self._atlas.pool.delete()

    def shadow_key(self, frame: Frame) -> object:
        """Return a value that changes whenever the nearby plants' shadows may, or None if there are no such plants."""
        x, z, half_m = shadow_square(frame)
        rows, columns = (
            range(int((centre - half_m) // CHUNK_M), int((centre + half_m) // CHUNK_M) + 1) for centre in (z, x)
        )
        chunks = self._near.chunks if frame.scene.plants else {}
        near = {key: id(plants) for key, plants in chunks.items() if key[0] in rows and key[1] in columns}
        is_scorched = frame.quality.tier is RenderTier.FULL and "FIRE" in frame.defines
        scorch = is_scorched and (frame.scene.arrival, frame.scene.time_s // _SHADOW_SCORCH_STEP_S)
        models = (
            frame.quality.tier is RenderTier.FULL and bool(self._atlas.level_table.levels) and self._store.shadow_key
        )
        return (near, self._atlas, scorch, models) if near else None

    def draw_shadows(self, frame: Frame, uniforms: Uniforms, view: ShadowView) -> None:
        """Draw the nearby plants into a shadow map: as outlines on the low tier, and else as meshes and impostors."""
        if frame.quality.tier is RenderTier.LOW:
            self._draw_outlines(frame, uniforms, view)
            return
        counts = self._cull_casters(frame, view)
        uniforms = {**uniforms, **self._atlas.uniforms}
        defines = frame.defines & {"FIRE"} | {"SHADOW"}
        _, mesh_rows, impostor_rows = self._rows_by_batch(frame, counts, self._model_casters)
        meshes = self._mesh_casters.fill(mesh_rows)
        impostors = self._casters.fill(impostor_rows)
        if self._atlas.level_table.levels:
            self._model_casters.draw(frame, uniforms)
        if meshes.count:
            self._painter.draw("vegetation/plant", uniforms, self._atlas.corners, meshes, defines=defines)
        if impostors.count:
            self._painter.draw(
                "vegetation/impostor", uniforms, self._painter.quad, impostors, defines=defines, strip=True
            )

    def _rows_by_batch(self, frame: Frame, counts: list[int], models: ModelPlants) -> tuple[Array, Array, Array]:
        """Hand the `MODELS` batch to `models`, and return the other batches' rows, with those that it cannot afford."""
        swaying, still, impostors = (
            _rows_to_draw(self._batches[batch], counts[batch], frame) for batch in range(MODELS)
        )
        plants = self._batches[MODELS][: counts[MODELS]]
        in_order = _nearest_first(plants, frame) if len(plants) else plants
        return swaying, still, models.fill(frame, self._atlas, in_order, impostors)

    def _cull_casters(self, frame: Frame, shadow: ShadowView) -> list[int]:
        """Fill the batches as for a top view whose pixels are the map's texels, from too far away for any to sway."""
        distance_m = 2.0 * SWAY_RADIUS_M
        view = CullingView(
            eye=(shadow.x, 0.0, shadow.z),
            centre=frame.detail_centre,
            brush=(0.0, 0.0, 0.0),
            wind=(0.0, 0.0),
            wind_cell_m=1.0,
            top_view_m=distance_m,
            pixel_angle=shadow.texel_m / distance_m,
            fine_px=float(frame.quality.fine_px),
            mesh_px=1.5 * frame.quality.mesh_px,
            impostor_px=float(frame.quality.impostor_px),
            thinning_m=2 * distance_m,
        )
        sides = np.column_stack([_SIDES, np.full(4, shadow.radius_m)])
        wind = read_only(frame.scene.surroundings.resident.overview_cache.overviews["wind"])
        counts = np.zeros(len(self._batches), np.int64)
        near = self._near
        cull_plants(near.plants, near.groups, _NO_CHUNKS, self._atlas.shapes, sides, wind, view, self._batches, counts)
        totals: list[int] = counts.tolist()
        return self._cull_casters(frame, shadow) if self._make_room(max(totals)) else totals

    def _draw_outlines(self, frame: Frame, uniforms: Uniforms, view: ShadowView) -> None:
        arguments = self._near.plants, self._near.groups, self._atlas.shapes, view.x, view.z, view.radius_m
        count = collect_shadow_casters(*arguments, self._batches[IMPOSTORS])
        if self._make_room(count):
            collect_shadow_casters(*arguments, self._batches[IMPOSTORS])
        instances = self._casters.fill(_rows_to_draw(self._batches[IMPOSTORS], count, frame))
        self._painter.draw(
            "vegetation/plant_shadow", {**uniforms, **self._atlas.uniforms}, self._painter.quad, instances, strip=True
        )

    def _new_list(self, island: Island) -> PlantList:
        return PlantList(
            self._atlas.shapes, chunk_counts(island.grid), _INITIAL_LIST_CAPACITY if island.plants.chunks else 0
        )

    def _make_room(self, rows: int) -> bool:
        """Enlarge the batches if they have fewer rows than this, and return whether they had."""
        needed = rows > len(self._batches[0])
        if needed:
            self._batches = empty_batches(2 * rows)
        return needed

    def _cull(self, frame: Frame) -> list[int]:
        """Fill the batches with the plants in view, and return how many instances each has."""
        scene = frame.scene
        quality = frame.quality
        grid = scene.island.grid
        lod_bias = self._lod_bias if quality.meshlet_budget else 1.0
        view = CullingView(
            eye=frame.eye,
            centre=frame.detail_centre,
            brush=_BRUSH_EVERYWHERE if scene.shows_streaming else frame.brush,
            wind=scene.wind,
            wind_cell_m=float(grid.overview_step * grid.spacing_m),
            top_view_m=scene.camera.top_view_m,
            pixel_angle=frame.pixel_angle,
            fine_px=quality.fine_px * lod_bias,
            mesh_px=quality.mesh_px * lod_bias,
            impostor_px=float(quality.impostor_px),
            thinning_m=float(quality.thinning_m),
        )
        wind = read_only(scene.surroundings.resident.overview_cache.overviews["wind"])
        wood_groups = self._wood_groups[:0] if scene.shows_streaming else self._wood_groups
        counts = np.zeros(len(self._batches), np.int64)
        for plants, groups, skipped in (
            (self._near.plants, self._near.groups, _NO_CHUNKS),
            (self._woods, wood_groups, self._near.has_chunk),
        ):
            cull_plants(plants, groups, skipped, self._atlas.shapes, frame.frustum, wind, view, self._batches, counts)
        totals: list[int] = counts.tolist()
        if self._make_room(max(totals)):
            return self._cull(frame)
        if quality.meshlet_budget:
            load = (totals[SWAYING] + totals[STILL]) / quality.meshlet_budget
            self._lod_bias = max(lod_bias * min(max(load**0.25, 0.95), 1.3), 1.0)
        return totals


def _nearest_first(rows: Array, frame: Frame) -> Array:
    """Sort instances by how far ahead they are, so that the depth test spares the shading of most of a wood."""
    forward = np.array(frame.scene.camera.basis[2], np.float32)
    ahead_m = rows[:, :3] @ forward - np.dot(frame.eye, forward)
    return np.asarray(rows.take(ahead_m.clip(0, 60_000).astype(np.uint16).argsort(kind="stable"), axis=0))


def _rows_to_draw(batch: Array, count: int, frame: Frame) -> Array:
    """Return a batch's first `count` rows. A warm-up frame gets at least one, so that its draw is not skipped."""
    return batch[: max(count, 1) if frame.warming else count]
