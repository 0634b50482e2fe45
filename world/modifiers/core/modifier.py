"""`Modifier`: the base class of the records in an island's list of modifiers."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.ids import NamedRecord
from pyrelago.world.core.layer import LayerKind
from pyrelago.world.core.record import optional
from pyrelago.world.modifiers.core.operator import OperatorInputs, TerrainOperator
from pyrelago.world.terrain.palette import Palette

Position = tuple[float, float]


class Motion(NamedTuple):
    """How the gizmos move a modifier."""

    move: Callable[[ArrayLike], list[Position]]
    """Returns where some rows of east and south are taken."""
    turn_deg: float = 0.0
    scale: float = 1.0
    up_m: float = 0.0


class Modifier(NamedRecord):
    """Something that changes the ground below it in an island's list, and can be taken away without a trace."""

    noun: ClassVar[str]
    """What the window calls one of its kind."""
    raster_kinds: ClassVar[tuple[LayerKind, ...]] = ()
    """The rasters that it owns, which brushes paint."""
    material_fields: ClassVar[tuple[str, ...]] = ()
    """The fields that hold a material's name, or None."""

    kind: str
    enabled: bool = optional(True, "Whether it is switched on")

    @abstractmethod
    def operator(self, inputs: OperatorInputs) -> TerrainOperator | None:
        """Return the operator that works it out, or None if it does nothing. This is called often: keep it light."""

    @property
    def positions(self) -> tuple[Position, ...]:
        """The places that say where it is, east and south of the island's origin. One that cannot move has none."""
        return ()

    @property
    def outline(self) -> Array:
        """The line that the editor draws for it, as rows of east and south. One round an area ends where it starts."""
        return np.zeros((0, 2))

    @property
    def art_paths(self) -> tuple[str, ...]:
        """The files that it uses in the world's art folder."""
        return ()

    def moved(self, motion: Motion) -> Self:
        """Return it moved, turned and scaled."""
        return self

    def with_materials(self, new_name: Callable[[str], str]) -> Self:
        """Return it with each material that it names renamed, or itself if none is."""
        old = {field: name for field in self.material_fields if (name := getattr(self, field))}
        new = {field: new_name(name) for field, name in old.items()}
        return self if new == old else self.replace(**new)

    def check(self, palette: Palette, extent_m: tuple[float, float]) -> None:
        """Raise `InputError` for a material that the palette lacks, or a position off the island."""
        for name in filter(None, (getattr(self, field) for field in self.material_fields)):
            if all(material.name != name for material in palette):
                raise InputError(f"The material of the {self.noun} {self.name!r} is {name!r}, which the palette lacks.")
        if any(east_m > extent_m[0] or south_m > extent_m[1] for east_m, south_m in self.positions):
            raise InputError(f"One of the points of the {self.noun} {self.name!r} is off its island. Move it.")
