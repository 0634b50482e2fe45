"""The props and buildings that stand on an island."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from pydantic import Field, field_validator

from pyrelago.world.assets.prefab import AssetId, PrefabLibrary
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_ISLAND_OBJECTS, MAX_ISLAND_SIDE, MAX_SPACING_M
from pyrelago.world.core.record import Colour, Name, Record, check_unique, quantity

_MAX_ISLAND_WIDTH_M = MAX_ISLAND_SIDE * MAX_SPACING_M


def random_key_of(text: str) -> int:
    return zlib.crc32(text.encode())


class Placement(Record):
    """One copy of a prefab, standing on the ground. Each of its parts is an object."""

    name: Name = Field(description="With no slash: a part's id is this, a slash, and the part's own")
    prefab: AssetId
    east_m: float = quantity(
        0.0, "East", 0, _MAX_ISLAND_WIDTH_M, "m", help="From the island's north-west corner", decimals=1
    )
    south_m: float = quantity(
        0.0, "South", 0, _MAX_ISLAND_WIDTH_M, "m", help="From the island's north-west corner", decimals=1
    )
    turn_deg: float = quantity(0.0, "Turn", 0, 360, "°", help="Clockwise; at 0 its front faces south", decimals=0)
    lift_m: float = quantity(0.0, "Lift", -10, 100, "m", help="Above the ground", decimals=1)
    flammability: float = quantity(1.0, "Catches", 0, 4, "×", help="Scales each part's flammability, up to 1")
    fuel: float = quantity(1.0, "Fuel", 0.1, 10, "×", help="Scales each part's fuel")
    paint: Colour | None = Field(None, description="For its siding, in place of the prefab's colour")
    missing: tuple[AssetId, ...] = Field((), description="The prefab's parts that this copy lacks")
    luck: int | None = Field(None, ge=0, lt=2**32, description="What its rolls follow from; with none, its name does")

    @field_validator("name")
    @classmethod
    def _without_a_slash(cls, name: str) -> str:
        if "/" in name:
            raise ValueError("it cannot have a slash, which is what parts a building's name from its part's")
        return name

    @field_validator("turn_deg", mode="before")
    @classmethod
    def _within_a_circle(cls, turn_deg: object) -> object:
        return turn_deg % 360 if isinstance(turn_deg, int | float) else turn_deg

    @property
    def random_key(self) -> int:
        return random_key_of(self.name) if self.luck is None else self.luck

    def with_name(self, name: str) -> Placement:
        """It burns as it did."""
        return self if name.strip() == self.name else self.replace(name=name, luck=self.random_key)


@dataclass(frozen=True, eq=False)
class IslandObjects:
    placements: tuple[Placement, ...] = ()

    @cached_property
    def by_name(self) -> dict[str, Placement]:
        return {placement.name: placement for placement in self.placements}

    def part_count(self, kit: PrefabLibrary) -> int:
        """Of parts."""
        return sum(len(kit[one.prefab].parts) - len(set(one.missing)) for one in self.placements)

    def check(self, kit: PrefabLibrary, extent_m: tuple[float, float]) -> None:
        check_unique("objects", (placement.name for placement in self.placements))
        for one in self.placements:
            if one.prefab not in kit.by_id:
                lacking = f"{one.name!r} is a {one.prefab!r}, and the world has no such prefab."
                raise InputError(f"{lacking} One from the kit joins it when it is first placed in the editor.")
            if one.east_m > extent_m[0] or one.south_m > extent_m[1]:
                where = f"{one.name!r} is at ({one.east_m:g}, {one.south_m:g}), off its island"
                raise InputError(f"{where}, which ends at ({extent_m[0]:g}, {extent_m[1]:g}). Move it.")
            if one.missing and (strays := set(one.missing) - {part.id for part in kit[one.prefab].parts}):
                raise InputError(f"{one.name!r} is missing {min(strays)!r}, which is no part of a {one.prefab!r}.")
            if len(set(one.missing)) == len(kit[one.prefab].parts):
                raise InputError(f"{one.name!r} is missing every part. Give it one back, or remove it.")
        if self.part_count(kit) > MAX_ISLAND_OBJECTS:
            raise InputError(f"An island has up to {MAX_ISLAND_OBJECTS:,} objects, and each part is one. Remove some.")

    def unused_name(self, stem: str) -> str:
        return next(name for number in count(1) if (name := f"{stem}-{number}") not in self.by_name)

    def with_added(self, placements: Iterable[Placement]) -> IslandObjects:
        return IslandObjects((*self.placements, *placements))

    def with_replaced(self, name: str, *heirs: Placement) -> IslandObjects:
        """With no heir, it is removed."""
        return IslandObjects(tuple(new for old in self.placements for new in (heirs if old.name == name else (old,))))
