"""Lines that follow the ground: paths, the tape, guards' rings and routes, the tiers' rings, and the scan."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from pyrelago.editor.render import lines
from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gpu import Buffer, Pool
from pyrelago.editor.render.painter import Painter
from pyrelago.editor.render.programs import Uniforms
from pyrelago.editor.session.colours import GUARD_COLOUR, HIDDEN_COLOUR, TIER_COLOURS, VIEWPOINT_COLOUR
from pyrelago.editor.session.scene import Overlay, Scene
from pyrelago.editor.session.selection import PickedGuard, PickedPath
from pyrelago.fire.show.patrols import HIDDEN
from pyrelago.fire.show.records import FIRST_SAMPLE
from pyrelago.world.arrays import Array
from pyrelago.world.grid import Rect
from pyrelago.world.surface import height_at

_ANGLES = np.linspace(0, 2 * np.pi, 65)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_LIFT_M = 0.15
_TIERS = np.array([lines.rgba(colour) for colour in TIER_COLOURS])
_GUARD, _HIDDEN, _VIEWPOINT = map(lines.rgba, (GUARD_COLOUR, HIDDEN_COLOUR, VIEWPOINT_COLOUR))
_PATH, _PICKED_PATH, _TAPE = map(lines.rgba, ("#ffffff", "#59ccff", "#ffe14d"))


class Guides:
    def __init__(self, pool: Pool, painter: Painter) -> None:
        self._painter = painter
        self._among, self._over = (pool.instances("overlays", **lines.ROW).fill(np.zeros(12)) for _ in range(2))

    def draw_among(self, frame: Frame) -> None:
        """What walls and smoke hide."""
        self._draw(frame, frame.uniforms, self._among, list(_rings(frame.scene)))

    def draw_over(self, frame: Frame, uniforms: Uniforms) -> None:
        scene = frame.scene
        tiers, scan = (overlay in scene.overlays for overlay in (Overlay.TIERS, Overlay.SCAN))
        rows = [
            *_routes(scene),
            *_paths(scene),
            *_tape(scene),
            *(_tiers(scene) if tiers else ()),
            *(_scan(scene) if scan else ()),
        ]
        self._draw(frame, uniforms, self._over, rows)

    def _draw(self, frame: Frame, uniforms: Uniforms, buffer: Buffer, rows: list[Array]) -> None:
        if buffer.fill(np.zeros(12) if frame.warming else np.concatenate([lines.NO_ROWS, *rows])).count:
            self._painter.draw("line", uniforms, self._painter.quad, buffer, defines=["DRAPED"], strip=True)


def _line(path: Array, colours: ArrayLike, half_px: float, edge_px: float = 0.0) -> Array:
    """Through rows of x and z."""
    places = np.full((len(path), 3), _LIFT_M)
    places[:, ::2] = path
    return lines.stretches(places[:-1], places[1:], colours, half_px, edge_px)


_FAINT_RING = _line(_CIRCLE, _GUARD * (1, 1, 1, 0.55), 0.7)


def _ring(scene: Scene, number: int) -> Array:
    patrol, sensed = dict(scene.guards)[number], scene.show.sensed if scene.show else None
    radius_m = patrol.guard.detection_m * (sensed.detections.get(number, 1.0) if sensed else 1.0)
    return np.asarray(patrol.pose(scene.time_s)[:2] + radius_m * _CIRCLE)


def _rings(scene: Scene) -> Iterator[Array]:
    for number, _ in scene.guards:
        rows, ring = _FAINT_RING.copy(), _ring(scene, number)
        rows[:, 0:3:2], rows[:, 4:7:2] = ring[:-1], ring[1:]
        yield rows


def _routes(scene: Scene) -> Iterator[Array]:
    """With its guard's ring, and as a dashed one, the ring in clear air."""
    sensed = scene.show.sensed if scene.show else None
    for number, patrol in scene.guards:
        picked = scene.picked == PickedGuard(number)
        if picked or Overlay.SMOKE in scene.overlays or scene.routes:
            along_m = np.union1d(patrol.stops_m, patrol.reached_m)
            smoke = sensed.routes.get(number) if sensed else None
            known = smoke is not None and len(smoke) == len(patrol.stops_m)
            dense = np.interp(along_m, patrol.stops_m, smoke) if smoke is not None and known else 0 * along_m
            colours = np.where((dense[:-1] + dense[1:] >= 2 * HIDDEN)[:, None], _HIDDEN, _GUARD)
            yield lines.edged(_line(patrol.places(along_m), colours, 1.9 if picked else 1.2, 1))
            yield lines.dots(np.insert(patrol.corners, 1, _LIFT_M, 1), _GUARD, 4.5 if picked else 3)
            yield lines.edged(_line(_ring(scene, number), _GUARD, 1, 1))
            yield _line(patrol.pose(scene.time_s)[:2] + patrol.guard.detection_m * _CIRCLE, _GUARD, 0.6)[::2]


