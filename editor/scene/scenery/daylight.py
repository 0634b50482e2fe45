"""The sun, the moon and the sky's colours at each time of day."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pyrelago.editor.scene.camera import Vector

DEFAULT_HOUR = 16.0
_LATITUDE = math.radians(36)
_LOWEST_LIGHT = math.sin(math.radians(5))
_MOONRISE_DEG = -4.0


# By the sun's elevation in degrees: direct light, sky light, zenith, and the horizon away from the sun and toward it.
_COLOURS_BY_ELEVATION = {
    -14: (
        (0.13, 0.19, 0.34),
        (0.03, 0.05, 0.11),
        (0.0044, 0.0085, 0.025),
        (0.014, 0.029, 0.065),
        (0.025, 0.049, 0.098),
    ),
    -4: ((0.0, 0.0, 0.0), (0.15, 0.15, 0.29), (0.018, 0.033, 0.14), (0.11, 0.11, 0.26), (0.22, 0.14, 0.26)),
    2: ((3.2, 1.2, 0.36), (0.33, 0.3, 0.5), (0.049, 0.11, 0.37), (0.45, 0.31, 0.49), (2.3, 0.72, 0.19)),
    9: ((3.1, 1.8, 0.8), (0.26, 0.31, 0.5), (0.049, 0.18, 0.6), (0.5, 0.56, 0.85), (2.08, 1.08, 0.49)),
    22: ((2.25, 1.82, 1.28), (0.19, 0.3, 0.48), (0.041, 0.23, 0.79), (0.45, 0.74, 1.13), (1.65, 1.29, 0.88)),
    54: ((1.24, 1.13, 0.9), (0.14, 0.22, 0.36), (0.033, 0.22, 0.83), (0.45, 0.79, 1.24), (0.79, 1.03, 1.29)),
}


class Daylight(NamedTuple):
    """The light's direction and the sky's colours at one time of day. Colours are linear RGB."""

    toward_light: Vector
    """The sun by day and the moon by night. It is held above the horizon, so that shadows have an end."""
    toward_disc: Vector
    direct: Vector
    sky: Vector
    zenith: Vector
    horizon: Vector
    glow: Vector


@lru_cache(maxsize=4)
def daylight(hour: float) -> Daylight:
    """Return the light at an hour of the equinox: the sun rises at 6, stands in the south at 12, and sets at 18."""
    angle = math.radians(15 * (hour - 12))
    sun = np.array([-math.sin(angle), math.cos(angle) * math.cos(_LATITUDE), math.cos(angle) * math.sin(_LATITUDE)])
    elevation_deg = math.degrees(math.asin(sun[1]))
    disc = sun if elevation_deg > _MOONRISE_DEG else -sun
    light = np.array([disc[0], max(disc[1], _LOWEST_LIGHT), disc[2]])
    elevations_deg = list(_COLOURS_BY_ELEVATION)
    table = np.reshape(list(_COLOURS_BY_ELEVATION.values()), (len(elevations_deg), -1))
    colours = np.array([np.interp(elevation_deg, elevations_deg, channel) for channel in table.T]).reshape(-1, 3)
    return Daylight(*((x, y, z) for x, y, z in np.vstack([light / np.linalg.norm(light), disc, colours]).tolist()))


def hour_text(hour: float) -> str:
    """Format an hour of the day as hh:mm."""
    hours, minutes = divmod(round(hour * 60), 60)
    return f"{hours:02}:{minutes:02}"
