"""The outliner's tree as a flat sequence of rows, each of which is made only when it is looked at."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from pyrelago.editor.app.session.extension import OutlineEntry
from pyrelago.editor.features.outliner.item_tree import GroupContents, ItemKind
from pyrelago.editor.scene.selected import Selected, SelectedGroup, SelectedLine, SelectedMarker, SelectedObject


class _RowRun(NamedTuple):
    """Rows that follow each other at one depth: names of things of one kind, or with no kind, ready entries."""

    first_row: int
    depth: int
    kind: ItemKind | None
    values: Sequence[Any]


class OutlineRows:
    """The rows that are listed. Building it costs as much as the open groups do, however many things are in them."""

    def __init__(self, make_entry: Callable[[ItemKind, str], OutlineEntry]) -> None:
        self._make_entry = make_entry
        self._runs: list[_RowRun] = []
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, row: int) -> OutlineEntry:
        run, value = self._locate(row)
        entry: OutlineEntry = self._make_entry(run.kind, value) if run.kind else value
        return entry

    def __iter__(self) -> Iterator[OutlineEntry]:
        return map(self.__getitem__, range(self._count))

    def add_entries(self, entries: Sequence[OutlineEntry]) -> None:
        """Add rows at the top level."""
        self._add(0, None, entries)

    def add_group(
        self, contents: GroupContents, is_open: Callable[[str], bool], group: str | None = None, depth: int = 0
    ) -> None:
        """Add what is in a group, and in each of the groups inside it that is open."""
        for path in contents.get((group, SelectedGroup), ()):
            self._add(depth, SelectedGroup, [path])
            if is_open(path):
                self.add_group(contents, is_open, path, depth + 1)
        for kind in (SelectedLine, SelectedMarker, SelectedObject):
            self._add(depth, kind, contents.get((group, kind), ()))

    def depth(self, row: int) -> int:
        """Return the number of groups that a row is in."""
        return self._locate(row)[0].depth

    def thing(self, row: int) -> Selected:
        """Return what a row selects, or None if it is of another sort, such as an island's."""
        run, value = self._locate(row)
        thing: Selected = run.kind(value) if run.kind else value.selected_as
        return thing

    def row_of(self, thing: Selected) -> int | None:
        """Return a thing's row, or None if it is not listed."""
        name = thing.path if isinstance(thing, SelectedGroup) else getattr(thing, "name", None)
        for run in self._runs if thing else ():
            if run.kind is type(thing) and name in run.values:
                return run.first_row + run.values.index(name)
            if run.kind is None and thing in (things := [entry.selected_as for entry in run.values]):
                return run.first_row + things.index(thing)
        return None

    def _add(self, depth: int, kind: ItemKind | None, values: Sequence[Any]) -> None:
        if values:
            self._runs.append(_RowRun(self._count, depth, kind, values))
            self._count += len(values)

    def _locate(self, row: int) -> tuple[_RowRun, Any]:
        run = self._runs[bisect_right(self._runs, row, key=lambda run: run.first_row) - 1]
        return run, run.values[row - run.first_row]
