"""`Placement`: a prop or building that stands on an island."""

from __future__ import annotations

import zlib
from operator import mul
from typing import Annotated, cast

from pydantic import Field, field_validator

from pyrelago.world.assets.prefab import AssetId, Prefab, PrefabLibrary
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_ISLAND_SIDE, MAX_PART_M, MAX_SCALE, MAX_SPACING_M, MIN_SCALE
from pyrelago.world.core.record import Colour, Name, optional, quantity
from pyrelago.world.objects.item import IslandItem

_MAX_ISLAND_WIDTH_M = MAX_ISLAND_SIDE * MAX_SPACING_M
_Factor = Annotated[float, Field(ge=MIN_SCALE, le=MAX_SCALE)]
_Slope = Annotated[float, Field(ge=-100, le=100)]


def random_key_of(text: str) -> int:
    """Return a 32-bit hash of a name, from which an object's random rolls are derived."""
    return zlib.crc32(text.encode())


class StandingItem(IslandItem):
    """An item that stands at one position on an island, and faces one way."""

    east_m: float = quantity(
        0.0, "East", 0, _MAX_ISLAND_WIDTH_M, "m", help="From the island's north-west corner", decimals=1
    )
    south_m: float = quantity(
        0.0, "South", 0, _MAX_ISLAND_WIDTH_M, "m", help="From the island's north-west corner", decimals=1
    )
    turn_deg: float = quantity(0.0, "Turn", 0, 360, "°", help="Clockwise; at 0 its front faces south", decimals=0)
    lift_m: float = quantity(0.0, "Lift", -10, 100, "m", help="Above the ground", decimals=1)

    @field_validator("turn_deg", mode="before")
    @classmethod
    def _within_a_circle(cls, turn_deg: object) -> object:
        return turn_deg % 360 if isinstance(turn_deg, int | float) else turn_deg

    def check_on_island(self, extent_m: tuple[float, float]) -> None:
        """Raise `InputError` if the item is off an island of this size."""
        if self.east_m > extent_m[0] or self.south_m > extent_m[1]:
            raise InputError(
                f"{self.name!r} is at ({self.east_m:g}, {self.south_m:g}), off its island, "
                f"which ends at ({extent_m[0]:g}, {extent_m[1]:g}). Move it."
            )


class Placement(StandingItem):
    """One copy of a prefab, standing on the ground. Each of its parts is an object.

    The prefab is scaled and stretched, then slanted, rolled, pitched and turned, all about its own origin.
    """

    prefab: AssetId
    pitch_deg: float = quantity(0.0, "Pitch", -180, 180, "°", help="Raises its front", decimals=1)
    roll_deg: float = quantity(0.0, "Roll", -180, 180, "°", help="Raises the side that is east at no turn", decimals=1)
    scale: float = quantity(1.0, "Scale", MIN_SCALE, MAX_SCALE, "×", help="Of its size, its fuel and its blast")
    stretch: tuple[_Factor, _Factor, _Factor] = Field((1, 1, 1), description="Further scales along its own x, y and z")
    slant: tuple[_Slope, _Slope] = Field(
        (0, 0), description="How far it rises for each metre along its own x and z, with its uprights still upright"
    )
    flammability: float = quantity(1.0, "Catches", 0, 4, "×", help="Scales each part's flammability, up to 1")
    fuel: float = quantity(1.0, "Fuel", 0.1, 10, "×", help="Scales each part's fuel")
    paint: Colour | None = Field(None, description="For its siding, in place of the prefab's colour")
    missing: tuple[AssetId, ...] = Field((), description="The prefab's parts that this copy lacks")
    luck: int | None = Field(None, ge=0, lt=2**32, description="What its rolls follow from; with none, its name does")
    clears: bool = optional(False, "Whether it hides the plants under it")
    line: Name | None = Field(None, description="The line that it is a piece of, which lays it out")

    @field_validator("pitch_deg", "roll_deg", mode="before")
    @classmethod
    def _within_half_a_circle(cls, angle_deg: object) -> object:
        is_beyond = isinstance(angle_deg, int | float) and abs(angle_deg) > 180
        return (cast(float, angle_deg) + 180) % 360 - 180 if is_beyond else angle_deg

    @property
    def random_key(self) -> int:
        """The number from which the placement's random rolls are derived."""
        return random_key_of(self.name) if self.luck is None else self.luck

    @property
    def largest_scale(self) -> float:
        """The most that the placement scales its prefab along any of its axes."""
        return self.scale * max(self.stretch)

    def with_name(self, name: str) -> Placement:
        """Return the placement under another name. It keeps its random key, and so burns as it did."""
        return self if name.strip() == self.name else self.replace(name=name, luck=self.random_key)

    def check(self, prefabs: PrefabLibrary, extent_m: tuple[float, float]) -> None:
        """Raise `InputError` for anything about the placement that its prefab or its island does not allow."""
        prefab = prefabs.by_id.get(self.prefab)
        if prefab is None:
            raise InputError(
                f"{self.name!r} is a {self.prefab!r}, and the world has no such prefab. "
                "One from the kit joins it when it is first placed in the editor."
            )
        self.check_on_island(extent_m)
        if self.largest_scale > 1:
            self._check_size(prefab)
        if not self.missing:
            return
        missing = set(self.missing)
        if unknown := missing - {part.id for part in prefab.parts}:
            raise InputError(f"{self.name!r} is missing {min(unknown)!r}, which is no part of a {prefab.id!r}.")
        if len(missing) == len(prefab.parts):
            raise InputError(f"{self.name!r} is missing every part. Give it one back, or remove it.")

    def _check_size(self, prefab: Prefab) -> None:
        longest_m = self.scale * max(map(mul, self.stretch, prefab.largest_part_size))
        if longest_m > MAX_PART_M:
            raise InputError(
                f"At that scale a part of {self.name!r} is {longest_m:,.0f} m long, and the limit is {MAX_PART_M:g} m."
            )
