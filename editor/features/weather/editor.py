"""Edits to the scenario's wind and its keys."""

from pyrelago.editor.app.session.extension import SelectionEditor
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.selected import SelectedWindKey
from pyrelago.world.core.limits import MAX_TIME_S
from pyrelago.world.scenario.scenario import Wind, WindKey

_KEY_STEP_S = 0.5


class WindEditor(SelectionEditor):
    """Edits the selected key of the wind, or with none selected, the wind at time 0."""

    panel = "scenario"

    def __init__(self, session: Session) -> None:
        self._selection = session.selection

    @property
    def selected(self) -> WindKey | None:
        """The selected wind key, or None."""
        keys = self._selection.scenario.wind_keys
        return next((key for key in keys if SelectedWindKey(key.time_s) == self._selection.selected), None)

    @property
    def wind(self) -> Wind:
        """The wind that edits change: the selected key, or else the wind at time 0."""
        return self.selected or self._selection.scenario.wind

    def select(self, time_s: float) -> None:
        """Select the wind key at a time."""
        self._selection.select(SelectedWindKey(time_s))

    def add(self, time_s: float) -> None:
        """Add a wind key at a time, and select it. It has the wind that blows then, so the fire is unchanged."""
        scenario = self._selection.scenario
        time_s = _key_time(time_s)
        if all(key.time_s != time_s for key in scenario.wind_keys):
            key = WindKey(time_s=time_s, **dict(scenario.steady_wind_at(time_s)))
            self._selection.edit_scenario("Add wind key", wind_keys=(*scenario.wind_keys, key))
        self.select(time_s)

    def edit(self, **changes: float) -> None:
        """Change the selected key's fields, or else the first wind's. A key cannot move onto another's time."""
        selection = self._selection
        key = self.selected
        if key is None:
            changes.pop("time_s", None)
            selection.edit_scenario("Change the wind", "wind", wind=selection.scenario.wind.replace(**changes))
            return
        others = [other for other in selection.scenario.wind_keys if other is not key]
        time_s = _key_time(changes.get("time_s", key.time_s))
        if any(other.time_s == time_s for other in others):
            time_s = key.time_s
        key = key.replace(**{**changes, "time_s": time_s})
        selection.selected = SelectedWindKey(key.time_s)
        selection.edit_scenario("Change the wind", "wind", wind_keys=(*others, key))

    def remove(self) -> None:
        """Remove the selected wind key."""
        kept = [key for key in self._selection.scenario.wind_keys if key is not self.selected]
        self._selection.edit_scenario("Remove wind key", wind_keys=kept)


def _key_time(time_s: float) -> float:
    return min(max(round(time_s / _KEY_STEP_S), 1) * _KEY_STEP_S, MAX_TIME_S)
