"""An island's groups, objects, markers and lines, sorted into their groups and searched."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from pyrelago.editor.scene.selected import Selected, SelectedGroup, SelectedLine, SelectedMarker, SelectedObject
from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.record import natural_order
from pyrelago.world.model.island import Island
from pyrelago.world.objects.groups import enclosing_groups, group_name, parent_group
from pyrelago.world.objects.item import IslandItem

ItemKind = type[SelectedGroup | SelectedLine | SelectedMarker | SelectedObject]
GroupContents = dict[tuple[str | None, ItemKind], list[str]]
"""The names of the things of each kind that are directly in each group. The top level is None."""


class SearchResult(NamedTuple):
    """The things that have some words, and the same with the groups round them."""

    words: Sequence[str]
    matches: GroupContents
    listed: GroupContents


class ItemTree:
    """The names of what is in each of an island's groups. It stays valid while those things only move."""

    def __init__(self, island: Island, prefabs: PrefabLibrary) -> None:
        self._objects = island.objects
        self._markers = {marker.name: marker for marker in island.markers}
        self._lines = {line.name: line for line in island.lines}
        self._prefab_names = _prefab_names(prefabs)
        self._listed_fields = _listed_fields(island)
        contents: GroupContents = defaultdict(list)
        for path in sorted(island.groups, key=natural_order):
            contents[parent_group(path), SelectedGroup].append(path)
        for line in island.lines:
            contents[line.group, SelectedLine].append(line.name)
        for marker in island.markers:
            contents[marker.group, SelectedMarker].append(marker.name)
        for placement in island.objects.base.placements:
            if placement.line not in self._lines:
                contents[placement.group, SelectedObject].append(placement.name)
        self.contents = dict(contents)
        self._last_search = SearchResult((), {}, {})

    def is_valid_for(self, island: Island, prefabs: PrefabLibrary) -> bool:
        """Return whether an island has all the same names, groups and properties, at the cost of what has changed."""
        changed = island.objects.changed_since(self._objects)
        return (
            changed is not None
            and all(island.objects.at(index).properties == self._objects.at(index).properties for index in changed)
            and _listed_fields(island) == self._listed_fields
            and _prefab_names(prefabs) == self._prefab_names
        )

    def search(self, words: Sequence[str]) -> SearchResult:
        """Return the things that have all these lower-case words."""
        if words != self._last_search.words:
            found = {
                key: [name for name, _ in matches]
                for key, texts in self._search_texts.items()
                if (matches := _with_words(texts, words))
            }
            kept = {path for group, _ in found for path in enclosing_groups(group)}
            kept.update(path for (_, kind), paths in found.items() if kind is SelectedGroup for path in paths)
            groups: GroupContents = {
                (group, kind): [path for path in paths if path in kept]
                for (group, kind), paths in self.contents.items()
                if kind is SelectedGroup
            }
            self._last_search = SearchResult(words, found, found | groups)
        return self._last_search

    def listed_as(self, thing: Selected) -> Selected:
        """Return the thing whose row stands for a thing: for a piece of a line that line, and otherwise itself."""
        placement = self._objects.by_name.get(thing.name) if isinstance(thing, SelectedObject) else None
        return SelectedLine(placement.line) if placement and placement.line and placement.line in self._lines else thing

    def group_of(self, thing: Selected) -> str | None:
        """Return the path of the group that a thing is directly in, if it is in one."""
        item: IslandItem | None = None
        match thing:
            case SelectedGroup(path):
                return parent_group(path)
            case SelectedObject(name):
                item = self._objects.by_name.get(name)
            case SelectedMarker(name):
                item = self._markers.get(name)
            case SelectedLine(name):
                item = self._lines.get(name)
        return item.group if item else None

    def describe(self, kind: ItemKind, name: str) -> tuple[str, str, str]:
        """Return the word for a thing's kind, the name that its row shows, and the detail beside that."""
        if kind is SelectedGroup:
            return "group", group_name(name), f"{self._sizes[name]:,}"
        if kind is SelectedMarker:
            return "marker", name, self._markers[name].kind
        if kind is SelectedLine:
            pieces = len(self._objects.names_by_line.get(name, ()))
            return "line", name, f"{self._prefab_names[self._lines[name].prefab]} × {pieces:,}"
        return "object", name, self._prefab_names[self._objects.by_name[name].prefab]

    @cached_property
    def _sizes(self) -> Counter[str]:
        """The number of objects, markers and lines in each group, at any depth."""
        sizes: Counter[str] = Counter()
        for (group, kind), names in self.contents.items():
            if kind is not SelectedGroup:
                sizes.update(dict.fromkeys(enclosing_groups(group), len(names)))
        return sizes

    @cached_property
    def _search_texts(self) -> dict[tuple[str | None, ItemKind], list[tuple[str, str]]]:
        """The name of each thing in `contents`, and all the words that find it."""
        return {
            (group, kind): [(name, f"{self._own_words(kind, name)} {group or ''}".casefold()) for name in names]
            for (group, kind), names in self.contents.items()
        }

    def _own_words(self, kind: ItemKind, name: str) -> str:
        if kind is SelectedGroup:
            return f"group {name}"
        if kind is SelectedMarker:
            return f"marker {self._markers[name].kind} {_item_words(self._markers[name])}"
        item = self._lines[name] if kind is SelectedLine else self._objects.by_name[name]
        kind_word = "line" if kind is SelectedLine else "object"
        return f"{kind_word} {item.prefab} {self._prefab_names[item.prefab]} {_item_words(item)}"


def _item_words(item: IslandItem) -> str:
    if not item.properties:
        return item.name
    return " ".join([item.name, *(f"{name}={value}" for name, value in item.properties.items())])


def _with_words(texts: list[tuple[str, str]], words: Sequence[str]) -> list[tuple[str, str]]:
    for word in words:
        texts = [pair for pair in texts if word in pair[1]]
    return texts


def _listed_fields(island: Island) -> object:
    return (
        [(marker.name, marker.group, marker.kind, marker.properties) for marker in island.markers],
        [(line.name, line.group, line.prefab, line.properties) for line in island.lines],
    )


def _prefab_names(prefabs: PrefabLibrary) -> dict[str, str]:
    return {prefab.id: prefab.name for prefab in prefabs.entries}
