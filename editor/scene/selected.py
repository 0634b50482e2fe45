"""What can be selected, as values. Each names a thing in the world, which an undo may have removed since."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, cast

from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.model.island import Island
from pyrelago.world.scenario.scenario import Scenario


@dataclass(frozen=True)
class SelectedSpot:
    """A selected ignition or drop of water."""

    number: int
    """Among the scenario's `spots`."""


@dataclass(frozen=True)
class SelectedWindKey:
    """A selected key of the scenario's wind, known by its time."""

    time_s: float


@dataclass(frozen=True)
class SelectedObject:
    """A selected prop or building, and the part of it that was clicked."""

    name: str
    part: str | None = None


@dataclass(frozen=True)
class SelectedGuard:
    """A selected guard, known by its index in the scenario."""

    number: int


@dataclass(frozen=True)
class SelectedCrowd:
    """A selected crowd, known by its index in the scenario."""

    number: int


@dataclass(frozen=True)
class SelectedZone:
    """A selected zone of the current island."""

    name: str


@dataclass(frozen=True)
class SelectedModifier:
    """A selected modifier, and the index of its point that was last dragged."""

    name: str
    point: int | None = None


@dataclass(frozen=True)
class SelectedAsset:
    """A selected plant species or prefab in the asset browser."""

    id: str
    plant: bool


@dataclass(frozen=True)
class SelectedGroup:
    """A selected group, with all that is in it."""

    path: str


@dataclass(frozen=True)
class SelectedMarker:
    """A selected marker of the current island."""

    name: str


@dataclass(frozen=True)
class SelectedLine:
    """A selected line of objects, and the index of its point that was last dragged."""

    name: str
    point: int | None = None


Selected = (
    SelectedSpot
    | SelectedGroup
    | SelectedMarker
    | SelectedLine
    | SelectedWindKey
    | SelectedObject
    | SelectedGuard
    | SelectedCrowd
    | SelectedZone
    | SelectedModifier
    | SelectedAsset
    | None
)


def whole(selected: Selected) -> Selected:
    """Return a selection without the part or the point that was clicked, so that two of one thing are equal."""
    if isinstance(selected, SelectedObject | SelectedModifier | SelectedLine):
        return type(selected)(selected.name)
    return selected


def to_item_set(selection: Iterable[Selected], island: Island, scenario: Scenario) -> ItemSet:
    """Return those of some selected things that are on an island and can be moved, for the world's edits."""
    by_kind = defaultdict(list)
    for selected in selection:
        by_kind[type(selected)].append(selected)

    def names(kind: type, existing: Container[str]) -> tuple[str, ...]:
        return tuple(one.name for one in cast(list[Any], by_kind[kind]) if one.name in existing)

    def numbers(kind: type, starts: Sequence[tuple[float, float]]) -> tuple[int, ...]:
        listed = (one.number for one in cast(list[Any], by_kind[kind]) if one.number < len(starts))
        return tuple(number for number in listed if island.grid.cell_at(*starts[number]))

    paths = (one.path for one in cast(list[SelectedGroup], by_kind[SelectedGroup]))
    return ItemSet(
        island.id,
        groups=tuple(path for path in paths if path in island.groups),
        objects=names(SelectedObject, island.objects.indices),
        markers=names(SelectedMarker, {marker.name for marker in island.markers}),
        lines=names(SelectedLine, {line.name for line in island.lines}),
        zones=names(SelectedZone, {zone.name for zone in island.zones}),
        modifiers=names(SelectedModifier, island.stack.placed),
        scenario=scenario.name,
        spots=numbers(SelectedSpot, [(spot.x, spot.z) for spot in scenario.spots]),
        guards=numbers(SelectedGuard, [guard.route[0] for guard in scenario.guards]),
        crowds=numbers(SelectedCrowd, [crowd.route[0] for crowd in scenario.crowds]),
    )


def from_item_set(items: ItemSet) -> list[Selected]:
    """Return the selection of each thing in a set."""
    return [
        *map(SelectedSpot, items.spots),
        *map(SelectedGuard, items.guards),
        *map(SelectedCrowd, items.crowds),
        *map(SelectedZone, items.zones),
        *map(SelectedModifier, items.modifiers),
        *map(SelectedMarker, items.markers),
        *map(SelectedLine, items.lines),
        *map(SelectedObject, items.objects),
        *map(SelectedGroup, items.groups),
    ]


@dataclass(frozen=True, eq=False)
class ExpandedItems:
    """A set of things with its groups opened out, so that drawing and picking can ask whether one thing is in it."""

    things: frozenset[Selected] = frozenset()
    placements: frozenset[str] = frozenset()
    """The names of all its placements, with its lines' pieces."""

    @classmethod
    def of(cls, items: ItemSet, island: Island) -> "ExpandedItems":
        """Create the expansion of a set of things on an island."""
        if not items:
            return NO_ITEMS
        return cls(frozenset(from_item_set(items.with_members(island))), frozenset(items.placement_names(island)))

    def __contains__(self, selected: Selected) -> bool:
        return whole(selected) in self.things


NO_ITEMS = ExpandedItems()
