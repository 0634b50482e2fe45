"""Edits to the picked path."""

from collections.abc import Callable
from functools import partial

from pyrelago.editor.app.session.selection import SelectedPath, Selection
from pyrelago.editor.app.session.slow_edits import SlowEditRunner
from pyrelago.world.edits.paths import lay_path, remove_path
from pyrelago.world.model.island import Island
from pyrelago.world.objects.paths import Pathway


class PathEditor:
    def __init__(self, selection: Selection, slow: SlowEditRunner, island: Callable[[], Island]) -> None:
        self._selection = selection
        self._slow = slow
        self._island = island

    @property
    def selected(self) -> Pathway | None:
        picked = self._selection.selected
        return self._island().paths.by_name.get(picked.name) if isinstance(picked, SelectedPath) else None

    def select(self, name: str, point: int | None = None) -> None:
        self._selection.select(SelectedPath(name, point))

    def edit(self, label: str, group: object = None, **changes: object) -> None:
        if old := self.selected:
            new = old.replace(**changes)
            island = self._island().name
            self._slow.run(
                label,
                lambda world, progress: lay_path(world, new, island=island, replacing=old.name, progress=progress),
                group and (old.name, group),
                partial(self.select, new.name),
            )

    def remove(self) -> None:
        if way := self.selected:
            island = self._island().name
            self._slow.run(
                "Remove path", lambda world, progress: remove_path(world, way.name, island=island, progress=progress)
            )
