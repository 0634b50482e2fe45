"""`Scenario`: where a fire starts, in what weather, and who is there."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from typing import Any, Literal

import numpy as np
from pydantic import Field, field_validator, model_validator

from pyrelago.world.core.ids import NamedRecord
from pyrelago.world.core.limits import (
    MAX_ANIMALS,
    MAX_CROWDS,
    MAX_GUARDS,
    MAX_PEOPLE,
    MAX_ROUTE_POINTS,
    MAX_RULES,
    MAX_TIME_S,
    MAX_WIND_M_S,
)
from pyrelago.world.core.record import Coordinate, Record, integer_quantity, optional, quantity
from pyrelago.world.scenario.rules import Rule, Variation, guard_name

MAX_CROWD_COUNTS = {"people": MAX_PEOPLE} | dict.fromkeys(("cattle", "horses", "sheep", "deer"), MAX_ANIMALS)
"""The kinds of crowd, and the most of each that a scenario or a linked game may have."""


class Wind(Record):
    """The wind over open, level ground."""

    speed_m_s: float = quantity(0.0, "Speed", 0, MAX_WIND_M_S, "m/s", help="Speed of the wind", decimals=1)
    bearing_deg: float = quantity(
        0.0, "Toward", 0, 360, "°", help="Where the wind blows to: 0 is north, 90 is east", decimals=0
    )

    @classmethod
    def from_vector(cls, east: float, south: float) -> Wind:
        """Create a wind from its east and south components in m/s, capped at the highest speed allowed."""
        speed = min(math.hypot(east, south), MAX_WIND_M_S)
        return cls(speed_m_s=speed, bearing_deg=math.degrees(math.atan2(east, -south)) % 360 if speed else 0)

    @property
    def vector(self) -> tuple[float, float]:
        """The wind's east and south components, in m/s."""
        bearing = math.radians(self.bearing_deg)
        return self.speed_m_s * math.sin(bearing), -self.speed_m_s * math.cos(bearing)


class WindKey(Wind):
    """A keyframe of the wind. From key to key the speed changes evenly, and the wind turns the shorter way."""

    time_s: float = quantity(60.0, "At", 0.5, MAX_TIME_S, "s", help="When the wind is so", decimals=1)


class Spot(Record):
    """A point, line or disc on the ground at a moment: the base of `Ignition` and `Water`."""

    x: Coordinate
    z: Coordinate
    time_s: float = quantity(0.0, "At", 0, MAX_TIME_S, "s", help="When it happens", decimals=1)
    to: tuple[Coordinate, Coordinate] | None = Field(None, description="x and z of the other end, for a line")
    radius_m: float = quantity(0.0, "Radius", 0, 2000, "m", help="Round the point, or beside the line", decimals=1)

    @property
    def ends(self) -> list[tuple[float, float, float]]:
        """The spot's point, or both ends of its line, each as x, the height above the ground, and z."""
        height_m = getattr(self, "height_m", 0.0)
        points = [(self.x, self.z), self.to] if self.to else [(self.x, self.z)]
        return [(x, height_m, z) for x, z in points]


class Ignition(Spot):
    """A source of fire, which lights the ground and what stands on it.

    A bare point lights the nearest sample, and the object that it is `on` or else the nearest.
    """

    reach_m: float = quantity(
        0.0, "Reach", 0, 20_000, "m", help="Its fire dies out raggedly past this distance; 0 is no limit", decimals=0
    )
    height_m: float = quantity(0.0, "Height", 0, 300, "m", help="Above the ground, to light a roof", decimals=1)
    dynamite: bool = Field(False, description="It lights all within its radius, however high")
    on: str | None = Field(
        None, min_length=1, description="The object or part that it follows, which then sets its x, z and height"
    )
    offset: tuple[Coordinate, Coordinate, Coordinate] | None = Field(
        None,
        description="Where it is on that object, in the prefab's frame; by default under the part that catches best",
    )

    @model_validator(mode="before")
    @classmethod
    def _place_is_optional_on_an_object(cls, fields: Any) -> Any:
        if not (isinstance(fields, dict) and fields.get("on")):
            return fields
        if fields.get("to"):
            raise ValueError("a line of fire cannot be on an object")
        return {"x": 0.0, "z": 0.0, **fields}

    @property
    def kind(self) -> str:
        """The word for this kind of ignition: "dynamite", "line", "area" or "point"."""
        if self.dynamite:
            return "dynamite"
        if self.to:
            return "line"
        return "area" if self.radius_m else "point"


class Water(Spot):
    """A drop of water. From its time on nothing under it catches, and objects that are burning there go out."""

    radius_m: float = quantity(20.0, "Radius", 1, 2000, "m", help="Round the point, or beside the line", decimals=1)

    @property
    def kind(self) -> str:
        """The word for this kind of spot, which is always "water"."""
        return "water"


class Guard(Record):
    """A guard who walks a route there and back from time 0, or round and round if it ends where it starts."""

    route: tuple[tuple[Coordinate, Coordinate], ...] = Field(
        min_length=1, max_length=MAX_ROUTE_POINTS, description="x and z of each corner"
    )
    speed_m_s: float = quantity(1.4, "Speed", 0.1, 20, "m/s", help="How fast the guard walks", decimals=1)
    detection_m: float = quantity(15.0, "Sees", 1, 200, "m", help="The detection radius in clear air", decimals=0)


