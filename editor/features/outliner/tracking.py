"""Knowing selectable things again after an edit has renamed or regrouped them."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from pyrelago.editor.scene.selected import (
    Selected,
    SelectedCrowd,
    SelectedGroup,
    SelectedGuard,
    SelectedLine,
    SelectedMarker,
    SelectedModifier,
    SelectedObject,
    SelectedSpot,
    SelectedZone,
)
from pyrelago.world.model.island import Island
from pyrelago.world.objects.groups import enclosing_groups
from pyrelago.world.objects.item import IslandItem
from pyrelago.world.objects.placements import Placement
from pyrelago.world.scenario.scenario import Scenario


class Identity(NamedTuple):
    """What a thing is known by besides its name.

    An object, marker or line has its own `id`. A group has the id of a member, which is `offset` groups further in.
    Anything else has the name of its list, its `offset` in that, and the list's `length`.
    """

    id: str
    offset: int = 0
    length: int = 0


class TrackedThings:
    """A set of things on one island that follows renames, regrouping and undo. What is removed drops out of it."""

    def __init__(self, identities: Mapping[Selected, Identity] | None = None) -> None:
        self.identities = dict(identities or {})
        self._things: frozenset[Selected] = frozenset()
        self._structure: object = None
        self._groups: frozenset[str] | None = None
        """The island's groups when it was last seen. That is unknown for identities from an earlier start."""

    def follow(self, things: frozenset[Selected], island: Island, scenario: Scenario) -> frozenset[Selected]:
        """Return what some things are called now. While things only move, the cost does not grow with the objects."""
        if not (things or self.identities):
            return things
        structure = _structure(island, scenario)
        if things is self._things and structure == self._structure:
            return things
        index = _IdentityIndex(island, scenario, self._groups)
        found = (index.find(thing, self.identities.get(thing)) for thing in things)
        self.identities = {thing: identity for thing in found if (identity := index.identity(thing))}
        self._things = things if self.identities.keys() == things else frozenset(self.identities)
        self._structure = structure
        self._groups = island.groups
        return self._things


def _structure(island: Island, scenario: Scenario) -> object:
    """Return a value that is equal for as long as no thing's name or identity changes."""
    return (
        island.objects.base,
        [(item.id, item.name, item.group) for item in (*island.markers, *island.lines)],
        [*(zone.name for zone in island.zones), *island.stack.placed],
        (scenario.name, len(scenario.ignitions), len(scenario.spots), len(scenario.guards), len(scenario.crowds)),
    )


class _IdentityIndex:
    """Gives the identities of an island's things, and finds things by theirs."""

    def __init__(self, island: Island, scenario: Scenario, old_groups: frozenset[str] | None) -> None:
        self._island = island
        self._old_groups = old_groups
        self._others: dict[Selected, IslandItem] = {
            **{SelectedMarker(marker.name): marker for marker in island.markers},
            **{SelectedLine(line.name): line for line in island.lines},
        }
        spots = list(enumerate(scenario.spots))
        self._lists: dict[str, list[Selected]] = {
            "zones": [SelectedZone(zone.name) for zone in island.zones],
            "modifiers": list(map(SelectedModifier, island.stack.placed)),
            f"{scenario.name}/ignitions": [SelectedSpot(number) for number, spot in spots if spot.kind != "water"],
            f"{scenario.name}/water": [SelectedSpot(number) for number, spot in spots if spot.kind == "water"],
            f"{scenario.name}/guards": list(map(SelectedGuard, range(len(scenario.guards)))),
            f"{scenario.name}/crowds": list(map(SelectedCrowd, range(len(scenario.crowds)))),
        }

    def identity(self, thing: Selected) -> Identity | None:
        """Return a thing's identity, or None if it is not there."""
        if item := self._item(thing):
            return Identity(_unique_id(item))
        return self._identities_without_ids.get(thing)

    def find(self, thing: Selected, identity: Identity | None) -> Selected:
        """Return what is now the thing that had this name and identity, or None if that is gone."""
        now = self.identity(thing)
        if identity is None or identity == now:
            return thing
        listed = self._lists.get(identity.id, [])
        match thing:
            case SelectedGroup():
                return thing if now else self._new_group(thing.path, identity)
            case SelectedZone() | SelectedModifier():
                is_renamed = not now and identity.offset < len(listed) == identity.length
                return listed[identity.offset] if is_renamed else thing
            case SelectedSpot() | SelectedGuard() | SelectedCrowd():
                return listed[identity.offset] if identity.offset < identity.length <= len(listed) else None
        return self._thing_with_id(identity.id)

    def _new_group(self, old_path: str, identity: Identity) -> Selected:
        """A group that was there before, or is round the old one, is another: the old one was dissolved into it."""
        member = self._item(self._thing_with_id(identity.id))
        groups = enclosing_groups(member.group if member else None)[::-1][identity.offset :]
        others = enclosing_groups(old_path) if self._old_groups is None else self._old_groups
        return SelectedGroup(groups[0]) if groups and groups[0] not in others else None

    def _item(self, thing: Selected) -> IslandItem | None:
        if isinstance(thing, SelectedObject):
            return self._island.objects.by_name.get(thing.name)
        return self._others.get(thing)

    def _thing_with_id(self, id: str) -> Selected:
        kind, _, own_id = id.partition("/")
        if kind != Placement.__name__:
            return self._others_by_id.get(id)
        objects = self._island.objects
        index = objects.indices_by_id.get(own_id)
        return None if index is None else SelectedObject(objects.at(index).name)

    @cached_property
    def _others_by_id(self) -> dict[str, Selected]:
        return {_unique_id(item): thing for thing, item in self._others.items()}

    @cached_property
    def _identities_without_ids(self) -> dict[Selected, Identity]:
        identities = {
            thing: Identity(name, offset, len(listed))
            for name, listed in self._lists.items()
            for offset, thing in enumerate(listed)
        }
        objects = self._island.objects
        for member in (
            *(objects.by_name[names[0]] for names in objects.names_by_group.values()),
            *self._others.values(),
        ):
            for offset, path in enumerate(reversed(enclosing_groups(member.group))):
                identities[SelectedGroup(path)] = Identity(_unique_id(member), offset)
        return identities


def _unique_id(item: IslandItem) -> str:
    """Return an item's id with its kind, since an object and a marker of one name may have one id."""
    return f"{type(item).__name__}/{item.id}"
