"""Draws the current island, and owns its GPU resources."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from pyrelago.editor.render.cascades import ShadowCascades
from pyrelago.editor.render.fire.fire_pass import FirePass
from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.allocator import TextureAllocator
from pyrelago.editor.render.gl.buffers import GpuBuffer
from pyrelago.editor.render.gl.painter import Painter
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.targets import Framebuffer
from pyrelago.editor.render.gl.textures import odd_size
from pyrelago.editor.render.models.store import ModelStore
from pyrelago.editor.render.objects.object_pass import ObjectPass
from pyrelago.editor.render.quality import RenderTier
from pyrelago.editor.render.shadows import GroundShadowMap
from pyrelago.editor.render.terrain import texels
from pyrelago.editor.render.terrain.far_textures import FarTextures
from pyrelago.editor.render.terrain.ground_textures import GroundTextures
from pyrelago.editor.render.terrain.near_textures import NearTextures
from pyrelago.editor.render.terrain.patches import BOTH, FAR, NEAR, PATCH_QUADS, PatchTree, patch_mesh
from pyrelago.editor.render.vegetation.plant_pass import PlantPass
from pyrelago.editor.render.water_pass import WaterPass
from pyrelago.editor.scene.scene import Scene, ShaderOverlay
from pyrelago.fire.solver.result import ARRIVAL
from pyrelago.streaming.budget import MemoryUse
from pyrelago.streaming.island_stream import ResidentIsland
from pyrelago.streaming.ranges import StreamingRange, TileState
from pyrelago.streaming.textures.stream import UploadBudget
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.layer import Layer
from pyrelago.world.vegetation.plants import CHUNK_M, chunk_counts

_MAX_BLENDED_PIXEL_M = 0.15
"""Where even a patch's nearest pixel is wider than this, the generated patterns gain nothing from being blended."""
_ONE_PATCH = np.array([[0, 0, 1]])


