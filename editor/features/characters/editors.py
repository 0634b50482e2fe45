"""Edits to the selected guard or crowd."""

from typing import ClassVar, Generic, TypeVar, cast

import numpy as np

from pyrelago.editor.app.session.extension import SelectionEditor
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.entities import CAUGHT, HIDDEN
from pyrelago.editor.scene.selected import SelectedCrowd, SelectedGuard
from pyrelago.world.scenario.scenario import Crowd, Guard

Character = TypeVar("Character", Guard, Crowd)


class RouteEditor(SelectionEditor, Generic[Character]):
    """Edits the selected guard or crowd. Each subclass handles one kind of character that follows a route."""

    panel = "scenario"
    ends_on_escape = True
    noun: ClassVar[str]
    field: ClassVar[str]
    """The scenario's field that lists them."""
    selection_type: ClassVar[type[SelectedGuard | SelectedCrowd]]

    def __init__(self, session: Session) -> None:
        self._session = session
        self._selection = session.selection

    @property
    def all(self) -> tuple[Character, ...]:
        """All the scenario's characters of this kind."""
        return cast(tuple[Character, ...], getattr(self._selection.scenario, self.field))

    @property
    def number(self) -> int | None:
        """The index of the selected character, or None."""
        selected = self._selection.selected
        if isinstance(selected, self.selection_type) and selected.number < len(self.all):
            return selected.number
        return None

    @property
    def selected(self) -> Character | None:
        """The selected character, or None."""
        return None if self.number is None else self.all[self.number]

    def select(self, number: int) -> None:
        """Select a character by its index."""
        self._selection.select(self.selection_type(number))

    def edit(self, field: str, value: object) -> None:
        """Change a field of the selected character. A run of changes to one field is one undo step."""
        if self.selected:
            self._replace_selected(f"Edit {self.noun}", field, self.selected.replace(**{field: value}))

    def remove(self) -> None:
        """Remove the selected character."""
        self._replace_selected(f"Remove {self.noun}", None)
        self._selection.select(None)

    def _replace_selected(self, label: str, group: object, *replacements: Character) -> None:
        characters = list(self.all)
        index = cast(int, self.number)
        characters[index : index + 1] = replacements
        self._selection.edit_scenario(label, group, **{self.field: characters})


class GuardEditor(RouteEditor[Guard]):
    """Edits the selected guard."""

    noun = "guard"
    field = "guards"
    selection_type = SelectedGuard

    def remove(self) -> None:
        """Remove the selected guard and its rules, and renumber the guards in the other rules."""
        if self.number is not None:
            scenario = self._selection.scenario.without_guards([self.number])
            self._selection.edit_scenario("Remove guard", **dict(scenario))
        self._selection.select(None)


class CrowdEditor(RouteEditor[Crowd]):
    """Edits the selected crowd."""

    noun = "crowd"
    field = "crowds"
    selection_type = SelectedCrowd

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        session.presenter.changed.connect(self._on_hazards)

    def timeline_status(self) -> str:
        """Return how many of the selected crowd are caught by fire, and how many are hidden by smoke."""
        if self.number is None or self._session.fire_driver:
            return ""
        scene = self._session.scene()
        if scene is None or scene.crowds is None:
            return ""
        states = scene.crowd_states(self._session.presenter.hazards)[scene.crowds.members["crowd"] == self.number]
        caught = np.count_nonzero(states == CAUGHT)
        hidden = np.count_nonzero(states == HIDDEN)
        return f"Of {len(states):,}: {caught:,} caught by fire, {hidden:,} hidden by smoke"

    def _on_hazards(self) -> None:
        """Refresh the status, since the smoke over a crowd is known only after the frame that asks for it."""
        if self.selected and not self._session.is_animating:
            self._session.timeline_changed.emit()
