"""A frame's flames, smoke and effects as one batch of sprites, which sprite.vert moves and shapes."""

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

FLAME_PARTICLE, FLAME_BILLBOARD, SMOKE_PUFF, FIREBALL, DUST_CLOUD = range(5)
"""The forms of sprite, as sprite.vert numbers them."""
SPRITE = np.dtype(
    [
        (name, "f4")
        for names in (
            ("x", "y", "z", "form"),
            ("along_m", "up_m", "across_m", "turn"),  # half of its emitter's size; a puff has its loft as its turn
            ("strength", "flame_m", "chance", "index"),  # a puff has its soot in place of flame_m
            ("east", "south", "count", "note"),  # the wind; `note` packs a fire's kind and tier, or is an age
        )
        for name in names
    ]
)
"""One sprite, or an emitter of `count` sprites, as four vec4 attributes."""
_DEPTH_BINS = 1024
_NEAREST_M = 0.5
_BINS_PER_OCTAVE = 64


class SpriteView(NamedTuple):
    """The camera and the moment that a batch of sprites is built for."""

    eye: Position
    planes: Array
    """For each of the view frustum's four sides, its inward unit normal, and how far inside it the eye is."""
    time_s: float
    show_simulated: bool
    """Whether burning objects beyond the last tier get a billboard too."""
    viewpoint: Position
    """The player's eyes, from which tiers are measured. The camera's `eye` may be elsewhere."""
    smoke_fill: float
    """The solid angle that smoke may cover, counting overdraw."""
    top_view_m: float
    """The distance from which an orthographic view seems to see everything, or 0 in perspective."""


class SpriteBatch:
    """Builds each frame's sprites, sorted from far to near, in buffers that are allocated once.

    Past its capacity, the farthest sprites are left out.
    """

    def __init__(self, capacity: int) -> None:
        self._emitters = np.zeros(capacity, SPRITE)
        self._rows = np.zeros(capacity, SPRITE)
        self._depths = np.zeros(capacity, np.int32)
        self._ends = np.zeros(_DEPTH_BINS, np.int64)

    def build(
        self,
        settings: Array,
        air: AirField,
        view: SpriteView,
        fires: Array,
        far_fires: Array,
        smoke: Array,
        effects: Array,
    ) -> Array:
        """Return the frame's sprites as rows of 16 floats, which are valid until the next call.

        `far_fires` are those that the director does not manage. They are drawn only beyond the last tier.
        """
        count = _emit(settings, air, view, fires, far_fires, smoke, effects, self._emitters)
        first = _sort_and_expand(self._emitters, count, view.eye, self._depths, self._ends, self._rows)
        return self._rows[first:].view(np.float32).reshape(-1, len(SPRITE.names or ()))


@inlined
def _distance_m(position: Position, other: Position) -> float:
    return math.sqrt((position[0] - other[0]) ** 2 + (position[1] - other[1]) ** 2 + (position[2] - other[2]) ** 2)


@routine
def _in_view(view: SpriteView, position: Position, radius_m: float) -> bool:
    x, y, z = position[0] - view.eye[0], position[1] - view.eye[1], position[2] - view.eye[2]
    visible = True
    for side in range(4):
        inside_m = view.planes[side, 0] * x + view.planes[side, 1] * y + view.planes[side, 2] * z + view.planes[side, 3]
        visible &= inside_m > -radius_m
    return visible


@routine
def _emit_fire(
    row: Struct, fire: Struct, particles: float, air: AirField, wind: tuple[float, float], view: SpriteView
) -> bool:
    """Write a fire's emitter, and return whether it is in view. With no particles it is one billboard."""
    shape = fire["shape"]
    along_m = shape["half_x"] + shape["radius"]
    across_m = shape["half_z"] + shape["radius"]
    position = shape["x"], fire["ground_m"] + (shape["bottom"] + shape["top"]) / 2, shape["z"]
    up_m = (shape["top"] - shape["bottom"]) / 2
    if fire["flame_m"] == 0.0 or not _in_view(view, position, along_m + across_m + up_m + 2.0 * fire["flame_m"]):
        return False
    row["x"], row["y"], row["z"] = position
    row["form"] = FLAME_PARTICLE if particles else FLAME_BILLBOARD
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
    """Return the square root of the solid angle that a smoke volume covers, or 0 if it is out of view."""
    position = (volume["x"], volume["y"], volume["z"])
    radius_m = max(volume["along_m"], volume["across_m"])
    distance_m = view.top_view_m or _distance_m(position, view.eye)
    return min(2.0 * radius_m / distance_m, 1.0) if _in_view(view, position, 1.5 * radius_m) else 0.0