class Crowd(Record):
    """A group of people or animals, strung out along a route, who walk it as a guard does."""

    route: tuple[tuple[Coordinate, Coordinate], ...] = Field(
        min_length=1, max_length=MAX_ROUTE_POINTS, description="x and z of each corner"
    )
    kind: Literal["people", "cattle", "horses", "sheep", "deer"] = "people"
    count: int = integer_quantity(40, "Count", 1, MAX_PEOPLE, help="How many there are")
    speed_m_s: float = quantity(1.2, "Speed", 0, 20, "m/s", help="How fast they walk, on average", decimals=1)
    spread_m: float = quantity(3.0, "Spread", 0, 200, "m", help="How far they stray from the route", decimals=1)


class ScenarioView(Record):
    """A saved camera that looks at `target` from `distance_m` away."""

    target: tuple[Coordinate, Coordinate, Coordinate]
    distance_m: float = Field(gt=0, le=1e6)
    bearing_deg: float = Field(0.0, description="The direction in which the camera looks")
    pitch_deg: float = Field(35.0, ge=-89, le=89, description="How far below the horizon it looks")
    hour: float | None = Field(None, ge=0, le=24, description="The time of day; with none, the afternoon")
    orthographic: bool = Field(False, description="Whether it is the top view, which ignores the bearing and the pitch")


class Scenario(NamedRecord):
    """One fire to try out: its ignitions, weather, water, guards and crowds, and the rules that it must meet."""

    ignitions: tuple[Ignition, ...] = ()
    wind: Wind = Field(Wind(), description="At time 0")
    dryness: float = quantity(1.0, "Dryness", 0, 3, "×", help="Scales every spread rate; 1 is an ordinary day")
    pace: float = optional(
        1.0,
        "How many times faster than life the ground burns; the fire's shape stays the same",
        title="Pace",
        ge=0.1,
        le=1000,
        json_schema_extra={"unit": "×", "decimals": 1},
    )
    seed: int = Field(0, ge=0, lt=2**32, description="For the random rolls")
    view: ScenarioView | None = None
    wind_keys: tuple[WindKey, ...] = Field((), description="Later winds; the last one holds")
    gusts: float = quantity(0.0, "Gusts", 0, 1, "×", help="How far gusts and lulls stray from the wind, as a share")
    water: tuple[Water, ...] = ()
    guards: tuple[Guard, ...] = Field((), max_length=MAX_GUARDS)
    crowds: tuple[Crowd, ...] = Field((), max_length=MAX_CROWDS)
    variation: Variation = Variation()
    rules: tuple[Rule, ...] = Field((), max_length=MAX_RULES)

    @field_validator("crowds")
    @classmethod
    def _check_crowd_counts(cls, crowds: tuple[Crowd, ...]) -> tuple[Crowd, ...]:
        for kind, max_count in MAX_CROWD_COUNTS.items():
            if sum(crowd.count for crowd in crowds if crowd.kind == kind) > max_count:
                raise ValueError(f"a scenario has up to {max_count:,} {kind} in all")
        return crowds

    @field_validator("wind_keys")
    @classmethod
    def _sort_by_time(cls, keys: tuple[WindKey, ...]) -> tuple[WindKey, ...]:
        return tuple(sorted(keys, key=lambda key: key.time_s))

    def steady_wind_at(self, time_s: float) -> Wind:
        """Return the wind at a time without its gusts, rounded to a tenth of a m/s and a whole degree."""
        winds = (self.wind, *self.wind_keys)
        times_s = [0, *(key.time_s for key in self.wind_keys)]
        turns = (np.diff([wind.bearing_deg for wind in winds]) + 540) % 360 - 180
        bearings = np.cumsum([self.wind.bearing_deg, *turns])
        speed = float(np.interp(time_s, times_s, [wind.speed_m_s for wind in winds]))
        return Wind(speed_m_s=round(speed, 1), bearing_deg=round(np.interp(time_s, times_s, bearings)) % 360)

    @property
    def spots(self) -> tuple[Ignition | Water, ...]:
        """The ignitions, followed by the drops of water."""
        return *self.ignitions, *self.water

    def without_guards(self, indices: Collection[int]) -> Scenario:
        """Return the scenario without the guards at these indices.

        Later guards move up the list, and the rules that name them follow. A rule about a removed guard fails.
        """
        kept = [index for index in range(len(self.guards)) if index not in indices]
        new_names = {guard_name(index): f"{guard_name(index)} (removed)" for index in indices}
        new_names |= {guard_name(old): guard_name(new) for new, old in enumerate(kept)}
        rules = [rule.replace(place=new_names.get(rule.place, rule.place)) for rule in self.rules]
        return self.replace(guards=[self.guards[index] for index in kept], rules=rules)

    def with_spots(self, spots: Sequence[Ignition | Water]) -> Scenario:
        """Return the scenario with all its ignitions and drops of water replaced by these."""
        ignitions = [spot for spot in spots if isinstance(spot, Ignition)]
        water = [spot for spot in spots if isinstance(spot, Water)]
        return self.replace(ignitions=ignitions, water=water)
