"""Lines that follow the ground: paths, zones, routes, guards' rings, the tape, the tiers' rings and the scan."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import astuple
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from pyrelago.editor.app.session.selection import SelectedCrowd, SelectedGuard, SelectedPath, SelectedZone
from pyrelago.editor.render.frame import Frame
from pyrelago.editor.render.gl.painter import Painter
from pyrelago.editor.render.gl.programs import Uniforms
from pyrelago.editor.render.gl.resources import GpuBuffer, GpuPool
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.colours import (
    CAUGHT_COLOUR,
    CROWD_COLOUR,
    GUARD_COLOUR,
    HIDDEN_COLOUR,
    ROUTE_COLOUR,
    SELECTED_COLOUR,
    TIER_COLOURS,
    VIEWPOINT_COLOUR,
    ZONE_COLOUR,
)
from pyrelago.editor.scene.entities import CAUGHT
from pyrelago.editor.scene.scene import Scene, ShaderOverlay
from pyrelago.fire.presentation.gameplay.patrols import HIDING_DENSITY
from pyrelago.fire.presentation.sources.records import FIRST_GROUND_ID
from pyrelago.fire.risk.maps import RouteLeg
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.limits import MAX_ISLAND_ZONES
from pyrelago.world.scenario.zones import Zone
from pyrelago.world.terrain.surface import height_at

_ANGLES = np.linspace(0, 2 * np.pi, 65)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_LIFT_M = 0.15
_TIERS = np.array([lines.rgba(colour) for colour in TIER_COLOURS])
_GUARD, _HIDDEN, _VIEWPOINT = map(lines.rgba, (GUARD_COLOUR, HIDDEN_COLOUR, VIEWPOINT_COLOUR))
_PATH, _PICKED_PATH, _TAPE = map(lines.rgba, ("#ffffff", SELECTED_COLOUR, "#ffe14d"))
_CROWD, _CAUGHT, _ZONE, _ROUTE = map(lines.rgba, (CROWD_COLOUR, CAUGHT_COLOUR, ZONE_COLOUR, ROUTE_COLOUR))


class GuidePass:
    def __init__(self, pool: GpuPool, painter: Painter) -> None:
        self._painter = painter
        self._among, self._over = (
            pool.instances("overlays", **lines.LINE_ATTRIBUTES).fill(np.zeros(12)) for _ in range(2)
        )

    def draw_in_world(self, frame: Frame) -> None:
        """What walls and smoke hide."""
        self._draw(frame, frame.uniforms, self._among, list(_rings(frame.scene)))

    def draw_on_top(self, frame: Frame, uniforms: Uniforms) -> None:
        scene = frame.scene
        tiers, scan = (overlay in scene.overlays for overlay in (ShaderOverlay.TIERS, ShaderOverlay.SCAN))
        rows = [
            *_routes(scene),
            *_paths(scene),
            *_tape(scene),
            *_crowds(scene),
            *_zones(scene),
            *_main_routes(scene),
            *_target(scene),
            *(_tiers(scene) if tiers else ()),
            *(_scan(scene) if scan else ()),
        ]
        self._draw(frame, uniforms, self._over, rows)

    def _draw(self, frame: Frame, uniforms: Uniforms, buffer: GpuBuffer, rows: list[Array]) -> None:
        if buffer.fill(np.zeros(12) if frame.warming else np.concatenate([lines.NO_ROWS, *rows])).count:
            self._painter.draw("overlays/line", uniforms, self._painter.quad, buffer, defines=["DRAPED"], strip=True)


def _line(path: Array, colours: ArrayLike, half_px: float, edge_px: float = 0.0) -> Array:
    """Through rows of x and z."""
    places = np.full((len(path), 3), _LIFT_M)
    places[:, ::2] = path
    return lines.segments(places[:-1], places[1:], colours, half_px, edge_px)


_FAINT_RING = _line(_CIRCLE, _GUARD * (1, 1, 1, 0.55), 0.7)


def _ring(scene: Scene, number: int) -> Array:
    patrol = dict(scene.guards)[number]
    sensed = scene.fire_frame.hazards if scene.fire_frame else None
    radius_m = patrol.guard.detection_m * (sensed.detections.get(number, 1.0) if sensed else 1.0)
    return np.asarray(patrol.pose(scene.time_s)[:2] + radius_m * _CIRCLE)


def _rings(scene: Scene) -> Iterator[Array]:
    for number, _ in scene.guards:
        rows = _FAINT_RING.copy()
        ring = _ring(scene, number)
        rows[:, 0:3:2] = ring[:-1]
        rows[:, 4:7:2] = ring[1:]
        yield rows


def _routes(scene: Scene) -> Iterator[Array]:
    """With its guard's ring, and as a dashed one, the ring in clear air."""
    sensed = scene.fire_frame.hazards if scene.fire_frame else None
    for number, patrol in scene.guards:
        picked = scene.selected == SelectedGuard(number)
        if picked or ShaderOverlay.SMOKE in scene.overlays or scene.routes:
            along_m = np.union1d(patrol.sample_distances_m, patrol.corner_distances_m)
            smoke = sensed.routes.get(number) if sensed else None
            known = smoke is not None and len(smoke) == len(patrol.sample_distances_m)
            dense = np.interp(along_m, patrol.sample_distances_m, smoke) if smoke is not None and known else 0 * along_m
            colours = np.where((dense[:-1] + dense[1:] >= 2 * HIDING_DENSITY)[:, None], _HIDDEN, _GUARD)
            yield lines.outlined(_line(patrol.positions_at(along_m), colours, 1.9 if picked else 1.2, 1))
            yield _corners(patrol.corners, _GUARD, picked, scene.handles)
            yield lines.outlined(_line(_ring(scene, number), _GUARD, 1, 1))
            yield _line(patrol.pose(scene.time_s)[:2] + patrol.guard.detection_m * _CIRCLE, _GUARD, 0.6)[::2]


