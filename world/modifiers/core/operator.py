"""`TerrainOperator`: a modifier together with all that it refers to, which turns the ground below it into effects."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import ClassVar, NamedTuple, Protocol, Self

from pyrelago.world.assets.files import ArtFiles
from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid, Rect, TileKey
from pyrelago.world.core.layer import Layer, LayerKind
from pyrelago.world.core.progress import Progress
from pyrelago.world.modifiers.core.effects import ComparedByFields, Effects
from pyrelago.world.modifiers.core.tiles import Tiling
from pyrelago.world.objects.island_objects import IslandObjects

OwnRasters = Mapping[str, Mapping[str, Layer]]
"""The rasters that modifiers own, by the modifier's id and the raster's kind's name."""


class ModifierAssets(NamedTuple):
    """What an island's modifiers need from the world that it is in."""

    materials: tuple[str, ...]
    """The names in the palette."""
    prefabs: PrefabLibrary
    art: ArtFiles

    def is_like(self, other: ModifierAssets | None) -> bool:
        """Return whether others have the same names, and the very same prefabs and art."""
        return other is not None and other[:2] == self[:2] and other.art is self.art


class OperatorInputs(NamedTuple):
    """All that a modifier may refer to."""

    tiling: Tiling
    assets: ModifierAssets
    objects: IslandObjects
    rasters: OwnRasters


class LayerBelow(Protocol):
    """One layer as the modifiers below leave it. What an operator reads is noted, to tell when it must run again."""

    def read(self, rect: Rect) -> Array:
        """Return a copy of a block. Where it overhangs the island, the edge repeats."""

    def at(self, rows: Array, columns: Array) -> Array:
        """Return the values at scattered samples. An index off the island takes the nearest edge."""

    def value(self, row: int, column: int) -> Array:
        """Return the value at one sample."""

    def modified(self, keys: Iterable[TileKey]) -> list[TileKey]:
        """Return those of some tiles on which a modifier has an effect. No values are worked out."""


class GroundBelow(Protocol):
    """The ground as the modifiers below leave it. It is a `Terrain`, whose origin is (0, 0)."""

    @property
    def grid(self) -> Grid:
        """The island's grid, with its origin at (0, 0)."""

    @property
    def height(self) -> LayerBelow:
        """The heights."""

    def layer(self, kind: LayerKind) -> LayerBelow:
        """Return any layer."""


class TerrainOperator(ComparedByFields, ABC):
    """A frozen dataclass with `eq=False`, whose fields are all that its effects depend on, besides the ground below.

    While it equals the last evaluation's, and what it read is unchanged, that one's effects are kept.
    """

    is_slow: ClassVar[bool] = False
    """Whether it takes too long for the editor to wait for. Its old effects then stand in until a worker is done."""
    is_natural: ClassVar[bool] = True
    """Whether it counts toward the ground on which plants are sown. Pads, water and paths that clear do not."""

    @abstractmethod
    def effects(self, below: GroundBelow, progress: Progress) -> Effects:
        """Work out what the modifier does, or raise `InputError`."""

    def revised_effects(self, below: GroundBelow, old: Self, old_effects: Effects, progress: Progress) -> Effects:
        """Return the same as `effects`, given those of an earlier version, for an operator that can patch them."""
        return self.effects(below, progress)

    def cached_effects(self, below: GroundBelow) -> Effects | None:
        """Return a slow operator's effects if they can be had quickly, or else None."""
        return None
