"""Draws an island's props and buildings."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import CLEAR_COLOUR, DrawMode, Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.targets import Framebuffer, RenderTarget
from pyrelago.editor.render.models.store import ModelStore
from pyrelago.editor.render.objects.instance_buffers import InstanceBuffers, MeshInstances
from pyrelago.editor.render.objects.mesh_buffers import MeshBuffers, MeshLevels
from pyrelago.editor.render.objects.piece_instances import BOX, PIECE_ATTRIBUTES, PREVIEW, PieceInstances
from pyrelago.editor.render.objects.placed_pieces import PlacedPieces
from pyrelago.editor.render.quality import RenderTier
from pyrelago.editor.render.shadows import ShadowView
from pyrelago.editor.scene.drawables import PlacementPreview
from pyrelago.editor.scene.scene import Scene
from pyrelago.editor.scene.selected import SelectedObject
from pyrelago.streaming.budget import MemoryUse
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.parts import NO_INDEX, build_part_table

_MIN_OUTLINED_PX = 1.5
"""A selected piece is outlined as if it were at least this thick, so that it shows from any distance."""


class ObjectPass:
    """Draws the placed objects and the placement preview, as instanced boxes, cylinders and imported meshes.

    Each piece's row has the times at which it catches and falls, so moving the playhead uploads nothing.
    """

    def __init__(self, pool: GpuPool, painter: Painter, store: ModelStore) -> None:
        self._painter = painter
        self._store = store
        self._meshes = MeshBuffers(pool)
        self._placed_buffers = InstanceBuffers(store, painter)
        self._preview_buffers = InstanceBuffers(store, painter)
        self._own_pools = self._meshes.pool, self._placed_buffers.pool, self._preview_buffers.pool
        self._warm_up_instances = MeshInstances(pool)
        for buffer in (self._warm_up_instances.all, self._warm_up_instances.selected):
            buffer.fill(np.zeros((1, 4 * len(PIECE_ATTRIBUTES))))
        self._selection_mask = RenderTarget(pool)
        self._placed: PlacedPieces | None = None
        self._shadow_version = 0
        self._uploaded_preview: PlacementPreview | None = None
        self._preview: PieceInstances | None = None

    def update(self, scene: Scene) -> None:
        """Upload the objects, the imported meshes and the preview, where they differ from the last scene's."""
        if self._placed is None or not self._placed.can_follow(scene):
            self._placed = PlacedPieces(scene)
            self._shadow_version += 1
        self._shadow_version += self._placed.follow(scene) + self._meshes.update(scene)
        self._placed_buffers.upload(self._placed.pieces, scene.prefabs.models)
        if scene.placement_preview != self._uploaded_preview:
            self._update_preview(scene)
        if self._preview:
            self._preview_buffers.upload(self._preview, (scene.placement_preview or scene).prefabs.models)

    def prepare(self, frame: Frame) -> None:
        """Cull the pieces that have sources, and choose their levels of detail."""
        if not frame.warming:
            self._placed_buffers.models.prepare(frame)
            self._preview_buffers.models.prepare(frame)

    def shadow_key(self, frame: Frame) -> object:
        """Return a value that changes whenever the objects' shadows may, or None if there are no objects."""
        if not (self._placed and len(self._placed.pieces.rows)):
            return None
        time_s = frame.scene.time_s
        margin_s = 0 if frame.quality.tier is RenderTier.LOW else frame.scene.fire_settings.fall_s / 2
        landed, begun = self._placed.landings_s.searchsorted((time_s - margin_s, time_s + margin_s)).tolist()
        models = self._placed.pieces.source_spans and self._store.shadow_key
        return self._shadow_version, models, landed, time_s if begun > landed else None

    def draw_shadows(self, frame: Frame, uniforms: Uniforms, view: ShadowView) -> None:
        """Draw the objects into a shadow map. The low tier redraws it once for each fall, at the halfway point."""
        settings = frame.scene.fire_settings
        fall_s = settings.fall_s / 2 if frame.quality.tier is RenderTier.LOW else settings.fall_s
        uniforms = {**uniforms, "u_falling": (fall_s, settings.rubble_m)}
        for mesh, instances in self._batches(frame, self._placed_buffers):
            self._painter.draw(
                "objects/piece_mask", uniforms, mesh.coarse, instances.all, defines=["SHADOW"], vertex="objects/piece"
            )
        if _may_have_sources(frame):
            self._placed_buffers.models.draw_shadows(frame, uniforms, view)

    def draw(self, frame: Frame) -> None:
        """Draw the objects as they stand, burn or lie at the playhead, and the preview."""
        settings = frame.scene.fire_settings
        uniforms = {
            **frame.uniforms,
            "u_burning": (settings.grow_s, settings.die_s, settings.starved, settings.fail_share),
            "u_falling": (settings.fall_s, settings.rubble_m),
            "u_clicked": _clicked_part(frame.scene),
        }
        for mesh, instances in self._batches(frame, self._placed_buffers, self._preview_buffers):
            if not frame.warming:
                instances.prepare(frame, has_levels=mesh.fine is not mesh.coarse)
            for vertices, buffer in ((mesh.coarse, instances.all), (mesh.fine, instances.fine)):
                if buffer.count:
                    self._painter.draw("objects/piece", uniforms, vertices, buffer, defines=mesh.defines)
        if _may_have_sources(frame):
            self._placed_buffers.models.draw(frame, uniforms)
            self._preview_buffers.models.draw(frame, uniforms)

    def draw_outline(self, frame: Frame, onto: Framebuffer) -> None:
        """After `draw`, outline the selected objects over the finished world, whatever is in front of them."""
        painter = self._painter
        batches = [batch for batch in self._batches(frame, self._placed_buffers) if batch[1].selected.count]
        models = self._placed_buffers.models
        if not (batches or models.has_selection):
            return
        settings = frame.scene.fire_settings
        supersampling = max(frame.quality.scale, 1)
        width, height = (max(round(side / supersampling), 1) for side in frame.size)
        uniforms = {
            **frame.uniforms,
            "u_falling": (settings.fall_s, settings.rubble_m),
            "u_min_px": _MIN_OUTLINED_PX * supersampling,
            "u_selection_mask": self._selection_mask.texture,
        }
        painter.set_target(self._selection_mask.framebuffer((width, height)), DrawMode.COPY, clear=CLEAR_COLOUR)
        for mesh, instances in batches:
            for vertices, buffer in ((mesh.coarse, instances.selected), (mesh.fine, instances.fine)):
                if buffer.count:
                    painter.draw(
                        "objects/piece_mask", uniforms, vertices, buffer, defines=["SELECTION"], vertex="objects/piece"
                    )
        if _may_have_sources(frame):
            models.draw_selection(frame, uniforms)
        painter.set_target(onto, DrawMode.SCREEN_OVERLAY)
        painter.draw_quad("objects/outline", uniforms)

    def memory_uses(self) -> Iterator[MemoryUse]:
        """Yield the GPU memory of the imported meshes and of the instances, which have pools of their own."""
        for pool in self._own_pools:
            yield from pool.memory_uses()

    def delete(self) -> None:
        """Delete the GL objects that are not in the island's pool."""
        for pool in self._own_pools:
            pool.delete()

    def _update_preview(self, scene: Scene) -> None:
        self._uploaded_preview = preview = scene.placement_preview
        if preview:
            parts = build_part_table(IslandObjects(preview.placements), preview.prefabs)
        else:
            parts = build_part_table(IslandObjects(()), scene.prefabs)
        self._preview = PieceInstances(parts, parts.ground_heights_m(scene.ground))
        self._preview.set_values(np.arange(len(parts)), PREVIEW, 1)

    def _batches(self, frame: Frame, *sources: InstanceBuffers) -> list[tuple[MeshLevels, MeshInstances]]:
        if frame.warming:
            return [(self._meshes.levels(BOX), self._warm_up_instances)]
        return [
            (self._meshes.levels(name), instances)
            for source in sources
            for name, instances in source.by_mesh.items()
            if instances.all.count
        ]


def _may_have_sources(frame: Frame) -> bool:
    """Return False for a warm-up frame of a world with no imported prefab, which need not wait for their shaders."""
    return not frame.warming or any(prefab.source for prefab in frame.scene.prefabs.entries)


def _clicked_part(scene: Scene) -> int:
    """Return the index of the selected object's clicked part, or `NO_INDEX` if there is none."""
    selected = scene.selected
    if not isinstance(selected, SelectedObject):
        return NO_INDEX
    parts = scene.part_layout
    indices = parts.indices_of_placement(selected.name).tolist()
    return next((index for index in indices if parts.part(index).id == selected.part), NO_INDEX)
