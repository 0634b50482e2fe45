"""A frame's flames, smoke and effects as one list of sprites, from far to near, for sprite.vert to move and shape."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from pyrelago.fire.presentation.budget.director import EFFECT_PARTICLES
from pyrelago.fire.presentation.sources.air import AirField, local_wind
from pyrelago.fire.presentation.sources.records import BILLBOARD, EXPLOSION, MIDDLE, NEAR, OBJECT, Position
from pyrelago.fire.solver.core.records import Struct
from pyrelago.fire.solver.core.rolls import roll
from pyrelago.fire.solver.wind.velocity import wind_at
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel, routine

PARTICLE, BOARD, PUFF, FIREBALL, CLOUD = range(5)
"""The forms of sprite."""
SPRITE = np.dtype(
    [
        (name, "f4")
        for names in (
            ("x", "y", "z", "form"),
            ("along_m", "up_m", "across_m", "turn"),  # half of its emitter's size; a puff has its loft as its turn
            ("strength", "flame_m", "chance", "index"),  # a puff has its soot in place of flame_m
            ("east", "south", "count", "note"),  # the wind; then what burns and its tier, or an age
        )
        for name in names
    ]
)
_DEPTH_BINS = 1024
_NEAREST_M = 0.5
_BINS_PER_OCTAVE = 64


class SpriteView(NamedTuple):
    """What the sprites are laid out for."""

    eye: Position
    planes: Array
    """The inward unit normals of the view's four sides."""
    time_s: float
    show_simulated: bool
    """Whether fires that are only simulated get a billboard too."""
    viewpoint: Position
    smoke_fill: float
    """The solid angle that smoke may cover, counting each layer."""


class SpriteBatch:
    """All its memory is taken once. Past its room, the farthest are left out."""

    def __init__(self, room: int) -> None:
        self._emitters = np.zeros(room, SPRITE)
        self._rows = np.zeros(room, SPRITE)
        self._depths = np.zeros(room, np.int32)
        self._ends = np.zeros(_DEPTH_BINS, np.int64)

    def build(
        self, settings: Array, air: AirField, view: SpriteView, fires: Array, far: Array, smoke: Array, effects: Array
    ) -> Array:
        """Rows of 16 floats. `far` has fires that no tier manages, which are drawn only beyond the last tier."""
        count = _emit(settings, air, view, fires, far, smoke, effects, self._emitters)
        first = _sort_and_expand(self._emitters, count, view.eye, self._depths, self._ends, self._rows)
        return self._rows[first:].view(np.float32).reshape(-1, len(SPRITE.names or ()))


@inlined
def _distance_m(place: Position, other: Position) -> float:
    return math.sqrt((place[0] - other[0]) ** 2 + (place[1] - other[1]) ** 2 + (place[2] - other[2]) ** 2)


@routine
def _in_view(view: SpriteView, place: Position, radius_m: float) -> bool:
    x, y, z = place[0] - view.eye[0], place[1] - view.eye[1], place[2] - view.eye[2]
    seen = True
    for side in range(4):
        seen &= view.planes[side, 0] * x + view.planes[side, 1] * y + view.planes[side, 2] * z > -radius_m
    return seen


@routine
def _emit_fire(
    row: Struct, fire: Struct, particles: float, air: AirField, wind: tuple[float, float], view: SpriteView
) -> bool:
    shape = fire["shape"]
    along_m = shape["half_x"] + shape["radius"]
    across_m = shape["half_z"] + shape["radius"]
    place = shape["x"], fire["ground_m"] + (shape["bottom"] + shape["top"]) / 2, shape["z"]
    up_m = (shape["top"] - shape["bottom"]) / 2
    if fire["flame_m"] == 0.0 or not _in_view(view, place, along_m + across_m + up_m + 2.0 * fire["flame_m"]):
        return False
    row["x"], row["y"], row["z"] = place
    row["form"] = PARTICLE if particles else BOARD
    row["count"] = max(particles, 1.0)
    row["along_m"] = along_m
    row["up_m"] = up_m
    row["across_m"] = across_m
    row["turn"] = math.atan2(shape["sin"], shape["cos"]) if fire["kind"] == OBJECT else 0.0
    row["strength"] = fire["shown"]
    row["flame_m"] = fire["flame_m"]
    row["chance"] = roll(0, fire["id"], 2, 0)
    row["east"], row["south"] = local_wind(air, wind, shape["x"], shape["z"])
    row["note"] = 4 * fire["kind"] + fire["tier"]
    return True


