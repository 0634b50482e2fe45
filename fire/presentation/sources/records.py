"""The records that the presentation works on. A place is x, y and z in metres from the island's origin."""

from enum import IntEnum
from functools import lru_cache

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.parts import OBJECT_SHAPE
from pyrelago.world.scenario.presentation import PresentationSettings

Position = tuple[float, float, float]
EYE_HEIGHT_M = 1.6
"""The height of a player's or a guard's eyes."""
WAIST_HEIGHT_M = EYE_HEIGHT_M / 2
"""The height at which a player feels heat."""

PRESENTATION_SETTINGS = np.dtype([(name, "f8") for name in PresentationSettings.model_fields])

OBJECT, GROUND, PLANT = range(3)
"""What is burning."""
SOURCE = np.dtype(
    [
        ("id", "i8"),  # an object's index; or for a sample of the ground, its own past FIRST_SAMPLE
        ("shape", OBJECT_SHAPE),
        ("ground_m", "f8"),
        *((name, "f8") for name in ("caught_s", "vented_s", "spent_s", "out_s")),  # as in a FATE
        *((name, "f8") for name in ("starved", "grow_s", "die_s")),  # as in the RULES
        *((name, "f8") for name in ("fell_s", "down_s", "heap_m")),  # it sinks to a heap between these times
        *((name, "f8") for name in ("arrival_s", "plant_m", "climb_m_s")),  # of the plant there, if any
        ("flame_m", "f8"),
        ("smoke", "f8"),  # the chance of each volume, at full intensity
        ("score", "f8"),  # from 0 to 1; under a cap, the lowest are kept
    ]
)
"""Something that burns at some time."""
FIRST_GROUND_ID = 2**20


class Tier(IntEnum):
    NEAR = 0
    MIDDLE = 1
    BILLBOARD = 2
    SIMULATED = 3


NEAR, MIDDLE, BILLBOARD, SIMULATED = (tier.value for tier in Tier)
FREE = -1
FIRE = np.dtype(
    [
        ("id", "i8"),
        ("shape", OBJECT_SHAPE),  # the part of it that is alight now
        ("ground_m", "f8"),
        ("flame_m", "f8"),
        ("distance_m", "f8"),
        ("intensity", "f8"),
        ("announced", "f8"),
        ("announced_s", "f8"),
        ("eased_from", "f8"),
        ("shown", "f8"),  # the intensity as a listener has it
        ("kind", "i4"),
        ("band", "i4"),  # the tier that its distance calls for
        ("tier", "i4"),  # the one that it has
        ("slot", "i4"),  # of its particle system, or FREE
    ]
)
"""Something that burns in this frame."""
POOL_SLOT = np.dtype([("owner", "i8"), ("steals", "i8"), ("stolen_in", "i8")])
"""A particle system: a fire's id or FREE, how often it has been stolen, and in which frame last."""
DIRECTOR_STATS = np.dtype([(name, "i8") for name in ("frames", "signals", "unthrottled", "steals")])

SMOKE_VOLUME = np.dtype(
    [
        *((name, "f8") for name in ("x", "y", "z", "cos", "sin", "along_m", "up_m", "across_m")),  # an ellipsoid
        ("strength", "f8"),  # the density at its centre
        ("age_s", "f8"),
        ("soot", "f8"),  # from 0 for grass's pale smoke to 1 for timber's
        ("loft", "f8"),  # from 0 for one that keeps low to 1 for the top of a plume
        ("chance", "f8"),  # a roll of its own
        ("rank", "f8"),  # from 0 to 1; where smoke is thinned out, the lowest are kept
        ("stands_for", "f8"),  # how many volumes
    ]
)

EXPLOSION, DUST = range(2)
EFFECT = np.dtype([*((name, "f8") for name in ("time_s", "x", "y", "z", "radius_m")), ("kind", "i8")])


@lru_cache(maxsize=4)
def settings_record(presentation: PresentationSettings) -> Array:
    """One `PRESENTATION_SETTINGS` record."""
    return np.array([tuple(vars(presentation).values())], PRESENTATION_SETTINGS)
