"""Edits to the selected ignition or drop of water."""

from pyrelago.editor.app.session.extension import SelectionEditor
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.selected import SelectedSpot
from pyrelago.world.scenario.scenario import Ignition, Water


class SpotEditor(SelectionEditor):
    """Edits the selected ignition or drop of water."""

    panel = "scenario"

    def __init__(self, session: Session) -> None:
        self._selection = session.selection

    @property
    def number(self) -> int | None:
        picked = self._selection.selected
        numbers = range(len(self._selection.scenario.spots))
        return picked.number if isinstance(picked, SelectedSpot) and picked.number in numbers else None

    @property
    def selected(self) -> Ignition | Water | None:
        return None if self.number is None else self._selection.scenario.spots[self.number]

    def select(self, number: int) -> None:
        self._selection.select(SelectedSpot(number))

    def edit(self, field: str, value: float) -> None:
        if self.selected:
            self._put(f"Edit {self._noun}", field, self.selected.replace(**{field: value}))

    def remove(self) -> None:
        self._put(f"Remove {self._noun}", None)
        self._selection.select(None)

    @property
    def _noun(self) -> str:
        return "water" if isinstance(self.selected, Water) else "ignition"

    def _put(self, label: str, group: object, *heirs: Ignition | Water) -> None:
        scenario = self._selection.scenario
        spots = [new for at, old in enumerate(scenario.spots) for new in (heirs if at == self.number else (old,))]
        self._selection.document.edit(label, self._selection.world.with_scenario(scenario.with_spots(spots)), group)
