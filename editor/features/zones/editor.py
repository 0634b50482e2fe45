"""Edits to the selected zone."""

from __future__ import annotations

from pyrelago.editor.app.session.extension import SelectionEditor
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.selected import SelectedZone
from pyrelago.world.edits.zones import put_zone, remove_zone
from pyrelago.world.scenario.zones import Zone


class ZoneEditor(SelectionEditor):
    """Edits the selected zone."""

    panel = "inspect"
    ends_on_escape = True

    def __init__(self, session: Session) -> None:
        self._session = session
        self._selection = session.selection

    @property
    def selected(self) -> Zone | None:
        """The selected zone, or None."""
        selected = self._selection.selected
        return self._session.island.zone(selected.name) if isinstance(selected, SelectedZone) else None

    def select(self, name: str) -> None:
        """Select a zone by name."""
        self._selection.select(SelectedZone(name))

    def edit(self, label: str, group: object = None, **changes: object) -> None:
        """Change the selected zone's fields, as an undo step. Edits with the same `group` merge into one step."""
        if old := self.selected:
            new = old.replace(**changes)
            world = put_zone(self._selection.world, new, island=self._session.island.name, replacing=old.name)
            self._selection.selected = SelectedZone(new.name)
            self._selection.document.edit(label, world, group and (old.name, group))

    def remove(self) -> None:
        """Remove the selected zone."""
        if zone := self.selected:
            self._selection.document.edit(
                "Remove zone", remove_zone(self._selection.world, zone.name, island=self._session.island.name)
            )
