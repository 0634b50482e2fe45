"""The outliner's model: which rows are listed, which are open, and which are selected, hidden or locked."""

from collections import defaultdict
from collections.abc import Container, Iterable
from enum import Enum, auto
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from typing_extensions import override

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.extension import OutlineEntry
from pyrelago.editor.features.outliner import entries
from pyrelago.editor.features.outliner.item_tree import ItemKind, ItemTree
from pyrelago.editor.features.outliner.rows import OutlineRows
from pyrelago.editor.features.outliner.tracking import TrackedThings
from pyrelago.editor.scene.selected import Selected, SelectedGroup, whole
from pyrelago.world.objects.groups import enclosing_groups

ModelIndex = QModelIndex | QPersistentModelIndex
HEADING = "heading"
"""The kind of the rows that divide the outliner into the world, the scenario and the island."""


class FlagState(Enum):
    """Whether a row is selected, hidden or locked, and whether that is only because a group round it is."""

    OFF = auto()
    INHERITED = auto()
    ON = auto()


class OutlineModel(QAbstractTableModel):
    """The tree as a table of one column. Qt's tree view would ask about every row, and its table view does not."""

    refreshed = Signal()

    def __init__(self, editor: Editor, parent: QObject) -> None:
        super().__init__(parent)
        self._editor = editor
        self._session = editor.session
        self.tree = ItemTree(editor.island, editor.world.prefabs)
        self.entries = OutlineRows(partial(self._item_entry, self.tree))
        self.words: list[str] = []
        """The lower-case words that are being searched for."""
        self._matching_entries: list[OutlineEntry] = []
        self._closed_headings: set[str] = set()
        self._closed_in_search: set[str] = set()
        self._open_groups: dict[str, frozenset[Selected]] = defaultdict(frozenset)
        self._tracked_groups: dict[str, TrackedThings] = defaultdict(TrackedThings)
        self._selection: tuple[Selected, ...] = ()
        self._selected: set[Selected] = set()

    @override
    def rowCount(self, parent: ModelIndex | None = None) -> int:
        return len(self.entries)

    @override
    def columnCount(self, parent: ModelIndex | None = None) -> int:
        return 1

    @override
    def data(self, index: ModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return self.entries[index.row()].name if role == Qt.ItemDataRole.DisplayRole else None

    def search(self, text: str) -> None:
        """List only what has all the words of a text, inside its groups, or with none everything."""
        self.words = text.casefold().split()
        self._closed_in_search.clear()
        self.refresh()

    @property
    def match_count(self) -> int:
        """The number of things that the search has found, without the groups that are only round them."""
        return len(self._matching_entries) + sum(map(len, self.tree.search(self.words).matches.values()))

    def matching_things(self) -> list[Selected]:
        """Return all that the search has found and that can be selected."""
        matches = self.tree.search(self.words).matches
        found: list[Selected] = [kind(name) for (_, kind), names in matches.items() for name in names]
        return [*(entry.selected_as for entry in self._matching_entries), *found]

    def first_match(self) -> int | None:
        """Return the first row that a search has found, if any."""
        for row in range(len(self.entries) if self.words else 0):
            thing = self.entries.thing(row)
            if not isinstance(thing, SelectedGroup):
                return row
            if thing.path in self.tree.search(self.words).matches.get((self.tree.group_of(thing), SelectedGroup), ()):
                return row
        return None

    def refresh(self) -> None:
        """Bring the rows up to date with the session."""
        session = self._session
        island = session.island
        if not self.tree.is_valid_for(island, session.world.prefabs):
            self.tree = ItemTree(island, session.world.prefabs)
            self._selection = ()
            self._selected = set()
        if session.selection.items is not self._selection:
            self._selection = session.selection.items
            self._selected = {self.tree.listed_as(whole(thing)) for thing in self._selection}
        tracked = self._tracked_groups[island.id]
        self._open_groups[island.id] = tracked.follow(self._open_groups[island.id], island, session.scenario)
        rows = self._matching_rows() if self.words else self._all_rows()
        if len(rows) == len(self.entries):
            self.entries = rows
        else:
            self.beginResetModel()
            self.entries = rows
            self.endResetModel()
        self.refreshed.emit()

    def is_open(self, row: int) -> bool | None:
        """Return whether a group's or a heading's row is open, or None for a row with nothing inside."""
        entry = self.entries[row]
        if isinstance(entry.selected_as, SelectedGroup):
            return self._is_group_open(entry.selected_as.path)
        return entry.name not in self._closed_headings if entry.kind == HEADING else None

    def toggle(self, row: int) -> None:
        """Open a group's or a heading's row if it is closed, and close it if it is open."""
        entry = self.entries[row]
        if isinstance(entry.selected_as, SelectedGroup):
            self.set_groups_open([entry.selected_as.path], not self.is_open(row))
        else:
            entry.select()

    def set_groups_open(self, paths: Iterable[str], is_open: bool) -> None:
        """Open or close some groups. A change that is made during a search is undone when the search ends."""
        if self.words:
            closed = self._closed_in_search
            self._closed_in_search = closed.difference(paths) if is_open else closed.union(paths)
        else:
            island_id = self._session.island.id
            groups = set(map(SelectedGroup, paths))
            old = self._open_groups[island_id]
            self._open_groups[island_id] = old | groups if is_open else old - groups
        self.refresh()

    def reveal(self, thing: Selected) -> int | None:
        """Open the groups round a thing, and return its row if it has one."""
        thing = self.tree.listed_as(thing)
        if closed := [path for path in enclosing_groups(self.tree.group_of(thing)) if not self._is_group_open(path)]:
            self.set_groups_open(closed, True)
        return self.entries.row_of(thing)

    def selection_state(self, thing: Selected) -> FlagState:
        """Return whether a thing is selected."""
        return self._state_in(self._selected, thing)

    def flag_state(self, flag: str, thing: Selected) -> FlagState:
        """Return whether a thing is "hidden" or "locked"."""
        return self._state_in(self._session.selected_items.with_flag(flag), thing)

    def _state_in(self, things: Container[Selected], thing: Selected) -> FlagState:
        if thing in things:
            return FlagState.ON
        groups = map(SelectedGroup, enclosing_groups(self.tree.group_of(thing)))
        return FlagState.INHERITED if any(group in things for group in groups) else FlagState.OFF

    def _is_group_open(self, path: str) -> bool:
        if self.words:
            return path not in self._closed_in_search
        return SelectedGroup(path) in self._open_groups[self._session.island.id]

    def _all_rows(self) -> OutlineRows:
        rows = OutlineRows(partial(self._item_entry, self.tree))
        for title, detail, list_entries in (
            ("World", "", entries.world_entries),
            ("Scenario", self._session.scenario.name, entries.scenario_entries),
            ("Island", self._session.island.name, entries.place_entries),
        ):
            rows.add_entries([self._heading(title, detail)])
            if title not in self._closed_headings:
                rows.add_entries(list(list_entries(self._editor)))
        if "Island" not in self._closed_headings:
            rows.add_group(self.tree.contents, self._is_group_open)
        return rows

    def _matching_rows(self) -> OutlineRows:
        sections = entries.world_entries, entries.scenario_entries, entries.place_entries
        listed = (entry for list_entries in sections for entry in list_entries(self._editor))
        self._matching_entries = [entry for entry in listed if entries.entry_matches(entry, self.words)]
        rows = OutlineRows(partial(self._item_entry, self.tree))
        rows.add_entries(self._matching_entries)
        rows.add_group(self.tree.search(self.words).listed, self._is_group_open)
        return rows

    def _heading(self, title: str, detail: str) -> OutlineEntry:
        def toggle() -> None:
            self._closed_headings ^= {title}
            self.refresh()

        menu = [
            ("Open all groups", lambda: self.set_groups_open(self._session.island.groups, True)),
            ("Close all groups", lambda: self.set_groups_open(self._session.island.groups, False)),
        ]
        return OutlineEntry(HEADING, title, detail, toggle, menu=menu)

    def _item_entry(self, tree: ItemTree, kind: ItemKind, name: str) -> OutlineEntry:
        return entries.selectable_entry(self._editor, kind(name), *tree.describe(kind, name))
