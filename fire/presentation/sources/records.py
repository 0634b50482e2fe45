"""The numpy record types and constants that the presentation's kernels share."""

from enum import IntEnum
from functools import lru_cache

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.parts import OBJECT_SHAPE
from pyrelago.world.scenario.presentation import PresentationSettings

Position = tuple[float, float, float]
"""x, y and z, in metres from the island's origin."""
EYE_HEIGHT_M = 1.6
"""The height of a player's or a guard's eyes."""
WAIST_HEIGHT_M = EYE_HEIGHT_M / 2
"""The height at which a player feels heat."""

PRESENTATION_SETTINGS = np.dtype([(name, "f8") for name in PresentationSettings.model_fields])
"""The presentation's settings, in a form that kernels can read."""

OBJECT, GROUND, PLANT = range(3)
"""The kinds of fire: what it is that burns."""
SOURCE = np.dtype(
    [
        ("id", "i8"),  # an object's index, or FIRST_GROUND_ID plus a ground sample's index
        ("shape", OBJECT_SHAPE),
        ("ground_m", "f8"),
        *((name, "f8") for name in ("caught_s", "vented_s", "spent_s", "out_s")),  # as in BURN_STATE
        *((name, "f8") for name in ("starved", "grow_s", "die_s")),  # as in PARAMS
        *((name, "f8") for name in ("fell_s", "down_s", "heap_m")),  # it sinks to a heap between these times
        *((name, "f8") for name in ("arrival_s", "plant_m", "climb_m_s")),  # of the plant there, if any
        ("flame_m", "f8"),
        ("smoke", "f8"),  # the chance of emitting each smoke volume, at full intensity
        ("score", "f8"),  # from 0 to 1; under a cap, the lowest are kept
    ]
)
"""A source: an object or a ground sample that burns at some time, with its whole history."""
FIRST_GROUND_ID = 2**20
"""Sources with lower ids are objects, and the rest are ground samples."""


class Tier(IntEnum):
    """A fire's level of detail, from the nearest, with the most particles, to one that is not drawn."""

    NEAR = 0
    MIDDLE = 1
    BILLBOARD = 2
    SIMULATED = 3


NEAR, MIDDLE, BILLBOARD, SIMULATED = (tier.value for tier in Tier)
"""The tiers as plain integers, for kernels."""
FREE = -1
"""The owner of an unused particle system, and the slot of a fire that has none."""
FIRE = np.dtype(
    [
        ("id", "i8"),
        ("shape", OBJECT_SHAPE),  # the part of it that is alight now
        ("ground_m", "f8"),
        ("flame_m", "f8"),
        ("distance_m", "f8"),
        ("intensity", "f8"),
        ("announced", "f8"),  # the intensity in its last signal
        ("announced_s", "f8"),
        ("eased_from", "f8"),  # the intensity that was shown when that signal was sent
        ("shown", "f8"),  # the intensity as a listener shows it, easing toward the announced one
        ("kind", "i4"),  # OBJECT, GROUND or PLANT
        ("band", "i4"),  # the tier that its distance calls for
        ("tier", "i4"),  # the tier that it has, which is a billboard if it got no particle system
        ("slot", "i4"),  # the index of its particle system, or FREE
    ]
)
"""A fire: the state of a source that is alight in this frame."""
POOL_SLOT = np.dtype([("owner", "i8"), ("steals", "i8"), ("stolen_in", "i8")])
"""A particle system: its owner's id or FREE, how often it has been stolen, and the frame of the last theft."""
DIRECTOR_STATS = np.dtype([(name, "i8") for name in ("frames", "signals", "unthrottled", "steals")])
"""The director's running counts. `unthrottled` is the signals that one for each fire and frame would have made."""

SMOKE_VOLUME = np.dtype(
    [
        *((name, "f8") for name in ("x", "y", "z", "cos", "sin", "along_m", "up_m", "across_m")),  # an ellipsoid
        ("strength", "f8"),  # the density at its centre
        ("age_s", "f8"),
        ("soot", "f8"),  # from 0 for grass's pale smoke to 1 for timber's
        ("loft", "f8"),  # from 0 for one that keeps low to 1 for the top of a plume
        ("chance", "f8"),  # a random number from 0 to 1, which varies its look
        ("rank", "f8"),  # from 0 to 1; where smoke is thinned out, the lowest are kept
        ("stands_for", "f8"),  # how many volumes it represents after thinning
    ]
)
"""A puff of smoke at one moment."""

EXPLOSION, DUST = range(2)
"""The kinds of effect."""
EFFECT = np.dtype([*((name, "f8") for name in ("time_s", "x", "y", "z", "radius_m")), ("kind", "i8")])
"""A one-off burst of particles: an explosion, or the dust of a collapse."""


@lru_cache(maxsize=4)
def settings_record(presentation: PresentationSettings) -> Array:
    """Pack the presentation's settings into an array of one `PRESENTATION_SETTINGS` record."""
    return np.array([tuple(vars(presentation).values())], PRESENTATION_SETTINGS)
