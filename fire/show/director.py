"""One pass a frame over every fire: its tier, its particle system, and whether it announces its intensity."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from pyrelago.fire.kernels.state import Row
from pyrelago.fire.show.pool import share_out
from pyrelago.fire.show.records import FIRE, FREE, PLANT, SIMULATED, SLOT, TALLY, Place, Tier, settings_of
from pyrelago.fire.show.sources import alight, gap_to, intensity_of
from pyrelago.fire.show.throttle import heard, is_due
from pyrelago.world.arrays import Array
from pyrelago.world.jit import inlined, kernel, routine
from pyrelago.world.presentation import Presentation

_LONGEST_FRAME_S = 0.5
"""A longer step is no frame of a game, so after it every fire announces itself, and listeners do not ease."""
_CROWN_SHARE = 0.2


class Cost(NamedTuple):
    """What one frame's fires ask of a game."""

    near: int
    middle: int
    billboards: int
    simulated: int
    wanting: int
    """How many are near enough for a system, whether they have one or not."""
    effects: int
    particles: int

    @classmethod
    def of(cls, fires: Array, effects: int, rules: Presentation) -> Cost:
        near, middle, billboards, simulated = np.bincount(fires["tier"], minlength=len(Tier)).tolist()
        particles = near * rules.near_particles + middle * rules.middle_particles + effects * EFFECT_PARTICLES
        wanting = np.count_nonzero(fires["band"] < Tier.BILLBOARD)
        return cls(near, middle, billboards, simulated, int(wanting), effects, particles)

    @property
    def fires(self) -> int:
        return self.near + self.middle + self.billboards + self.simulated

    @property
    def systems(self) -> int:
        return self.near + self.middle

    @property
    def draws(self) -> int:
        """In a game that draws each system and effect by itself, and all billboards together."""
        return self.systems + self.effects + bool(self.billboards)


EFFECT_PARTICLES = 16


class Director:
    def __init__(self, rules: Presentation) -> None:
        self.rules, self._settings = rules, settings_of(rules)
        self.slots = np.array([(FREE, 0, -(2**40))] * rules.systems, SLOT)
        self.tally = np.zeros(1, TALLY)
        self.fires = np.zeros(0, FIRE)
        self._time_s = math.nan

    def step(self, objects: Array, front: Array, viewpoint: Place, time_s: float, *, afresh: bool = False) -> Array:
        """Both lists of sources are in order of id. Returns a `FIRE` for each that is alight, in the same order.

        After an edit, have every fire announce itself `afresh`.
        """
        leapt, self._time_s = afresh or not 0 <= time_s - self._time_s <= _LONGEST_FRAME_S, time_s
        fires, state = np.empty(len(objects) + len(front), FIRE), (self.fires, self.slots, self.tally)
        count = _direct(self._settings, (objects, front), viewpoint, float(time_s), leapt, *state, fires)
        self.fires = fires[:count]
        return self.fires


def unmanaged(sources: Array, time_s: float) -> Array:
    """A `FIRE` for each that is alight, with no tier or system: for what the editor shows beyond the game's own."""
    fires = np.empty(len(sources), FIRE)
    return fires[: _list(sources, float(time_s), fires)]


@inlined
def band_of(settings: Row, distance_m: float, was: int) -> int:
    """A fire comes into a tier at its limit, and leaves it only once it is past that by the hysteresis."""
    margin_m = settings["hysteresis_m"]
    near = distance_m < settings["near_m"] + margin_m * (was <= 0)
    middle = distance_m < settings["middle_m"] + margin_m * (was <= 1)
    return 0 if near else 1 if middle else 2 if distance_m < settings["far_m"] + margin_m * (was <= 2) else 3


@routine
def _begin(fire: Row, source: Row, time_s: float) -> None:
    """As it would be if it had no past."""
    shape = fire["shape"]
    fire["id"], fire["shape"], fire["ground_m"] = source["id"], source["shape"], source["ground_m"]
    fire["kind"], shape["bottom"], shape["top"], fire["flame_m"] = alight(source, time_s)
    if fire["kind"] == PLANT:
        shape["radius"] = _CROWN_SHARE * source["plant_m"] + 0.3 * shape["radius"]
    now = intensity_of(source, time_s)
    fire["intensity"], fire["announced"], fire["eased_from"], fire["shown"] = now, now, now, now
    fire["announced_s"], fire["distance_m"] = time_s, math.inf
    fire["band"], fire["tier"], fire["slot"] = SIMULATED, SIMULATED, FREE


@kernel
def _list(sources: Array, time_s: float, fires: Array) -> int:
    count = 0
    for index in range(len(sources)):
        if sources[index]["caught_s"] < time_s < sources[index]["out_s"]:
            _begin(fires[count], sources[index], time_s)
            count += 1
    return count


@routine
def _go_on(settings: Row, fire: Row, before: Row, time_s: float) -> bool:
    """Returns whether it announces itself."""
    fire["shown"] = heard(settings, before, time_s)
    if is_due(settings, time_s - before["announced_s"], fire["intensity"] - before["announced"]):
        fire["eased_from"] = fire["shown"]
        return True
    for_now = before["announced"], before["announced_s"], before["eased_from"]
    fire["announced"], fire["announced_s"], fire["eased_from"] = for_now
    return False


@kernel
def _direct(
    settings: Array,
    lists: tuple[Array, Array],
    viewpoint: Place,
    time_s: float,
    leapt: bool,
    old: Array,
    slots: Array,
    tallies: Array,
    fires: Array,
) -> int:
    """The last frame's fires are in order of id too, so one walk pairs them with this frame's."""
    rules, tally, count, paired, carried = settings[0], tallies[0], 0, 0, 0
    for sources in lists:
        for index in range(len(sources)):
            source = sources[index]
            if not source["caught_s"] < time_s < source["out_s"]:
                continue
            fire, announces = fires[count], True
            count += 1
            _begin(fire, source, time_s)
            while paired < len(old) and old[paired]["id"] < source["id"]:
                paired += 1
            if paired < len(old) and old[paired]["id"] == source["id"]:
                carried += 1
                fire["band"], fire["slot"] = old[paired]["band"], old[paired]["slot"]
                announces = leapt or _go_on(rules, fire, old[paired], time_s)
            tally["signals"] += announces
            fire["distance_m"] = gap_to(source, fire["shape"]["bottom"], fire["shape"]["top"], viewpoint)
            fire["band"] = band_of(rules, fire["distance_m"], fire["band"])
    for index in range(len(slots)):
        slots[index]["owner"] = FREE
    for index in range(count):
        if fires[index]["slot"] != FREE:
            slots[fires[index]["slot"]]["owner"] = fires[index]["id"]
    gone_out = len(old) - carried
    tally["frames"] += 1
    tally["signals"] += gone_out
    tally["unthrottled"] += count + gone_out
    share_out(fires, count, slots, rules["hysteresis_m"], tally)
    return count
