"""`WorldChange`: one difference between two versions of a world, with where it is."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from pyrelago.world.core.arrays import Array


class ChangeKind(StrEnum):
    """What a change is to."""

    GROUND = "ground"
    PAINT = "paint"
    FLAMMABILITY = "flammability"
    WIND = "wind"
    PLANT = "plant"
    OBJECT = "object"
    MARKER = "marker"
    LINE = "line"
    PATH = "path"
    MODIFIER = "modifier"
    """Any but a path, or the order of them all."""
    ZONE = "zone"
    INSTANCE = "instance"
    ISLAND = "island"
    ASSEMBLY = "assembly"
    PREFAB = "prefab"
    SPECIES = "species"
    MATERIAL = "material"
    SCENARIO = "scenario"
    SETTINGS = "settings"
    GROWTH = "growth"
    ART = "art"


class ChangeAction(StrEnum):
    """What was done. Each is the word that a change's text uses."""

    ADDED = "added"
    REMOVED = "removed"
    MOVED = "moved"
    RENAMED = "renamed"
    CHANGED = "changed"
    REORDERED = "reordered"
    SWITCHED_ON = "switched on"
    SWITCHED_OFF = "switched off"
    RESIZED = "resized"
    RAISED = "raised"
    LOWERED = "lowered"
    RESHAPED = "reshaped"
    """Raised in some places and lowered in others."""
    PAINTED = "painted"
    ERASED = "erased"


@dataclass(frozen=True, eq=False)
class ChangeShape:
    """What to draw for a change, in metres east and south of its island's origin."""

    outlines: tuple[Array, ...] = ()
    """Lines, as rows of east and south. One that is round an area ends where it starts."""
    dots: Array = field(default_factory=lambda: np.zeros((0, 2)))
    trails: Array = field(default_factory=lambda: np.zeros((0, 2, 2)))
    """Where each thing that moved was, and where it is."""

    @property
    def points(self) -> Array:
        """Every point of the shape, as rows of east and south."""
        return np.concatenate([*self.outlines, self.dots, self.trails.reshape(-1, 2)])


@dataclass(frozen=True, eq=False)
class WorldChange:
    """One difference between two versions of a world. One that is not on an island has no place or shape."""

    kind: ChangeKind
    action: ChangeAction
    text: str
    details: Mapping[str, object] = field(default_factory=dict)
    """The text's names and figures, as values that JSON can hold."""
    island_id: str | None = None
    island: str | None = None
    """The island's name."""
    place: tuple[float, float] | None = None
    """The world's x and z."""
    shape: ChangeShape = field(default_factory=ChangeShape)

    @property
    def located_text(self) -> str:
        """The text after the name of the change's island, unless it is on none or names that already."""
        return f"{self.island}: {self.text}" if self.island and self.kind is not ChangeKind.ISLAND else self.text
