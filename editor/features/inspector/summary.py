"""What the Inspect tab says of a group, or of several selected things."""

from dataclasses import replace

from PySide6.QtWidgets import QSizePolicy, QWidget

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import column, label, row
from pyrelago.editor.app.widgets.forms import NameField
from pyrelago.editor.scene.selected import SelectedGroup
from pyrelago.world.edits.objects.grouping import rename_group
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.objects.groups import group_name, join_groups, parent_group
from pyrelago.world.scenario.scenario import Scenario


def needs_summary(session: Session) -> bool:
    """Return whether the selection is a group or several things, which no one thing's form describes."""
    items = session.selected_items.with_all_modifiers
    return bool(items.groups or (items and len(session.selection.items) > 1))


class SelectionSummary(QWidget):
    """Counts the selected things by their kinds. One group alone also has its name to edit."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._shown: object = None
        self.name = NameField("The group's name", self._rename_group)
        self.title = label(style="heading")
        self.counts = label(style="muted", wrap=True)
        for text in (self.title, self.counts):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        heading = row(self.name, self.title, *actions.buttons("group", "ungroup", "object.copy", "remove"))
        heading.setStretchFactor(self.title, 1)
        layout = column(heading, self.counts)
        layout.setSpacing(2)
        self.setLayout(layout)
        session.world_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        members = replace(session.selected_items.members, modifiers=session.selected_items.with_all_modifiers.modifiers)
        inputs = members, session.selection.items
        if inputs == self._shown or not needs_summary(session):
            return
        self._shown = inputs
        only = session.selection.selected
        self.name.setVisible(only is not None)
        self.title.setVisible(only is None)
        if isinstance(only, SelectedGroup):
            self.name.show_name(group_name(only.path))
        self.title.setText(session.selected_items.noun)
        self.counts.setText(_describe(members, session.scenario, as_body=bool(session.selected_items.items.groups)))

    def _rename_group(self, name: str) -> None:
        session = self._session
        if isinstance(old := session.selection.selected, SelectedGroup):
            world = rename_group(session.world, old.path, name, island=session.island.name)
            new = SelectedGroup(join_groups(parent_group(old.path), name.strip()) or "")
            session.selected_items.follow_rename(old, new)
            session.document.edit("Rename group", world)


def _describe(members: ItemSet, scenario: Scenario, *, as_body: bool) -> str:
    """Return a sentence that counts the things of each kind."""
    ignitions = sum(number < len(scenario.ignitions) for number in members.spots)
    counts = {
        "object": len(members.objects),
        "line": len(members.lines),
        "marker": len(members.markers),
        "zone": len(members.zones),
        "modifier": len(members.modifiers),
        "ignition": ignitions,
        "water drop": len(members.spots) - ignitions,
        "guard": len(members.guards),
        "crowd": len(members.crowds),
    }
    *others, last = [_counted(count, noun) for noun, count in counts.items() if count] or ["Nothing"]
    text = f"{', '.join(others)} and {last}." if others else f"{last}."
    note = "They move, turn and scale as one." if as_body else "The numbers below apply only to the objects."
    return f"{text} {note}" if others and members.objects else text


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
