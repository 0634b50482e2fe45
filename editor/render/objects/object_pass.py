"""Drawing an island's props and buildings. Each piece knows its fate, so moving the playhead uploads nothing."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pyrelago.editor.app.session.selection import SelectedObject
from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.gl.resources import GpuBuffer, GpuPool
from pyrelago.editor.render.objects.imported_meshes import ImportedMeshes
from pyrelago.editor.render.objects.piece_instances import BOX, PIECE_ATTRIBUTES, ROUND, PieceInstances
from pyrelago.editor.scene.scene import Scene
from pyrelago.streaming.budget import MemoryUse
from pyrelago.world.assets.piece_meshes import unit_box_vertices, unit_cylinder_vertices
from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.parts import NO_INDEX, build_part_table
from pyrelago.world.objects.placements import IslandObjects

_REMOVED_HEIGHT_M = -1e6
"""What a linked game has removed is put out of sight, so that every other object keeps its row."""


class ObjectPass:
    def __init__(self, pool: GpuPool, painter: Painter) -> None:
        self._painter = painter
        self._meshes = {
            name: pool.vertices("objects", a_vertex=4).fill(mesh)
            for name, mesh in ((BOX, unit_box_vertices()), (ROUND, unit_cylinder_vertices()))
        }
        self._placed, self._ghost = (
            {name: pool.instances("objects", **PIECE_ATTRIBUTES) for name in self._meshes} for _ in range(2)
        )
        self._models = ImportedMeshes(pool.island, self._meshes[BOX])
        self._nothing = pool.instances("objects", **PIECE_ATTRIBUTES).fill(np.zeros((1, 4 * len(PIECE_ATTRIBUTES))))
        self._rows: PieceInstances | None = None
        self._inputs: tuple[object, ...] = (None,) * 5
        self._ground_m = np.zeros(0)
        self._landings_s = np.zeros(0)
        self._version = 0
        self._ghost_of: object = None

    def update(self, scene: Scene) -> None:
        parts = scene.parts
        fates = scene.outcomes
        tint = scene.tint
        gone = scene.entities and scene.entities.demolished
        tints = tint.objects if tint and tint.parts is parts else None
        inputs = parts, fates, tints, gone, scene.surroundings.resident
        stale = [new is not old for new, old in zip(inputs, self._inputs, strict=True)]
        if any(stale) and (len(parts) or stale[0]):
            ground_m = parts.ground_heights_m(scene.ground)
            if gone:
                ground_m[
                    np.isin(parts.objects["placement"], [parts.placement_indices.get(name, NO_INDEX) for name in gone])
                ] = _REMOVED_HEIGHT_M
            if any(stale[:3]) or not np.array_equal(ground_m, self._ground_m):
                self._rows = rows = self._rows if self._rows and not stale[0] else PieceInstances(parts)
                self._fill(self._placed, rows, rows.update_rows(ground_m, fates, tints), ghost=False)
                self._landings_s = (
                    np.zeros(0) if fates is None else np.sort(fates["fell_s"]) + scene.fire_settings.fall_s / 2
                )
                self._ground_m = ground_m
                self._version = self._version + 1
        self._inputs = inputs
        self._version += self._models.update(scene)
        if scene.placement_preview != self._ghost_of:
            self._ghost_of = ghost = scene.placement_preview
            rows = PieceInstances(
                build_part_table(
                    IslandObjects((ghost.placement,) if ghost else ()), ghost.prefabs if ghost else scene.prefabs
                )
            )
            self._fill(
                self._ghost,
                rows,
                rows.update_rows(rows.parts.ground_heights_m(scene.ground), None, None, ghost=True),
                ghost=True,
            )

    def shadow_key(self, frame: Frame) -> object:
        """Differs whenever their shadows may. With no objects it is None."""
        fallen = int(self._landings_s.searchsorted(frame.scene.time_s))
        return (self._version, fallen) if len(self._ground_m) else None

    def draw_shadows(self, frame: Frame, uniforms: Uniforms) -> None:
        """Their shadows change once for each fall, so a part is taken as down from halfway."""
        fall_s = frame.scene.fire_settings.fall_s
        rubble_m = frame.scene.fire_settings.rubble_m
        own = {"u_falling": (fall_s / 2, rubble_m)}
        self._draw(frame, "cover", {**uniforms, **own}, self._placed, ["SHADOW"])
        for mesh, instances, defines in self._models.shadow_batches():
            self._painter.draw(
                "cover", {**uniforms, **own}, mesh, instances, defines=["SHADOW", *defines], vertex="piece"
            )

    def draw(self, frame: Frame) -> None:
        scene = frame.scene
        rules = frame.scene.fire_settings
        picked = frame.scene.selected
        if len(self._ground_m) or scene.placement_preview or frame.warming:
            uniforms = {
                **frame.uniforms,
                "u_burning": (rules.grow_s, rules.die_s, rules.starved, rules.fail_share),
                "u_falling": (rules.fall_s, rules.rubble_m),
                "u_picked": _numbers(scene, picked) if isinstance(picked, SelectedObject) else (NO_INDEX, NO_INDEX),
            }
            for batch in (self._placed, self._ghost):
                self._draw(frame, "piece", uniforms, batch, [])
            for mesh, instances, defines in self._models.batches(frame):
                self._painter.draw("piece", uniforms, mesh, instances, defines=defines)

    def memory_uses(self) -> Iterator[MemoryUse]:
        return self._models.pool.memory_uses()

    def delete(self) -> None:
        self._models.pool.delete()

    def _draw(
        self, frame: Frame, shader: str, uniforms: Uniforms, batch: dict[str, GpuBuffer], defines: list[str]
    ) -> None:
        for mesh, instances in zip(
            self._meshes.values(), [self._nothing] * 2 if frame.warming else batch.values(), strict=True
        ):
            if instances.count:
                self._painter.draw(shader, uniforms, mesh, instances, defines=defines, vertex="piece")

    def _fill(self, batch: dict[str, GpuBuffer], pieces: PieceInstances, rows: Array, *, ghost: bool) -> None:
        for name, instances in batch.items():
            instances.fill(rows[pieces.spans.get(name, slice(0))])
        self._models.set_instances(
            {name: rows[span] for name, span in pieces.spans.items() if name not in batch}, ghost=ghost
        )


def _numbers(scene: Scene, picked: SelectedObject) -> tuple[int, int]:
    parts = scene.parts
    members = (
        index for index in parts.indices_of_placement(picked.name).tolist() if parts.part(index).id == picked.part
    )
    return parts.placement_indices.get(picked.name, NO_INDEX), next(members, NO_INDEX)
