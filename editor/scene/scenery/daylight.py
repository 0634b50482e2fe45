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
    -14: ((0.13, 0.19, 0.34), (0.03, 0.05, 0.11), (0.003, 0.008, 0.03), (0.015, 0.035, 0.08), (0.03, 0.06, 0.12)),
    -4: ((0.0, 0.0, 0.0), (0.15, 0.15, 0.29), (0.02, 0.04, 0.17), (0.13, 0.13, 0.3), (0.26, 0.17, 0.3)),
    2: ((3.2, 1.2, 0.36), (0.33, 0.3, 0.5), (0.06, 0.13, 0.42), (0.5, 0.36, 0.55), (2.3, 0.78, 0.22)),
    9: ((3.1, 1.8, 0.8), (0.26, 0.31, 0.5), (0.06, 0.21, 0.66), (0.56, 0.62, 0.92), (2.1, 1.15, 0.55)),
    22: ((2.25, 1.82, 1.28), (0.19, 0.3, 0.48), (0.05, 0.27, 0.85), (0.5, 0.8, 1.2), (1.7, 1.35, 0.95)),
    54: ((1.24, 1.13, 0.9), (0.14, 0.22, 0.36), (0.04, 0.26, 0.9), (0.5, 0.85, 1.3), (0.85, 1.1, 1.35)),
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
