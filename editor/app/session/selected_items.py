"""The things on the current island that are selected, hidden or locked, and edits to those that are selected."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial
from typing import Protocol

from psygnal import Signal

from pyrelago.editor.app.session.selection import Selection
from pyrelago.editor.app.session.slow_edits import SlowEditRunner
from pyrelago.editor.scene.selected import (
    ExpandedItems,
    Selected,
    SelectedModifier,
    SelectedSpot,
    from_item_set,
    to_item_set,
    whole,
)
from pyrelago.streaming.terrain import ResidentTerrain
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.removal import remove_items
from pyrelago.world.edits.objects.settling import settle_lines
from pyrelago.world.edits.objects.transform import Transform, transform_items
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.modifier import Modifier

ItemEdit = Callable[[World, ItemSet], World]


class _Context(Protocol):
    """What `SelectedItems` needs of the session."""

    @property
    def island(self) -> Island: ...

    @property
    def ground(self) -> ResidentTerrain: ...


class SelectedItems:
    """Turns the selection into an `ItemSet`, leaving out what an undo has taken away, and edits that set.

    It also knows what the designer has hidden or locked. That is no part of the world, and hidden things still burn.
    """

    warned = Signal(str)
    """An edit has left something behind that the designer should know of."""

    def __init__(self, context: _Context, selection: Selection, slow_edits: SlowEditRunner) -> None:
        self._context = context
        self._selection = selection
        self._slow_edits = slow_edits
        self.flagged: dict[tuple[str, str], frozenset[Selected]] = {}
        """The things that are "hidden" or "locked", by that word and their island's id."""
        self._resolved: dict[str, tuple[object, ItemSet, ExpandedItems]] = {}
        self._members: tuple[ItemSet, ItemSet] | None = None

    @property
    def items(self) -> ItemSet:
        """The selected things that are on the current island."""
        return self._resolve("selected", self._selection.items)[0]

    @property
    def modifiers(self) -> list[Modifier]:
        """The selected modifiers, with the layers and pads, which cannot move and so are not among the `items`."""
        by_name = self._context.island.stack.by_name
        names = (one.name for one in self._selection.items if isinstance(one, SelectedModifier))
        return [by_name[name] for name in names if name in by_name]

    @property
    def with_all_modifiers(self) -> ItemSet:
        """The `items` with all the selected `modifiers`: what can be removed or duplicated."""
        return replace(self.items, modifiers=tuple(modifier.name for modifier in self.modifiers))

    @property
    def members(self) -> ItemSet:
        """The `items`, with all that is in their groups listed too. While they only move, it stays the same object."""
        items = self.items
        if self._members is None or self._members[0] is not items:
            self._members = items, items.with_members(self._context.island)
        return self._members[1]

    @property
    def expanded(self) -> ExpandedItems:
        """The selected things, with all that is in the selected groups."""
        return self._resolve("selected", self._selection.items)[1]

    @property
    def hidden(self) -> ExpandedItems:
        """The things that are neither drawn nor picked."""
        return self._resolve("hidden", self.with_flag("hidden"))[1]

    @property
    def locked(self) -> ExpandedItems:
        """The things that are drawn, and cannot be picked in the viewport."""
        return self._resolve("locked", self.with_flag("locked"))[1]

    def with_flag(self, flag: str) -> frozenset[Selected]:
        """Return the things on the current island that have themselves been "hidden" or "locked"."""
        return self.flagged.get((flag, self._context.island.id), frozenset())

    def set_flag(self, flag: str, things: Iterable[Selected], value: bool) -> None:
        """Make some things "hidden" or "locked", or no longer so. Those that become so are deselected."""
        changed = set(map(whole, things))
        old = self.with_flag(flag)
        self.flagged[flag, self._context.island.id] = old | changed if value else old - changed
        self._selection.discard(changed if value else ())

    def follow_rename(self, old: Selected, new: Selected) -> None:
        """Keep a thing selected under its new name. Call this just before the edit is recorded."""
        self._selection.items = tuple(new if whole(item) == whole(old) else item for item in self._selection.items)

    def edit(self, label: str, change: ItemEdit, group: object = None) -> None:
        """Change the selected things as one undo step. Edits of one selection with the same `group` share a step."""
        if items := self.items:
            self._selection.document.edit(label, change(self._selection.world, items), group and (items, group))

    def transform(self, label: str, transform: Transform, group: object = None) -> None:
        """Move, turn or scale the selected things as one undo step. Modifiers, pads and lines may take long."""
        items = self.items
        island = self._selection.world.island_with_id(items.island_id)
        lines = items.with_members(island).lines

        def change(world: World, progress: Progress) -> World:
            moved = transform_items(world, items, transform, None, progress)
            return settle_lines(moved, lines, island=island.name, progress=progress)

        if lines or items.shapes_ground(island):
            self._slow_edits.run(label, change, group and (items, group))
        else:
            self.edit(label, partial(transform_items, transform=transform, ground=self._context.ground), group)

    def remove(self, label: str = "") -> None:
        """Remove the selected things as one undo step, and say what referred to them."""
        items = self.with_all_modifiers
        ground = self._context.ground
        warnings: dict[str, None] = {}

        def change(world: World, progress: Progress) -> World:
            return remove_items(world, items, ground=ground, warn=warnings.setdefault, progress=progress)

        def finish() -> None:
            self._selection.select(None)
            if warnings:
                self.warned.emit("\n".join(warnings))

        if items.shapes_ground(self._context.island):
            self._slow_edits.run(label or f"Remove {self.noun}", change, then=finish)
        elif items:
            self._selection.document.edit(label or f"Remove {self.noun}", change(self._selection.world, no_progress))
            finish()

    @property
    def noun(self) -> str:
        """What an undo step calls the selection, such as "object", "group" or "12 things"."""
        things = from_item_set(self.with_all_modifiers)
        if len(things) != 1:
            return f"{len(things):,} {'objects' if len(things) == len(self.items.objects) else 'things'}"
        if isinstance(things[0], SelectedSpot):
            return "water" if self._selection.scenario.spots[things[0].number].kind == "water" else "ignition"
        if isinstance(things[0], SelectedModifier):
            return self.modifiers[0].noun
        return type(things[0]).__name__.removeprefix("Selected").lower()

    def _resolve(self, purpose: str, things: Collection[Selected]) -> tuple[ItemSet, ExpandedItems]:
        """Return some things as a set and its expansion. While they only move, these stay the very same objects."""
        island = self._context.island
        scenario = self._selection.scenario
        counts = len(scenario.spots), len(scenario.guards), len(scenario.crowds)
        named = [(item.name, item.group) for item in (*island.markers, *island.lines)] if things else []
        places = ([zone.name for zone in island.zones], island.stack.placed_names) if things else ()
        inputs = things, island.id, island.objects.base, named, places, scenario.name, counts
        if purpose not in self._resolved or self._resolved[purpose][0] != inputs:
            items = to_item_set(things, island, scenario)
            self._resolved[purpose] = inputs, items, ExpandedItems.of(items, island)
        return self._resolved[purpose][1:]