def _paths(scene: Scene) -> Iterator[Array]:
    for way in scene.paths:
        picked = (
            scene.selected if isinstance(scene.selected, SelectedPath) and scene.selected.name == way.name else None
        )
        colour = _PICKED_PATH if picked else _PATH
        yield lines.outlined(
            _line(np.vstack([way.centre_line[:-1:2], way.centre_line[-1:]]), colour, 1.1 if picked else 0.7, 1)
        )
        yield _corners(np.array(way.points), colour, bool(picked), scene.handles)
        if scene.handles and picked and picked.point is not None:
            yield lines.dots(_on_ground(way.points)[picked.point :][:1], _PATH, 2.5, 0)


def _draped(corners: Array) -> Array:
    """With points between, so that it can follow the ground."""
    reached_m = np.cumsum([0, *np.hypot(*np.diff(corners, axis=0).T)])
    along_m = np.union1d(reached_m, np.linspace(0, reached_m[-1], min(int(reached_m[-1] / 4) + 2, 256)))
    return np.column_stack([np.interp(along_m, reached_m, axis) for axis in corners.T])


def _on_ground(places: ArrayLike) -> Array:
    return np.insert(np.asarray(places, float), 1, _LIFT_M, 1)


def _corners(places: Array, colour: Array, picked: bool, handles: bool) -> Array:
    """They look like handles only while they can be dragged."""
    return lines.dots(_on_ground(places), colour, (5 if picked else 3.5) if handles or len(places) == 1 else 1)


def _crowds(scene: Scene) -> Iterator[Array]:
    """Those who are caught or hidden have a dot, since the smoke covers the figure."""
    grid = scene.island.grid
    shown = []
    for number, crowd in enumerate(scene.scenario.crowds):
        picked = scene.selected == SelectedCrowd(number)
        if (picked or scene.routes or ShaderOverlay.SMOKE in scene.overlays) and grid.cell_at(*crowd.route[0]):
            corners = np.subtract(crowd.route, grid.origin, dtype=float)
            yield lines.outlined(_line(_draped(corners), _CROWD, 1.5 if picked else 0.8, 1))
            yield _corners(corners, _CROWD, picked, scene.handles)
            shown.append(number)
    if shown and scene.crowds:
        states = scene.crowd_states() * np.isin(scene.crowds.members["crowd"], shown)
        places = np.insert(scene.crowds.poses(scene.time_s)[states > 0, :2], 1, 1.0, 1)
        yield lines.dots(places, np.where(states[states > 0, None] == CAUGHT, _CAUGHT, _HIDDEN), 2.6)