@routine
def _angular_width(volume: Struct, view: SpriteView) -> float:
    """The root of the solid angle that it covers; 0 if it is out of sight."""
    place = (volume["x"], volume["y"], volume["z"])
    radius_m = max(volume["along_m"], volume["across_m"])
    return min(2.0 * radius_m / _distance_m(place, view.eye), 1.0) if _in_view(view, place, 1.5 * radius_m) else 0.0


@routine
def _emit_puff(row: Struct, volume: Struct, kept: float) -> None:
    """One that stands for several is thicker and a little larger. It fades as it comes near to being left out."""
    stands_for = volume["stands_for"] / kept
    row["x"] = volume["x"]
    row["y"] = volume["y"]
    row["z"] = volume["z"]
    row["form"] = PUFF
    row["count"] = 1.0
    row["along_m"] = max(volume["along_m"], volume["across_m"]) * stands_for**0.16
    row["up_m"] = volume["up_m"]
    fading = min(4.0 * (1.0 - volume["rank"] / kept), 1.0) if stands_for > 1.0 else 1.0
    row["strength"] = volume["strength"] * stands_for**0.6 * fading
    row["flame_m"] = volume["soot"]
    row["chance"] = volume["chance"]
    row["note"] = volume["age_s"]
    row["turn"] = volume["loft"]


@kernel
def _emit(
    settings: Array, air: AirField, view: SpriteView, fires: Array, far: Array, smoke: Array, effects: Array, out: Array
) -> int:
    rules = settings[0]
    wind = wind_at(air.solver_rules[0], air.wind_keys, view.time_s)
    count = 0
    last = len(out) - 1
    for index in range(len(fires)):
        fire = fires[index]
        tier = fire["tier"]
        if tier <= BILLBOARD or (view.show_simulated and fire["kind"] == OBJECT):
            particles = (
                rules["near_particles"] if tier == NEAR else rules["middle_particles"] if tier == MIDDLE else 0.0
            )
            count = min(count + _emit_fire(out[count], fire, particles, air, wind, view), last)
    for index in range(len(effects)):
        effect = effects[index]
        row = out[count]
        row["x"] = effect["x"]
        row["y"] = effect["y"]
        row["z"] = effect["z"]
        row["along_m"] = effect["radius_m"]
        row["form"] = FIREBALL if effect["kind"] == EXPLOSION else CLOUD
        row["count"] = EFFECT_PARTICLES
        row["east"], row["south"] = local_wind(air, wind, effect["x"], effect["z"])
        row["chance"] = (0.37 * effect["x"] + 0.61 * effect["time_s"]) % 1.0
        row["note"] = view.time_s - effect["time_s"]
        row["strength"] = 1.0 - row["note"] / rules["effect_s"]
        count = min(count + _in_view(view, (effect["x"], effect["y"], effect["z"]), 3.0 * effect["radius_m"]), last)
    widths = 1e-9
    for index in range(len(smoke)):
        widths += _angular_width(smoke[index], view)
    for index in range(len(smoke)):  # the wider one is, the sooner it is left out; what is left just makes the fill
        width = _angular_width(smoke[index], view)
        kept = min(view.smoke_fill / (widths * width), 1.0)
        if width > 0.0 and smoke[index]["rank"] < kept:
            _emit_puff(out[count], smoke[index], kept)
            count = min(count + 1, last)
    for index in range(len(far)):
        fire = far[index]
        if _distance_m((fire["shape"]["x"], fire["ground_m"], fire["shape"]["z"]), view.viewpoint) > rules["far_m"]:
            count = min(count + _emit_fire(out[count], fire, 0.0, air, wind, view), last)
    return count


@kernel
def _sort_and_expand(emitters: Array, count: int, eye: Position, depths: Array, ends: Array, rows: Array) -> int:
    """A counting sort, which writes a row for each particle with the nearest last. Returns the first row."""
    for depth in range(_DEPTH_BINS):
        ends[depth] = 0
    for index in range(count):
        row = emitters[index]
        away_m = _distance_m((np.float64(row["x"]), np.float64(row["y"]), np.float64(row["z"])), eye)
        depths[index] = min(int(_BINS_PER_OCTAVE * math.log2(max(away_m / _NEAREST_M, 1.0))), _DEPTH_BINS - 1)
        ends[depths[index]] += int(row["count"])
    end = len(rows)
    for depth in range(_DEPTH_BINS):
        ends[depth], end = end, end - ends[depth]
    for index in range(count):
        for particle in range(int(emitters[index]["count"])):
            ends[depths[index]] -= 1
            at = ends[depths[index]]
            if at >= 0:
                rows[at] = emitters[index]
                rows[at]["index"] = particle
    return max(end, 0)