class IslandPass:
    """Draws an island's terrain, plants, objects and shadows. It lives until the user travels to another island."""

    def __init__(self, scene: Scene, painter: Painter, allocator: TextureAllocator) -> None:
        island = scene.island
        grid = scene.island.grid
        self.visit = scene.surroundings.visit
        self._painter = painter
        self._pool = GpuPool(island.id)
        self._patches = PatchTree(grid)
        pool = self._pool
        meshes = {stride: patch_mesh(stride) for stride in (1, 2)}
        self._water = WaterPass(pool, painter, grid)
        self.near = NearTextures(pool, grid, self._patches, self._water.textures)
        self._far = FarTextures(pool, grid, self._patches)
        self.ground_textures = GroundTextures(pool, allocator)
        self._meshes = {
            stride: (pool.vertices("terrain", a_vertex=3).fill(vertices), pool.indices("terrain").fill(triangles))
            for stride, (vertices, triangles) in meshes.items()
        }
        self._instances = [pool.instances("terrain", a_patch=3) for _ in (NEAR, BOTH, FAR)]
        self._blended_instances = pool.instances("terrain", a_patch=3)
        self.models = ModelStore(island.id, allocator)
        self._plants = PlantPass(pool, island, painter, scene.surroundings.resident, self.models)
        self._objects = ObjectPass(pool, painter, self.models)
        self._ground_shadows = GroundShadowMap(pool, painter, self._plants, self._objects)
        self._cascades = ShadowCascades(pool, painter, self._plants, self._objects)
        self.fire = FirePass(island.id, pool, painter)
        self._no_fire = Layer(ARRIVAL, grid)
        self._palette = scene.palette
        self._material_table = texels.material_table(scene.palette)
        self._relief: object = None
        self._states_written_for: ResidentIsland | None = None
        rows, columns = map(odd_size, chunk_counts(grid))
        self._uniforms: dict[str, Any] = {
            **self.near.uniforms,
            **self._far.uniforms,
            "u_relief": pool.texture("terrain", (1, 1)),
            "u_states": pool.texture("overlays", (rows, columns), interpolation="nearest"),
            "u_tiles": (CHUNK_M, StreamingRange.for_regions(grid).tile_m, columns, rows),
        }

    def update(self, scene: Scene, budget_s: float, texture_budget: UploadBudget) -> bool:
        """Upload what has changed, but only request textures. Return whether the GPU has caught up with the rest."""
        resident = scene.surroundings.resident
        relief = scene.surroundings.relief
        if scene.palette is not self._palette:
            self._palette = scene.palette
            self._material_table = texels.material_table(scene.palette)
        arrival = scene.tint.ground if scene.tint else scene.arrival or self._no_fire
        if relief is not self._relief:
            self._relief = relief
            self._uniforms["u_relief_window"] = relief.window
            self._uniforms["u_relief"].replace(relief.texels)
        if resident is not self._states_written_for and scene.overlays & {ShaderOverlay.REGIONS, ShaderOverlay.CHUNKS}:
            self._upload_tile_states(resident)
        self._far.update(resident.overview_cache, arrival, self._material_table, resident.damaged_regions)
        self._water.textures.write_far(resident.overview_cache.water, self.near.shape)
        has_models = self.models.update(scene, texture_budget)
        self._plants.update(resident)
        self._objects.update(scene)
        uploaded = self.near.update(resident, arrival, self._material_table, budget_s)
        use = self.near.material_use
        use.see_overview(resident.overview_cache.overviews["material"])
        with texture_budget.spending():
            self.ground_textures.request(scene.palette, scene.surroundings.art, use.indices, scene.surroundings.gpu_gb)
        east_m, south_m = (
            float(at - origin) for at, origin in zip(scene.streaming_from, scene.island.grid.origin, strict=True)
        )
        return self.near.centre_on(east_m, south_m, at_once=budget_s == np.inf) and uploaded and has_models

    def upload_textures(self, budget: UploadBudget) -> bool:
        """Bring the requested textures to the GPU as far as a budget goes. Return whether the picture has changed."""
        return self.models.textures.upload(budget) | self.ground_textures.upload(budget)

    def prepare(self, frame: Frame) -> None:
        """Cull the terrain and plants, draw the shadow map and step the fluid. It changes the bound render target."""
        tiers = self._patches.visible(
            frame.eye, frame.lod_height_m, frame.frustum, frame.quality.detail, self.near.detail_circle
        )
        self._water.prepare(frame, tiers)
        blended = []
        for textures, (patches, instances) in enumerate(zip(tiers, self._instances, strict=True)):
            if frame.quality.simple_ground or textures == FAR or frame.defines - {"FIRE"}:
                instances.fill(_ONE_PATCH if frame.warming else patches)
            else:
                is_blended = self._are_blended(frame, patches)
                blended.append(patches[is_blended])
                instances.fill(patches[~is_blended])
        self._blended_instances.fill(np.concatenate([_ONE_PATCH[: frame.warming], *blended]))
        frame.uniforms.update(self._uniforms)
        frame.uniforms.update(self.ground_textures.uniforms)
        self.models.prepare(frame)
        self._objects.prepare(frame)
        self._plants.prepare(frame)
        shadows = self._ground_shadows if frame.quality.tier is RenderTier.LOW else self._cascades
        shadows.prepare(frame)
        frame.uniforms.update(shadows.uniforms)
        self.fire.prepare(frame)

    def draw(self, frame: Frame) -> None:
        """Draw the objects, plants and terrain. The terrain goes last, since the others hide much of it."""
        self._objects.draw(frame)
        self._plants.draw(frame)
        vertices, triangles = self._meshes[frame.quality.stride]
        for instances, defines in self._terrain_batches(frame):
            if instances.count:
                self._painter.draw(
                    "terrain/terrain", frame.uniforms, vertices, instances, indices=triangles, defines=defines
                )
        self._water.draw_holes(frame, vertices, triangles)

    def draw_water(self, frame: Frame) -> None:
        """Blend the rivers and lakes over all that is opaque, and the sea."""
        self._water.draw_water(frame, *self._meshes[frame.quality.stride])

    def draw_selection(self, frame: Frame, onto: Framebuffer) -> None:
        """Outline the selected objects over the finished world. It changes the bound render target."""
        self._objects.draw_outline(frame, onto)

    def memory_uses(self) -> Iterator[MemoryUse]:
        """Yield the memory that each of the island's resources takes."""
        yield from self._pool.memory_uses()
        yield from self.ground_textures.memory_uses()
        yield from self.models.memory_uses()
        yield from self._plants.memory_uses()
        yield from self._objects.memory_uses()
        yield from self.fire.memory_uses()

    def delete(self) -> None:
        """Free all the island's GPU resources."""
        self.ground_textures.delete()
        self.models.delete()
        self._plants.delete()
        self._objects.delete()
        self.fire.delete()
        self._pool.delete()

    def _are_blended(self, frame: Frame, patches: Array) -> Array:
        """Return whether each patch has its textures blended, or takes one coarse sample of them."""
        if frame.quality.tier is RenderTier.FULL or self.ground_textures.has_team_textures:
            return np.ones(len(patches), np.bool_)
        spacing_m = frame.scene.island.grid.spacing_m
        half_m = patches[:, 2:] * (PATCH_QUADS * spacing_m / 2)
        gaps_m = (abs(patches[:, :2] * spacing_m + half_m - frame.eye[::2]) - half_m).clip(0)
        distances_m = frame.scene.camera.top_view_m or np.hypot(np.hypot(*gaps_m.T), frame.lod_height_m)
        return np.broadcast_to(distances_m * frame.pixel_angle <= _MAX_BLENDED_PIXEL_M, len(patches))

    def _terrain_batches(self, frame: Frame) -> Iterator[tuple[GpuBuffer, frozenset[str]]]:
        """Yield the patches with the defines to draw them with, nearest first.

        Each variant lengthens the start, so those that are seldom drawn or cover little do more than they must.
        """
        is_low = frame.quality.tier is RenderTier.LOW
        near, both, far = self._instances
        if frame.defines - {"FIRE"}:
            defines = frame.defines | {"FIRE"} | ({"SIMPLE_GROUND"} if is_low else self.ground_textures.defines)
            yield from ((instances, defines) for instances in self._instances)
            return
        yield self._blended_instances, frame.defines | self.ground_textures.defines
        if is_low or not frame.warming:
            yield near, frame.defines | {"NEAR_ONLY", "SIMPLE_GROUND"}
            yield both, frame.defines | {"FIRE", "SIMPLE_GROUND"}
        yield far, frame.defines | {"FAR_ONLY"}

    def _upload_tile_states(self, resident: ResidentIsland) -> None:
        """Write the streaming overlay's texture: each chunk's state in red, and each region's in green."""
        self._states_written_for = resident
        states = np.zeros((*self._uniforms["u_states"].shape, 4), np.uint8)
        regions = {**resident.region_states, **dict.fromkeys(resident.damaged_regions, TileState.MISSING)}
        for channel, tiles in enumerate((resident.chunk_states, regions)):
            for (row, column), state in tiles.items():
                states[min(row, len(states) - 1), min(column, states.shape[1] - 1), channel] = state
        self._uniforms["u_states"].write(states)
