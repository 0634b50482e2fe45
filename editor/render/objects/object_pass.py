"""Draws an island's props and buildings."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.gl.resources import GpuBuffer, GpuPool
from pyrelago.editor.render.objects.imported_meshes import ImportedMeshes
from pyrelago.editor.render.objects.piece_instances import BOX, PIECE_ATTRIBUTES, ROUND, PieceInstances
from pyrelago.editor.scene.scene import Scene
from pyrelago.editor.scene.selected import SelectedObject
from pyrelago.streaming.budget import MemoryUse
from pyrelago.world.assets.piece_meshes import unit_box_vertices, unit_cylinder_vertices
from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.parts import NO_INDEX, build_part_table

_REMOVED_HEIGHT_M = -1e6
"""An object that a linked game has removed is moved down to here, so that every other object keeps its row."""


class ObjectPass:
    """Draws the placed objects and the placement preview, as instanced boxes, cylinders and imported meshes.

    Each piece's row has the times at which it catches and falls, so moving the playhead uploads nothing.
    """

    def __init__(self, pool: GpuPool, painter: Painter) -> None:
        self._painter = painter
        self._meshes = {
            BOX: pool.vertices("objects", a_vertex=4).fill(unit_box_vertices()),
            ROUND: pool.vertices("objects", a_vertex=4).fill(unit_cylinder_vertices()),
        }
        self._placed = {name: pool.instances("objects", **PIECE_ATTRIBUTES) for name in self._meshes}
        self._preview = {name: pool.instances("objects", **PIECE_ATTRIBUTES) for name in self._meshes}
        self._imported = ImportedMeshes(pool.island, self._meshes[BOX])
        self._warm_up_row = pool.instances("objects", **PIECE_ATTRIBUTES).fill(np.zeros((1, 4 * len(PIECE_ATTRIBUTES))))
        self._pieces: PieceInstances | None = None
        self._inputs: tuple[object, ...] = (None,) * 5
        self._ground_m = np.zeros(0)
        self._landings_s = np.zeros(0)
        """When each object is halfway through its fall, in order."""
        self._version = 0
        self._uploaded_preview: object = None

    def update(self, scene: Scene) -> None:
        """Upload the objects, the imported meshes and the preview, where they differ from the last scene's."""
        self._update_placed(scene)
        if self._imported.update(scene):
            self._version += 1
        if scene.placement_preview != self._uploaded_preview:
            self._update_preview(scene)

    def shadow_key(self, frame: Frame) -> object:
        """Return a value that changes whenever the objects' shadows may, or None if there are no objects."""
        fallen = int(self._landings_s.searchsorted(frame.scene.time_s))
        return (self._version, fallen) if len(self._ground_m) else None

    def draw_shadows(self, frame: Frame, uniforms: Uniforms) -> None:
        """Draw the objects into the shadow map. It is redrawn once for each fall, at the fall's halfway point."""
        settings = frame.scene.fire_settings
        uniforms = {**uniforms, "u_falling": (settings.fall_s / 2, settings.rubble_m)}
        self._draw_built_in(frame, "objects/piece_shadow", uniforms, self._placed, ["SHADOW"])
        for mesh, instances, defines in self._imported.shadow_batches():
            self._painter.draw(
                "objects/piece_shadow", uniforms, mesh, instances, defines=["SHADOW", *defines], vertex="objects/piece"
            )

    def draw(self, frame: Frame) -> None:
        """Draw the objects as they stand, burn or lie at the playhead, and the preview."""
        scene = frame.scene
        settings = scene.fire_settings
        if not (len(self._ground_m) or scene.placement_preview or frame.warming):
            return
        uniforms = {
            **frame.uniforms,
            "u_burning": (settings.grow_s, settings.die_s, settings.starved, settings.fail_share),
            "u_falling": (settings.fall_s, settings.rubble_m),
            "u_selected": _selected_indices(scene),
        }
        for buffers in (self._placed, self._preview):
            self._draw_built_in(frame, "objects/piece", uniforms, buffers, [])
        for mesh, instances, defines in self._imported.batches(frame):
            self._painter.draw("objects/piece", uniforms, mesh, instances, defines=defines)

    def memory_uses(self) -> Iterator[MemoryUse]:
        """Return the GPU memory of the imported meshes, which have a pool of their own."""
        return self._imported.pool.memory_uses()

    def delete(self) -> None:
        """Delete the GL objects that are not in the island's pool."""
        self._imported.pool.delete()

    def _update_placed(self, scene: Scene) -> None:
        parts = scene.parts
        outcomes = scene.outcomes
        tint = scene.tint
        tints = tint.objects if tint and tint.parts is parts else None
        demolished = scene.entities and scene.entities.demolished
        inputs = parts, outcomes, tints, demolished, scene.surroundings.resident
        changed = [new is not old for new, old in zip(inputs, self._inputs, strict=True)]
        parts_changed, outcomes_changed, tints_changed, _, _ = changed
        self._inputs = inputs
        if not (parts_changed or (len(parts) and any(changed))):
            return
        ground_m = parts.ground_heights_m(scene.ground)
        if demolished:
            placements = [parts.placement_indices.get(name, NO_INDEX) for name in demolished]
            ground_m[np.isin(parts.objects["placement"], placements)] = _REMOVED_HEIGHT_M
        if not (parts_changed or outcomes_changed or tints_changed) and np.array_equal(ground_m, self._ground_m):
            return
        if parts_changed or self._pieces is None:
            self._pieces = PieceInstances(parts)
        self._upload(self._pieces, self._pieces.update_rows(ground_m, outcomes, tints), preview=False)
        fell_s = np.zeros(0) if outcomes is None else outcomes["fell_s"]
        self._landings_s = np.sort(fell_s) + scene.fire_settings.fall_s / 2
        self._ground_m = ground_m
        self._version += 1

    def _update_preview(self, scene: Scene) -> None:
        self._uploaded_preview = preview = scene.placement_preview
        if preview:
            parts = build_part_table(IslandObjects(preview.placements), preview.prefabs)
        else:
            parts = build_part_table(IslandObjects(()), scene.prefabs)
        pieces = PieceInstances(parts)
        rows = pieces.update_rows(parts.ground_heights_m(scene.ground), None, None, preview=True)
        self._upload(pieces, rows, preview=True)

    def _upload(self, pieces: PieceInstances, rows: Array, *, preview: bool) -> None:
        buffers = self._preview if preview else self._placed
        for name, instances in buffers.items():
            instances.fill(rows[pieces.spans.get(name, slice(0))])
        imported = {name: rows[span] for name, span in pieces.spans.items() if name not in buffers}
        self._imported.set_instances(imported, preview=preview)

    def _draw_built_in(
        self, frame: Frame, shader: str, uniforms: Uniforms, buffers: dict[str, GpuBuffer], defines: list[str]
    ) -> None:
        for name, mesh in self._meshes.items():
            instances = self._warm_up_row if frame.warming else buffers[name]
            if instances.count:
                self._painter.draw(shader, uniforms, mesh, instances, defines=defines, vertex="objects/piece")


def _selected_indices(scene: Scene) -> tuple[int, int]:
    """Return the index of the selected placement and of its selected part, each `NO_INDEX` if there is none."""
    selected = scene.selected
    if not isinstance(selected, SelectedObject):
        return NO_INDEX, NO_INDEX
    parts = scene.parts
    indices = parts.indices_of_placement(selected.name).tolist()
    part_index = next((index for index in indices if parts.part(index).id == selected.part), NO_INDEX)
    return parts.placement_indices.get(selected.name, NO_INDEX), part_index
