"""The per-frame pass that gives every fire its tier and particle system, and throttles its signals."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from pyrelago.fire.presentation.budget.pool import assign_systems
from pyrelago.fire.presentation.budget.signals import eased_intensity, signal_is_due
from pyrelago.fire.presentation.sources.flames import distance_to_source, flame_extent, source_intensity
from pyrelago.fire.presentation.sources.records import (
    BILLBOARD,
    DIRECTOR_STATS,
    FIRE,
    FREE,
    MIDDLE,
    NEAR,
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

EFFECT_PARTICLES = 16
"""The particles in one explosion or cloud of dust."""
_MAX_FRAME_S = 0.5
"""A longer step counts as a jump in time: every fire announces its intensity, and listeners do not ease to it."""
_CROWN_SHARE = 0.2
"""A burning plant's crown has a radius of about this share of its height."""


class FrameCost(NamedTuple):
    """What one frame's fires cost a game: how many are in each tier, and their effects and particles."""

    near: int
    middle: int
    billboards: int
    simulated: int
    wanted_systems: int
    """How many fires are near enough for a particle system, whether they have one or not."""
    effects: int
    particles: int

    @classmethod
    def from_fires(cls, fires: Array, effects: int, settings: PresentationSettings) -> FrameCost:
        """Count the cost of a frame's `FIRE` records and its number of effects."""
        near, middle, billboards, simulated = np.bincount(fires["tier"], minlength=len(Tier)).tolist()
        particles = near * settings.near_particles + middle * settings.middle_particles + effects * EFFECT_PARTICLES
        wanted_systems = np.count_nonzero(fires["band"] < Tier.BILLBOARD)
        return cls(near, middle, billboards, simulated, int(wanted_systems), effects, particles)

    @property
    def fires(self) -> int:
        """How many fires are alight, in all tiers."""
        return self.near + self.middle + self.billboards + self.simulated

    @property
    def systems(self) -> int:
        """How many particle systems are in use."""
        return self.near + self.middle

    @property
    def draws(self) -> int:
        """The draw calls of a game that draws each system and effect by itself, and all billboards together."""
        return self.systems + self.effects + bool(self.billboards)


class FireDirector:
    """Decides each frame which tier each fire has, which get particle systems, and which send a signal.

    This is the only part of the presentation that remembers anything from one frame to the next.
    """

    def __init__(self, settings: PresentationSettings) -> None:
        self.presentation = settings
        self._settings = settings_record(settings)
        self.slots = np.array([(FREE, 0, -(2**40))] * settings.systems, POOL_SLOT)
        """The pool of particle systems. Each starts as if it was last stolen long ago."""
        self.stats = np.zeros(1, DIRECTOR_STATS)
        self.fires = np.zeros(0, FIRE)
        self._time_s = math.nan

    def step(self, objects: Array, front: Array, viewpoint: Position, time_s: float, *, afresh: bool = False) -> Array:
        """Advance one frame, and return a `FIRE` for each source that is alight, in order of id.

        Both arrays of sources must be in order of id. Pass `afresh` after an edit, to make every fire announce its
        intensity.
        """
        jumped = afresh or not 0 <= time_s - self._time_s <= _MAX_FRAME_S
        self._time_s = time_s
        fires = np.empty(len(objects) + len(front), FIRE)
        state = (self.fires, self.slots, self.stats)
        count = _step_fires(self._settings, (objects, front), viewpoint, float(time_s), jumped, *state, fires)
        self.fires = fires[:count]
        return self.fires


def unmanaged_fires(sources: Array, time_s: float) -> Array:
    """Return a `FIRE`, with no tier or particle system, for each source that is alight.

    These are for what the editor shows beyond the game's own range.
    """
    fires = np.empty(len(sources), FIRE)
    return fires[: _list_fires(sources, float(time_s), fires)]


@inlined
def distance_tier(settings: Struct, distance_m: float, previous_tier: int) -> int:
    """Return the tier that a fire's distance calls for.

    A fire enters a tier at its limit, and leaves it only once it is past that limit by the hysteresis.
    """
    margin_m = settings["hysteresis_m"]
    if distance_m < settings["near_m"] + margin_m * (previous_tier <= NEAR):
        return NEAR
    if distance_m < settings["middle_m"] + margin_m * (previous_tier <= MIDDLE):
        return MIDDLE
    if distance_m < settings["far_m"] + margin_m * (previous_tier <= BILLBOARD):
        return BILLBOARD
    return SIMULATED


@routine
def _init_fire(fire: Struct, source: Struct, time_s: float) -> None:
    """Fill in a fire from its source, as if this were its first frame."""
    shape = fire["shape"]
    fire["id"] = source["id"]
    fire["shape"] = source["shape"]
    fire["ground_m"] = source["ground_m"]
    fire["kind"], shape["bottom"], shape["top"], fire["flame_m"] = flame_extent(source, time_s)
    if fire["kind"] == PLANT:
        shape["radius"] = _CROWN_SHARE * source["plant_m"] + 0.3 * shape["radius"]
    intensity = source_intensity(source, time_s)
    fire["intensity"] = intensity
    fire["announced"] = intensity
    fire["eased_from"] = intensity
    fire["shown"] = intensity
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
def _carry_over_signal(settings: Struct, fire: Struct, previous: Struct, time_s: float) -> bool:
    """Continue a fire's signal from the previous frame, and return whether it sends a new one."""
    fire["shown"] = eased_intensity(settings, previous, time_s)
    if signal_is_due(settings, time_s - previous["announced_s"], fire["intensity"] - previous["announced"]):
        fire["eased_from"] = fire["shown"]
        return True
    fire["announced"] = previous["announced"]
    fire["announced_s"] = previous["announced_s"]
    fire["eased_from"] = previous["eased_from"]
    return False


@kernel
def _step_fires(
    settings_array: Array,
    source_lists: tuple[Array, Array],
    viewpoint: Position,
    time_s: float,
    jumped: bool,
    previous: Array,
    slots: Array,
    stats_array: Array,
    fires: Array,
) -> int:
    """Write this frame's fires, update the pool and the counts, and return how many fires there are.

    The previous frame's fires are in order of id too, so one walk through both pairs them up.
    """
    settings = settings_array[0]
    stats = stats_array[0]
    count = 0
    cursor = 0
    still_burning = 0
    for sources in source_lists:
        for index in range(len(sources)):
            source = sources[index]
            if not source["caught_s"] < time_s < source["out_s"]:
                continue
            fire = fires[count]
            announces = True
            count += 1
            _init_fire(fire, source, time_s)
            while cursor < len(previous) and previous[cursor]["id"] < source["id"]:
                cursor += 1
            if cursor < len(previous) and previous[cursor]["id"] == source["id"]:
                still_burning += 1
                fire["band"] = previous[cursor]["band"]
                fire["slot"] = previous[cursor]["slot"]
                announces = jumped or _carry_over_signal(settings, fire, previous[cursor], time_s)
            stats["signals"] += announces
            fire["distance_m"] = distance_to_source(source, fire["shape"]["bottom"], fire["shape"]["top"], viewpoint)
            fire["band"] = distance_tier(settings, fire["distance_m"], fire["band"])

    for index in range(len(slots)):
        slots[index]["owner"] = FREE
    for index in range(count):
        if fires[index]["slot"] != FREE:
            slots[fires[index]["slot"]]["owner"] = fires[index]["id"]
    gone_out = len(previous) - still_burning
    stats["frames"] += 1
    stats["signals"] += gone_out
    stats["unthrottled"] += count + gone_out
    assign_systems(fires, count, slots, settings["hysteresis_m"], stats)
    return count
