"""Edits to the selected modifier."""

from functools import partial

from pyrelago.editor.app.session.extension import SelectionEditor
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.selected import SelectedModifier
from pyrelago.world.edits.modifiers import put_modifier
from pyrelago.world.modifiers.core.modifier import Modifier


class ModifierEditor(SelectionEditor):
    """Edits the selected modifier, of any kind."""

    panel = "inspect"
    ends_on_escape = True

    def __init__(self, session: Session) -> None:
        self._session = session
        self._selection = session.selection

    @property
    def selected(self) -> Modifier | None:
        """The selected modifier, or None."""
        selected = self._selection.selected
        return self._session.island.stack.by_name.get(selected.name) if isinstance(selected, SelectedModifier) else None

    def select(self, name: str, point: int | None = None) -> None:
        """Select a modifier by name, and optionally one of its points."""
        self._selection.select(SelectedModifier(name, point))

    def edit(self, label: str, group: object = None, **changes: object) -> None:
        """Change the selected modifier's fields. Edits with the same `group` merge into one undo step."""
        if old := self.selected:
            self.edit_one(old, label, group, **changes)

    def edit_one(self, old: Modifier, label: str, group: object = None, **changes: object) -> None:
        """Change the fields of any of the island's modifiers, as `edit` does, and select it."""
        new = old.replace(**changes)
        island = self._session.island.name
        self._session.slow_edits.run(
            label,
            lambda world, progress: put_modifier(world, new, island=island, replacing=old.name, progress=progress),
            group and (old.id, group),
            partial(self.select, new.name),
        )

    def remove(self) -> None:
        """Remove the selected modifier."""
        self._session.selected_items.remove()
