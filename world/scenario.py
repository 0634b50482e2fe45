"""A scenario: where a fire starts, and in what weather."""

from __future__ import annotations

import math

import numpy as np
from pydantic import Field

from pyrelago.world.arrays import Array
from pyrelago.world.limits import MAX_WIND_M_S
from pyrelago.world.record import Coordinate, Name, Record, quantity


class Wind(Record):
    """The wind over open, level ground."""

    speed_m_s: float = quantity(0.0, "Speed", 0, MAX_WIND_M_S, "m/s", help="Speed of the wind", decimals=1)
    bearing_deg: float = quantity(
        0.0, "Toward", 0, 360, "°", help="Where the wind blows to: 0 is north, 90 is east", decimals=0
    )

    @classmethod
    def from_vector(cls, east: float, south: float) -> Wind:
        speed = min(math.hypot(east, south), MAX_WIND_M_S)
        return cls(speed_m_s=speed, bearing_deg=math.degrees(math.atan2(east, -south)) % 360 if speed else 0)

    @property
    def vector(self) -> tuple[float, float]:
        """East and south, in m/s."""
        bearing = math.radians(self.bearing_deg)
        return self.speed_m_s * math.sin(bearing), -self.speed_m_s * math.cos(bearing)

    def under(self, painted: Array) -> Array:
        """East and south, where these values of the wind layer are painted over this wind."""
        weight = painted[..., 2:]
        return np.asarray(painted[..., :2] * weight + np.multiply(self.vector, 1 - weight))


class Ignition(Record):
    """Lights the sample nearest to a place."""

    x: Coordinate
    z: Coordinate
    time_s: float = quantity(0.0, "Lit at", 0, 86_400, "s", help="When this ignition is lit", decimals=1)


class View(Record):
    """A camera that looks at `target` from `distance_m` away."""

    target: tuple[Coordinate, Coordinate, Coordinate]
    distance_m: float = Field(gt=0, le=1e6)
    bearing_deg: float = Field(0.0, description="The direction in which the camera looks")
    pitch_deg: float = Field(35.0, ge=-89, le=89, description="How far below the horizon it looks")
    hour: float | None = Field(None, ge=0, le=24, description="The time of day; with none, the afternoon")


class Scenario(Record):
    """One fire to try."""

    name: Name
    ignitions: tuple[Ignition, ...] = ()
    wind: Wind = Wind()
    dryness: float = quantity(1.0, "Dryness", 0, 3, "×", help="Scales every spread rate; 1 is an ordinary day")
    seed: int = Field(0, ge=0, lt=2**32, description="For random rolls; ground fire makes none")
    view: View | None = None