@routine
def _emit_puff(row: Struct, volume: Struct, kept_share: float) -> None:
    """Write a smoke volume's sprite.

    A puff that represents several is denser and a little larger. It fades as it comes near to being left out.
    """
    stands_for = volume["stands_for"] / kept_share
    row["x"] = volume["x"]
    row["y"] = volume["y"]
    row["z"] = volume["z"]
    row["form"] = SMOKE_PUFF
    row["count"] = 1.0
    row["along_m"] = max(volume["along_m"], volume["across_m"]) * stands_for**0.16
    row["up_m"] = volume["up_m"]
    fading = min(4.0 * (1.0 - volume["rank"] / kept_share), 1.0) if stands_for > 1.0 else 1.0
    row["strength"] = volume["strength"] * stands_for**0.6 * fading
    row["flame_m"] = volume["soot"]
    row["chance"] = volume["chance"]
    row["note"] = volume["age_s"]
    row["turn"] = volume["loft"]


@routine
def _emit_effect(
    row: Struct, effect: Struct, life_s: float, air: AirField, wind: tuple[float, float], view: SpriteView
) -> bool:
    """Write the emitter of an explosion or a cloud of dust, and return whether it is in view."""
    position = effect["x"], effect["y"], effect["z"]
    row["x"], row["y"], row["z"] = position
    row["along_m"] = effect["radius_m"]
    row["form"] = FIREBALL if effect["kind"] == EXPLOSION else DUST_CLOUD
    row["count"] = EFFECT_PARTICLES
    row["east"], row["south"] = local_wind(air, wind, effect["x"], effect["z"])
    row["chance"] = (0.37 * effect["x"] + 0.61 * effect["time_s"]) % 1.0
    row["note"] = view.time_s - effect["time_s"]
    row["strength"] = 1.0 - row["note"] / life_s
    return _in_view(view, position, 3.0 * effect["radius_m"])


@inlined
def _particle_count(settings: Struct, tier: int) -> float:
    if tier == NEAR:
        return float(settings["near_particles"])
    return float(settings["middle_particles"]) if tier == MIDDLE else 0.0


@kernel
def _emit(
    settings_array: Array,
    air: AirField,
    view: SpriteView,
    fires: Array,
    far_fires: Array,
    smoke: Array,
    effects: Array,
    out: Array,
) -> int:
    """Write an emitter for everything in view, and return how many. The last row of `out` takes any overflow."""
    settings = settings_array[0]
    wind = wind_at(air.solver_params[0], air.wind_keys, view.time_s)
    count = 0
    last = len(out) - 1
    for index in range(len(fires)):
        fire = fires[index]
        if fire["tier"] <= BILLBOARD or (view.show_simulated and fire["kind"] == OBJECT):
            particles = _particle_count(settings, fire["tier"])
            count = min(count + _emit_fire(out[count], fire, particles, air, wind, view), last)

    for index in range(len(effects)):
        count = min(count + _emit_effect(out[count], effects[index], settings["effect_s"], air, wind, view), last)

    # The wider a puff looks, the likelier it is to be left out. Those that are kept just cover `smoke_fill`.
    total_width = 1e-9
    for index in range(len(smoke)):
        total_width += _angular_width(smoke[index], view)
    for index in range(len(smoke)):
        width = _angular_width(smoke[index], view)
        kept_share = min(view.smoke_fill / (total_width * width), 1.0)
        if width > 0.0 and smoke[index]["rank"] < kept_share:
            _emit_puff(out[count], smoke[index], kept_share)
            count = min(count + 1, last)

    for index in range(len(far_fires)):
        fire = far_fires[index]
        if _distance_m((fire["shape"]["x"], fire["ground_m"], fire["shape"]["z"]), view.viewpoint) > settings["far_m"]:
            count = min(count + _emit_fire(out[count], fire, 0.0, air, wind, view), last)
    return count


@kernel
def _sort_and_expand(emitters: Array, count: int, eye: Position, depths: Array, ends: Array, rows: Array) -> int:
    """Write a row for each particle of each emitter, the nearest last, and return the first row used.

    This is a counting sort by depth. `depths` and `ends` are scratch space.
    """
    for depth in range(_DEPTH_BINS):
        ends[depth] = 0
    for index in range(count):
        row = emitters[index]
        distance_m = _distance_m((np.float64(row["x"]), np.float64(row["y"]), np.float64(row["z"])), eye)
        depths[index] = min(int(_BINS_PER_OCTAVE * math.log2(max(distance_m / _NEAREST_M, 1.0))), _DEPTH_BINS - 1)
        ends[depths[index]] += int(row["count"])
    end = len(rows)
    for depth in range(_DEPTH_BINS):
        size = ends[depth]
        ends[depth] = end
        end -= size
    for index in range(count):
        for particle in range(int(emitters[index]["count"])):
            ends[depths[index]] -= 1
            target = ends[depths[index]]
            if target >= 0:
                rows[target] = emitters[index]
                rows[target]["index"] = particle
    return max(end, 0)
