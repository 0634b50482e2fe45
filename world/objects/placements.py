"""Placements: the props and buildings that stand on an island."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from pydantic import Field, field_validator

from pyrelago.world.assets.prefab import AssetId, PrefabLibrary
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_ISLAND_OBJECTS, MAX_ISLAND_SIDE, MAX_SPACING_M
from pyrelago.world.core.record import Colour, Name, Record, check_unique, numbered_name, quantity

_MAX_ISLAND_WIDTH_M = MAX_ISLAND_SIDE * MAX_SPACING_M


def random_key_of(text: str) -> int:
    """Return a 32-bit hash of a name, from which an object's random rolls are derived."""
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
            raise ValueError("it cannot have a slash, which separates a building's name from its part's")
        return name

    @field_validator("turn_deg", mode="before")
    @classmethod
    def _within_a_circle(cls, turn_deg: object) -> object:
        return turn_deg % 360 if isinstance(turn_deg, int | float) else turn_deg

    @property
    def random_key(self) -> int:
        """The number from which the placement's random rolls are derived."""
        return random_key_of(self.name) if self.luck is None else self.luck

    def with_name(self, name: str) -> Placement:
        """Return the placement under another name. It keeps its random key, and so burns as it did."""
        return self if name.strip() == self.name else self.replace(name=name, luck=self.random_key)


@dataclass(frozen=True, eq=False)
class IslandObjects:
    """The immutable list of an island's placements. It compares by identity, which makes it a cheap cache key."""

    placements: tuple[Placement, ...] = ()

    @cached_property
    def by_name(self) -> dict[str, Placement]:
        """The placements, keyed by name."""
        return {placement.name: placement for placement in self.placements}

    def part_count(self, prefabs: PrefabLibrary) -> int:
        """Return the number of parts that the placements have in all, which is the island's number of objects."""
        return sum(len(prefabs[placement.prefab].parts) - len(set(placement.missing)) for placement in self.placements)

    def check(self, prefabs: PrefabLibrary, extent_m: tuple[float, float]) -> None:
        """Raise `InputError` for a repeated name, a placement that its prefab or island does not allow, or too many."""
        check_unique("objects", (placement.name for placement in self.placements))
        for placement in self.placements:
            _check_placement(placement, prefabs, extent_m)
        if self.part_count(prefabs) > MAX_ISLAND_OBJECTS:
            raise InputError(f"An island has up to {MAX_ISLAND_OBJECTS:,} objects, and each part is one. Remove some.")

    def unused_name(self, stem: str) -> str:
        """Return a name such as `barn-3` that no placement has."""
        return numbered_name(stem, self.by_name)

    def with_added(self, placements: Iterable[Placement]) -> IslandObjects:
        """Return the list with more placements at its end."""
        return IslandObjects((*self.placements, *placements))

    def with_replaced(self, name: str, *replacements: Placement) -> IslandObjects:
        """Return the list with the named placement replaced by these. With none, the placement is removed."""
        placements: list[Placement] = []
        for placement in self.placements:
            placements += replacements if placement.name == name else (placement,)
        return IslandObjects(tuple(placements))


def _check_placement(placement: Placement, prefabs: PrefabLibrary, extent_m: tuple[float, float]) -> None:
    name = placement.name
    prefab = prefabs.by_id.get(placement.prefab)
    if prefab is None:
        raise InputError(
            f"{name!r} is a {placement.prefab!r}, and the world has no such prefab. "
            "One from the kit joins it when it is first placed in the editor."
        )
    if placement.east_m > extent_m[0] or placement.south_m > extent_m[1]:
        raise InputError(
            f"{name!r} is at ({placement.east_m:g}, {placement.south_m:g}), off its island, "
            f"which ends at ({extent_m[0]:g}, {extent_m[1]:g}). Move it."
        )
    if not placement.missing:
        return
    missing = set(placement.missing)
    if unknown := missing - {part.id for part in prefab.parts}:
        raise InputError(f"{name!r} is missing {min(unknown)!r}, which is no part of a {prefab.id!r}.")
    if len(missing) == len(prefab.parts):
        raise InputError(f"{name!r} is missing every part. Give it one back, or remove it.")