def _paths(scene: Scene) -> Iterator[Array]:
    for way in scene.paths:
        picked = scene.picked if isinstance(scene.picked, PickedPath) and scene.picked.name == way.name else None
        colour, points = _PICKED_PATH if picked else _PATH, np.insert(np.array(way.points), 1, _LIFT_M, 1)
        yield lines.edged(_line(np.vstack([way.line[:-1:2], way.line[-1:]]), colour, 1.1 if picked else 0.7, 1))
        yield lines.dots(points, colour, 5 if picked else 3.5)
        if picked and picked.point is not None:
            yield lines.dots(points[picked.point :][:1], _PATH, 2.5, 0)


def _tape(scene: Scene) -> Iterator[Array]:
    if scene.tape:
        ends = np.subtract(scene.tape, scene.island.grid.origin)
        yield lines.edged(_line(np.linspace(ends[0], ends[1], 129), _TAPE, 1.3, 1))
        yield lines.dots(np.insert(ends, 1, _LIFT_M, 1), _TAPE, 4)


def _tiers(scene: Scene) -> Iterator[Array]:
    """A ring is where its sphere meets the ground."""
    (x, y, z), rules, origin = scene.viewpoint, scene.presentation, scene.island.grid.origin
    lift_m = y - height_at(scene.ground, x + origin[0], z + origin[1])
    for colour, radius_m in zip(_TIERS, (rules.near_m, rules.middle_m, rules.far_m), strict=False):
        if radius_m > lift_m:
            yield lines.edged(_line((x, z) + math.sqrt(radius_m**2 - lift_m**2) * _CIRCLE, colour, 1.3, 1))
    if scene.show:
        yield _dots(scene.show.fires, _TIERS[scene.show.fires["tier"]])


def _scan(scene: Scene) -> Iterator[Array]:
    if show := scene.show:
        outlines = [_outline(part.rect, scene.island.grid.spacing_m) for part in show.scan.parts]
        yield from (_line(outline, (1, 1, 1, 0.6), 0.6) for outline in outlines)
        yield _dots(show.fires[show.fires["id"] >= FIRST_SAMPLE], _TIERS[1])
        yield from (lines.edged(_line(one, _VIEWPOINT, 2, 1)) for one in outlines[show.scan.turn :][:1])


def _dots(fires: Array, colours: Array) -> Array:
    shapes = fires["shape"]
    return lines.dots(np.column_stack([shapes["x"], (shapes["bottom"] + shapes["top"]) / 2, shapes["z"]]), colours, 2.4)


def _outline(rect: Rect, spacing_m: float) -> Array:
    top, left, bottom, right = (np.array(rect) - 0.5) * spacing_m
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])
    return np.column_stack([np.interp(np.linspace(0, 4, 65), range(5), axis) for axis in corners.T])