def _zones(scene: Scene) -> Iterator[Array]:
    for zone in scene.zones:
        yield _zone_rows(zone, scene.selected == SelectedZone(zone.name), zone.name in scene.failing, scene.handles)


@lru_cache(maxsize=MAX_ISLAND_ZONES)
def _zone_rows(zone: Zone, picked: bool, failing: bool, handles: bool) -> Array:
    """A route is dashed."""
    colour = _CAUGHT if failing else _PICKED_PATH if picked else _ZONE
    line = _line(_draped(zone.outline), colour, 1.5 if picked else 1, 1)[:: 1 if zone.is_area else 2]
    return np.concatenate([lines.outlined(line), _corners(np.array(zone.points), colour, picked, handles)])


def _main_routes(scene: Scene) -> Iterator[Array]:
    if scene.risk and scene.risk.routes and scene.risk.risk.routes:
        yield _arrows(scene.risk.risk.routes, scene.island.grid.origin)


@lru_cache(maxsize=1)
def _arrows(routes: tuple[RouteLeg, ...], origin: tuple[float, float]) -> Array:
    """The more runs take a leg, the wider it is."""
    starts, ends, shares = (np.array(column)[::-1] for column in zip(*map(astuple, routes), strict=True))
    starts, ends, back = starts - origin, ends - origin, 0.16 * (starts - ends)
    tips = (starts + ends) / 2 - back / 2
    aside = 0.55 * back[:, ::-1] * (1, -1)
    colours = _ROUTE * np.column_stack([np.ones((len(shares), 3)), 0.6 + 0.4 * shares])
    half_px = 0.35 + 2.2 * shares
    legs = (starts, ends), (tips, tips + back + aside), (tips, tips + back - aside)
    return lines.outlined(
        np.concatenate([lines.segments(_on_ground(a), _on_ground(b), colours, half_px, 0.6) for a, b in legs])
    )


def _target(scene: Scene) -> Iterator[Array]:
    if scene.target:
        place = _on_ground([np.subtract(scene.target, scene.island.grid.origin)])
        yield from (lines.dots(place, colour, radius_px) for colour, radius_px in ((_PATH, 7), (_CAUGHT, 4)))


def _tape(scene: Scene) -> Iterator[Array]:
    if scene.tape:
        ends = np.subtract(scene.tape, scene.island.grid.origin)
        yield lines.outlined(_line(np.linspace(ends[0], ends[1], 129), _TAPE, 1.3, 1))
        yield lines.dots(_on_ground(ends), _TAPE, 4)


def _tiers(scene: Scene) -> Iterator[Array]:
    """A ring is where its sphere meets the ground."""
    (x, y, z) = scene.viewpoint
    rules = scene.presentation
    origin = scene.island.grid.origin
    lift_m = y - height_at(scene.ground, x + origin[0], z + origin[1])
    for colour, radius_m in zip(_TIERS, (rules.near_m, rules.middle_m, rules.far_m), strict=False):
        if radius_m > lift_m:
            yield lines.outlined(_line((x, z) + math.sqrt(radius_m**2 - lift_m**2) * _CIRCLE, colour, 1.3, 1))
    if scene.fire_frame:
        yield _dots(scene.fire_frame.fires, _TIERS[scene.fire_frame.fires["tier"]])


def _scan(scene: Scene) -> Iterator[Array]:
    if show := scene.fire_frame:
        outlines = [_outline(part.rect, scene.island.grid.spacing_m) for part in show.scan.parts]
        yield from (_line(outline, (1, 1, 1, 0.6), 0.6) for outline in outlines)
        yield _dots(show.fires[show.fires["id"] >= FIRST_GROUND_ID], _TIERS[1])
        yield from (lines.outlined(_line(one, _VIEWPOINT, 2, 1)) for one in outlines[show.scan.last_part :][:1])


def _dots(fires: Array, colours: Array) -> Array:
    shapes = fires["shape"]
    return lines.dots(np.column_stack([shapes["x"], (shapes["bottom"] + shapes["top"]) / 2, shapes["z"]]), colours, 2.4)


def _outline(rect: Rect, spacing_m: float) -> Array:
    top, left, bottom, right = (np.array(rect) - 0.5) * spacing_m
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])
    return np.column_stack([np.interp(np.linspace(0, 4, 65), range(5), axis) for axis in corners.T])
