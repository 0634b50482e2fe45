"""Edits to the selected ignition or drop of water."""

from pyrelago.editor.app.session.extension import SelectionEditor
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.selected import SelectedSpot
from pyrelago.world.model.attachments import attached_to, object_under
from pyrelago.world.scenario.scenario import Ignition, Water


class SpotEditor(SelectionEditor):
    """Edits the selected ignition or drop of water."""

    panel = "scenario"

    def __init__(self, session: Session) -> None:
        self._selection = session.selection

    @property
    def number(self) -> int | None:
        """The index of the selected ignition or drop among the scenario's `spots`, or None."""
        selected = self._selection.selected
        numbers = range(len(self._selection.scenario.spots))
        return selected.number if isinstance(selected, SelectedSpot) and selected.number in numbers else None

    @property
    def selected(self) -> Ignition | Water | None:
        """The selected ignition or drop of water, or None."""
        return None if self.number is None else self._selection.scenario.spots[self.number]

    def select(self, number: int) -> None:
        """Select an ignition or drop by its index among the scenario's `spots`."""
        self._selection.select(SelectedSpot(number))

    def edit(self, field: str, value: float) -> None:
        """Change a field of the selected spot. A run of changes to one field is one undo step."""
        if not self.selected:
            return
        spot = self.selected.replace(**{field: value})
        if field == "height_m" and isinstance(spot, Ignition):
            spot = self._kept_on_its_object(spot)
        self._replace_selected(f"Edit {self._noun}", field, spot)

    def remove(self) -> None:
        """Remove the selected ignition or drop of water."""
        self._replace_selected(f"Remove {self._noun}", None)
        self._selection.select(None)

    @property
    def _noun(self) -> str:
        return "water" if isinstance(self.selected, Water) else "ignition"

    def _kept_on_its_object(self, ignition: Ignition) -> Ignition:
        """Return an ignition whose position has been edited, following any object that it is on from there."""
        for island in self._selection.world.islands:
            if placement := island.objects.by_name.get(object_under(ignition, island) or ""):
                return attached_to(ignition, placement, island).replace(on=ignition.on)
        return ignition

    def _replace_selected(self, label: str, group: object, *replacements: Ignition | Water) -> None:
        scenario = self._selection.scenario
        spots = list(scenario.spots)
        number = self.number
        if number is not None:
            spots[number : number + 1] = replacements
        self._selection.document.edit(label, self._selection.world.with_scenario(scenario.with_spots(spots)), group)
