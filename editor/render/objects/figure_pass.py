"""Draws people and animals, with buffer instanced draw call for each kind."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.buffers import GpuBuffer
from pyrelago.editor.render.gl.painter import Painter
from pyrelago.editor.render.gl.programs import matrix
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.objects.figure_meshes import FIGURE_MODELS
from pyrelago.editor.scene import entities, lines
from pyrelago.editor.scene.colours import CAUGHT_COLOUR, HIDDEN_COLOUR
from pyrelago.editor.scene.entities import EntityBuffer
from pyrelago.editor.scene.scene import Scene
from pyrelago.world.core.arrays import Array

_GUARD_STATE = entities.PLAYER + 1
_STATE_COLOURS = matrix(*map(lines.rgba, (HIDDEN_COLOUR, CAUGHT_COLOUR, "#2fa79c", "#3a55a8")))
_COAT_COLOURS = {kind: matrix(*map(lines.rgba, model.coats)) for kind, model in FIGURE_MODELS.items()}
_WALKING_M_S = 1.4
_CLOCK_PERIOD_S = 1000 * math.tau / 4.6
"""The fire's time is wrapped at a whole number of strides, before a shader's floats grow too coarse for it."""


class FigurePass:
    """Draws the walking player, guards, crowds and a linked game's entities. It uploads them only when they change."""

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
        self._crowd_cache: tuple[object, Array] = None, np.zeros(0)
        self.uploads = 0
        """How many times an instance buffer has been filled."""

    def draw(self, frame: Frame) -> None:
        """Draw every figure in the scene. A linked game's entities replace the scenario's crowds."""
        scene = frame.scene
        game_entities = scene.entities
        clock_s = scene.time_s % _CLOCK_PERIOD_S
        draw = partial(self._draw, frame)
        if scene.walker or frame.warming:
            walked_s = scene.walker.walked_m / _WALKING_M_S if scene.walker else 0.0
            draw("walker", "players", scene.walker or True, partial(_walker_rows, scene, walked_s), (0, 0, walked_s))
        if scene.guard_patrols:
            draw(
                "guards",
                "players",
                (scene.guard_patrols, clock_s),
                partial(_guard_rows, scene, clock_s),
                (0, 0, clock_s),
            )
        for kind, span in scene.crowds.slices_by_kind.items() if scene.crowds and not game_entities else ():
            if span.stop > span.start:
                inputs = scene.crowds, scene.time_s, scene.fire_frame and scene.fire_frame.hazards
                draw(kind, kind, inputs, partial(self._crowd_rows, scene, inputs, span), (0, 0, clock_s))
        for kind, buffer in game_entities.buffers.items() if game_entities else ():
            if game_entities and buffer.count:
                draw(
                    kind,
                    kind,
                    (buffer, buffer.version),
                    partial(_entity_rows, buffer),
                    (*scene.island.grid.origin, game_entities.now_s),
                )

    def _draw(
        self,
        frame: Frame,
        name: str,
        model: str,
        inputs: object,
        rows: Callable[[], Array],
        origin_and_time: tuple[float, ...],
    ) -> None:
        """Draw buffer buffer of figures, refilled from `rows()` if `inputs` differ from those of its last fill."""
        buffer: GpuBuffer = self._buffers[name]
        if inputs != self._filled_for.get(name):
            self._filled_for[name] = inputs
            self.uploads += 1
            buffer.fill(rows())
        uniforms = {
            "u_origin_and_time": tuple(map(float, origin_and_time)),
            "u_coats": _COAT_COLOURS[model],
            "u_states": _STATE_COLOURS,
        }
        vertices, triangles = self._meshes[model]
        defines = ["WATER"] if "u_near_water" in frame.uniforms else []
        self._painter.draw(
            "objects/figure", frame.uniforms | uniforms, vertices, buffer, indices=triangles, defines=defines
        )

    def clear(self) -> None:
        """Forget the cached figures, so that the last island's crowds can be freed."""
        self._filled_for = {}
        self._crowd_cache = (None, np.zeros(0))

    def _crowd_rows(self, scene: Scene, inputs: object, span: slice) -> Array:
        if scene.crowds and inputs != self._crowd_cache[0]:
            poses = scene.crowds.poses(scene.time_s)
            states = scene.crowd_states()
            tones = scene.crowds.members["tone"]
            bearings = np.where(poses[:, 2:].any(1), np.arctan2(poses[:, 2], -poses[:, 3]), 1000 * tones)
            poses[states == entities.CAUGHT, 2:] = 0
            self._crowd_cache = inputs, _instance_rows(poses, scene.time_s % _CLOCK_PERIOD_S, bearings, states, tones)
        return self._crowd_cache[1][span]


def _instance_rows(
    poses: Array, clock_s: float, bearings: Array | float, states: Array | int, tones: Array | float = 0.0
) -> Array:
    """Return instance rows for figures whose `poses` are x, z and their velocities."""
    rows = np.ones((len(poses), sum(entities.ROW.values())), np.float32)
    rows[:, entities.FROM] = poses[:, :2]
    rows[:, entities.TO] = poses[:, :2] + poses[:, 2:]
    rows[:, entities.FROM_S] = clock_s
    rows[:, entities.TO_S] = clock_s + 1
    rows[:, entities.TONE] = tones
    rows[:, entities.BEARING] = bearings
    rows[:, entities.STATE] = states
    return rows


def _walker_rows(scene: Scene, walked_s: float) -> Array:
    facing = math.radians(scene.walker.facing_deg) if scene.walker else 0.0
    return _instance_rows(np.array([(*scene.viewpoint[::2], bool(walked_s), 0)]), walked_s, facing, entities.PLAYER)


def _guard_rows(scene: Scene, clock_s: float) -> Array:
    poses = np.array([(*patrol.pose(scene.time_s), bool(patrol.length_m), 0) for _, patrol in scene.guard_patrols])
    return _instance_rows(poses[:, [0, 1, 3, 4]], clock_s, poses[:, 2], _GUARD_STATE)


def _entity_rows(buffer: EntityBuffer) -> Array:
    return buffer.rows[: buffer.count]
