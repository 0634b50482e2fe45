"""One pass a frame over every fire: its tier, its particle system, and whether it announces its intensity."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from pyrelago.fire.presentation.budget.pool import assign_systems
from pyrelago.fire.presentation.budget.signals import eased_intensity, signal_is_due
from pyrelago.fire.presentation.sources.flames import distance_to_source, flame_extent, source_intensity
from pyrelago.fire.presentation.sources.records import (
    DIRECTOR_STATS,
    FIRE,
    FREE,
    PLANT,
    POOL_SLOT,
    SIMULATED,
    Position,
    Tier,
    settings_record,
)
from pyrelago.fire.solver.core.records import Struct
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel, routine
from pyrelago.world.scenario.presentation import PresentationSettings

_MAX_FRAME_S = 0.5
"""A longer step is no frame of a game, so after it every fire announces itself, and listeners do not ease."""
_CROWN_SHARE = 0.2


class FrameCost(NamedTuple):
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
    def from_fires(cls, fires: Array, effects: int, rules: PresentationSettings) -> FrameCost:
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


class FireDirector:
    def __init__(self, rules: PresentationSettings) -> None:
        self.presentation = rules
        self._settings = settings_record(rules)
        self.slots = np.array([(FREE, 0, -(2**40))] * rules.systems, POOL_SLOT)
        self.stats = np.zeros(1, DIRECTOR_STATS)
        self.fires = np.zeros(0, FIRE)
        self._time_s = math.nan

    def step(self, objects: Array, front: Array, viewpoint: Position, time_s: float, *, afresh: bool = False) -> Array:
        """Both lists of sources are in order of id. Returns a `FIRE` for each that is alight, in the same order.

        After an edit, have every fire announce itself `afresh`.
        """
        leapt = afresh or not 0 <= time_s - self._time_s <= _MAX_FRAME_S
        self._time_s = time_s
        fires = np.empty(len(objects) + len(front), FIRE)
        state = (self.fires, self.slots, self.stats)
        count = _step_fires(self._settings, (objects, front), viewpoint, float(time_s), leapt, *state, fires)
        self.fires = fires[:count]
        return self.fires


def unmanaged_fires(sources: Array, time_s: float) -> Array:
    """A `FIRE` for each that is alight, with no tier or system: for what the editor shows beyond the game's own."""
    fires = np.empty(len(sources), FIRE)
    return fires[: _list_fires(sources, float(time_s), fires)]


@inlined
def distance_tier(settings: Struct, distance_m: float, was: int) -> int:
    """A fire comes into a tier at its limit, and leaves it only once it is past that by the hysteresis."""
    margin_m = settings["hysteresis_m"]
    near = distance_m < settings["near_m"] + margin_m * (was <= 0)
    middle = distance_m < settings["middle_m"] + margin_m * (was <= 1)
    return 0 if near else 1 if middle else 2 if distance_m < settings["far_m"] + margin_m * (was <= 2) else 3


@routine
def _init_fire(fire: Struct, source: Struct, time_s: float) -> None:
    """As it would be if it had no past."""
    shape = fire["shape"]
    fire["id"] = source["id"]
    fire["shape"] = source["shape"]
    fire["ground_m"] = source["ground_m"]
    fire["kind"], shape["bottom"], shape["top"], fire["flame_m"] = flame_extent(source, time_s)
    if fire["kind"] == PLANT:
        shape["radius"] = _CROWN_SHARE * source["plant_m"] + 0.3 * shape["radius"]
    now = source_intensity(source, time_s)
    fire["intensity"] = now
    fire["announced"] = now
    fire["eased_from"] = now
    fire["shown"] = now
    fire["announced_s"] = time_s
    fire["distance_m"] = math.inf
    fire["band"] = SIMULATED
    fire["tier"] = SIMULATED
    fire["slot"] = FREE


@kernel
def _list_fires(sources: Array, time_s: float, fires: Array) -> int:
    count = 0
    for index in range(len(sources)):
        if sources[index]["caught_s"] < time_s < sources[index]["out_s"]:
            _init_fire(fires[count], sources[index], time_s)
            count += 1
    return count


@routine
def _carry_over_signal(settings: Struct, fire: Struct, before: Struct, time_s: float) -> bool:
    """Returns whether it announces itself."""
    fire["shown"] = eased_intensity(settings, before, time_s)
    if signal_is_due(settings, time_s - before["announced_s"], fire["intensity"] - before["announced"]):
        fire["eased_from"] = fire["shown"]
        return True
    for_now = before["announced"], before["announced_s"], before["eased_from"]
    fire["announced"], fire["announced_s"], fire["eased_from"] = for_now
    return False


@kernel
def _step_fires(
    settings: Array,
    lists: tuple[Array, Array],
    viewpoint: Position,
    time_s: float,
    leapt: bool,
    old: Array,
    slots: Array,
    tallies: Array,
    fires: Array,
) -> int:
    """The last frame's fires are in order of id too, so one walk pairs them with this frame's."""
    rules = settings[0]
    tally = tallies[0]
    count = 0
    paired = 0
    carried = 0
    for sources in lists:
        for index in range(len(sources)):
            source = sources[index]
            if not source["caught_s"] < time_s < source["out_s"]:
                continue
            fire = fires[count]
            announces = True
            count += 1
            _init_fire(fire, source, time_s)
            while paired < len(old) and old[paired]["id"] < source["id"]:
                paired += 1
            if paired < len(old) and old[paired]["id"] == source["id"]:
                carried += 1
                fire["band"] = old[paired]["band"]
                fire["slot"] = old[paired]["slot"]
                announces = leapt or _carry_over_signal(rules, fire, old[paired], time_s)
            tally["signals"] += announces
            fire["distance_m"] = distance_to_source(source, fire["shape"]["bottom"], fire["shape"]["top"], viewpoint)
            fire["band"] = distance_tier(rules, fire["distance_m"], fire["band"])
    for index in range(len(slots)):
        slots[index]["owner"] = FREE
    for index in range(count):
        if fires[index]["slot"] != FREE:
            slots[fires[index]["slot"]]["owner"] = fires[index]["id"]
    gone_out = len(old) - carried
    tally["frames"] += 1
    tally["signals"] += gone_out
    tally["unthrottled"] += count + gone_out
    assign_systems(fires, count, slots, rules["hysteresis_m"], tally)
    return count
