"""Drawing people and animals, with one draw for each kind. Rows go to the GPU only when they have changed."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import Painter
from pyrelago.editor.render.gl.programs import matrix
from pyrelago.editor.render.gl.resources import GpuBuffer, GpuPool
from pyrelago.editor.render.objects.figure_meshes import FIGURE_MODELS
from pyrelago.editor.scene import entities, lines
from pyrelago.editor.scene.colours import CAUGHT_COLOUR, HIDDEN_COLOUR
from pyrelago.editor.scene.entities import EntityBuffer
from pyrelago.editor.scene.scene import Scene
from pyrelago.world.core.arrays import Array

_GUARD = entities.PLAYER + 1
_STATES = matrix(*map(lines.rgba, (HIDDEN_COLOUR, CAUGHT_COLOUR, "#2fa79c", "#3a55a8")))
_COATS = {kind: matrix(*map(lines.rgba, model.coats)) for kind, model in FIGURE_MODELS.items()}
_WALKING_M_S = 1.4
_CLOCK_S = 1000 * math.tau / 4.6
"""The fire's time is wrapped at a whole number of strides, before a shader's floats grow too coarse for it."""


class FigurePass:
    def __init__(self, pool: GpuPool, painter: Painter) -> None:
        self._pool = pool
        self._painter = painter
        self._meshes = {
            kind: (
                pool.vertices("shapes", a_vertex=3, a_paint=3, a_limb=2).fill(vertices),
                pool.indices("shapes").fill(triangles),
            )
            for kind, model in FIGURE_MODELS.items()
            for vertices, triangles in [model.mesh()]
        }
        self._buffers = {
            name: pool.instances("shapes", **entities.ROW) for name in (*FIGURE_MODELS, "walker", "guards")
        }
        self._filled_for: dict[str, object] = {}
        self._posed: tuple[object, Array] = None, np.zeros(0)
        self.uploads = 0

    def draw(self, frame: Frame) -> None:
        scene = frame.scene
        sighting = frame.scene.entities
        clock_s = scene.time_s % _CLOCK_S
        draw = partial(self._draw, frame)
        if scene.walker or frame.warming:
            walked_s = scene.walker.walked_m / _WALKING_M_S if scene.walker else 0.0
            draw("walker", "players", scene.walker or True, partial(_walker, scene, walked_s), (0, 0, walked_s))
        if scene.guards:
            draw("guards", "players", (scene.guards, clock_s), partial(_guards, scene, clock_s), (0, 0, clock_s))
        for kind, span in scene.crowds.slices_by_kind.items() if scene.crowds and not sighting else ():
            if span.stop > span.start:
                inputs = scene.crowds, scene.time_s, scene.fire_frame and scene.fire_frame.hazards
                draw(kind, kind, inputs, partial(self._members, scene, inputs, span), (0, 0, clock_s))
        for kind, one in sighting.buffers.items() if sighting else ():
            if sighting and one.count:
                draw(
                    kind, kind, (one, one.version), partial(_reported, one), (*scene.island.grid.origin, sighting.now_s)
                )

    def _draw(
        self, frame: Frame, name: str, model: str, inputs: object, rows: Callable[[], Array], place: tuple[float, ...]
    ) -> None:
        buffer: GpuBuffer = self._buffers[name]
        if inputs != self._filled_for.get(name):
            self._filled_for[name] = inputs
            self.uploads = self.uploads + 1
            buffer.fill(rows())
        own = {"u_troop": tuple(map(float, place)), "u_coats": _COATS[model], "u_states": _STATES}
        self._painter.draw(
            "objects/figure", frame.uniforms | own, self._meshes[model][0], buffer, indices=self._meshes[model][1]
        )

    def clear(self) -> None:
        """Let go of the island's crowds."""
        self._filled_for = {}
        self._posed = (None, np.zeros(0))

    def _members(self, scene: Scene, inputs: object, span: slice) -> Array:
        if scene.crowds and inputs != self._posed[0]:
            poses = scene.crowds.poses(scene.time_s)
            states = scene.crowd_states()
            tones = scene.crowds.members["tone"]
            bearings = np.where(poses[:, 2:].any(1), np.arctan2(poses[:, 2], -poses[:, 3]), 1000 * tones)
            poses[states == entities.CAUGHT, 2:] = 0
            self._posed = inputs, _rows(poses, scene.time_s % _CLOCK_S, bearings, states, tones)
        return self._posed[1][span]


def _rows(
    poses: Array, clock_s: float, bearings: Array | float, states: Array | int, tones: Array | float = 0.0
) -> Array:
    """From places and velocities."""
    rows = np.ones((len(poses), sum(entities.ROW.values())), np.float32)
    rows[:, entities.FROM] = poses[:, :2]
    rows[:, entities.TO] = poses[:, :2] + poses[:, 2:]
    rows[:, entities.FROM_S] = clock_s
    rows[:, entities.TO_S] = clock_s + 1
    rows[:, entities.TONE] = tones
    rows[:, entities.BEARING] = bearings
    rows[:, entities.STATE] = states
    return rows


def _walker(scene: Scene, walked_s: float) -> Array:
    facing = math.radians(scene.walker.facing_deg) if scene.walker else 0.0
    return _rows(np.array([(*scene.viewpoint[::2], bool(walked_s), 0)]), walked_s, facing, entities.PLAYER)


def _guards(scene: Scene, clock_s: float) -> Array:
    poses = np.array([(*patrol.pose(scene.time_s), bool(patrol.length_m), 0) for _, patrol in scene.guards])
    return _rows(poses[:, [0, 1, 3, 4]], clock_s, poses[:, 2], _GUARD)


def _reported(one: EntityBuffer) -> Array:
    return one.rows[: one.count]
