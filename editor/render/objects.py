"""Drawing an island's props and buildings. Each piece knows its fate, so moving the playhead uploads nothing."""

from __future__ import annotations

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gpu import Buffer, Pool
from pyrelago.editor.render.painter import Painter
from pyrelago.editor.render.pieces import ROW, PieceRows
from pyrelago.editor.render.programs import Uniforms
from pyrelago.editor.session.scene import Scene
from pyrelago.editor.session.selection import PickedObject
from pyrelago.world.arrays import Array
from pyrelago.world.objects import Objects
from pyrelago.world.parts import NONE, lay_out
from pyrelago.world.piece_meshes import box_mesh, round_mesh


class ObjectPass:
    def __init__(self, pool: Pool, painter: Painter) -> None:
        self._painter = painter
        self._meshes = [pool.vertices("objects", a_vertex=4).fill(mesh) for mesh in (box_mesh(), round_mesh())]
        self._placed, self._ghost = ([pool.instances("objects", **ROW) for _ in self._meshes] for _ in range(2))
        self._nothing = pool.instances("objects", **ROW).fill(np.zeros((1, 4 * len(ROW))))
        self._rows: PieceRows | None = None
        self._inputs: tuple[object, ...] = (None,) * 4
        self._ground_m, self._landings_s, self._version = np.zeros(0), np.zeros(0), 0
        self._ghost_of: object = None

    def update(self, scene: Scene) -> None:
        parts, fates, difference = scene.parts, scene.fates, scene.difference
        inputs = parts, fates, difference, scene.surroundings.resident
        stale = [new is not old for new, old in zip(inputs, self._inputs, strict=True)]
        if any(stale) and (len(parts) or stale[0]):
            ground_m = parts.ground_m(scene.ground)
            if any(stale[:3]) or not np.array_equal(ground_m, self._ground_m):
                self._rows = rows = self._rows if self._rows and not stale[0] else PieceRows(parts)
                changes = difference.objects if difference and difference.of.story.parts is parts else None
                self._fill(self._placed, rows, rows.posed(ground_m, fates, changes))
                self._landings_s = np.zeros(0) if fates is None else np.sort(fates["fell_s"]) + scene.rules.fall_s / 2
                self._ground_m, self._version = ground_m, self._version + 1
        self._inputs = inputs
        if scene.ghost != self._ghost_of:
            self._ghost_of = ghost = scene.ghost
            rows = PieceRows(lay_out(Objects((ghost.placement,) if ghost else ()), ghost.kit if ghost else scene.kit))
            self._fill(self._ghost, rows, rows.posed(rows.parts.ground_m(scene.ground), None, None, ghost=True))

    def outline(self, frame: Frame) -> object:
        """Differs whenever their shadows may. With no objects it is None."""
        fallen = int(self._landings_s.searchsorted(frame.scene.time_s))
        return (self._version, fallen) if len(self._ground_m) else None

    def cast(self, frame: Frame, uniforms: Uniforms) -> None:
        """Their shadows change once for each fall, so a part is taken as down from halfway."""
        fall_s, rubble_m = frame.scene.rules.fall_s, frame.scene.rules.rubble_m
        own = {"u_falling": (fall_s / 2, rubble_m)}
        self._draw(frame, "cover", {**uniforms, **own}, self._placed, ["SHADOW"])

    def draw(self, frame: Frame) -> None:
        scene, rules, picked = frame.scene, frame.scene.rules, frame.scene.picked
        if len(self._ground_m) or scene.ghost or frame.warming:
            uniforms = {
                **frame.uniforms,
                "u_burning": (rules.grow_s, rules.die_s, rules.starved, rules.fail_share),
                "u_falling": (rules.fall_s, rules.rubble_m),
                "u_picked": _numbers(scene, picked) if isinstance(picked, PickedObject) else (NONE, NONE),
            }
            for batch in (self._placed, self._ghost):
                self._draw(frame, "piece", uniforms, batch, [])

    def _draw(self, frame: Frame, shader: str, uniforms: Uniforms, batch: list[Buffer], defines: list[str]) -> None:
        for mesh, instances in zip(self._meshes, [self._nothing] * 2 if frame.warming else batch, strict=True):
            if instances.count:
                self._painter.draw(shader, uniforms, mesh, instances, defines=defines, vertex="piece")

    def _fill(self, batch: list[Buffer], pieces: PieceRows, rows: Array) -> None:
        batch[0].fill(rows[: pieces.boxes])
        batch[1].fill(rows[pieces.boxes :])


def _numbers(scene: Scene, picked: PickedObject) -> tuple[int, int]:
    parts = scene.parts
    members = (index for index in parts.of_placement(picked.name).tolist() if parts.part(index).id == picked.part)
    return parts.numbers.get(picked.name, NONE), next(members, NONE)
