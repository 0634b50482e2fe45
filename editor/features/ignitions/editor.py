"""Edits to the picked ignition, drop of water, guard, crowd or key of the wind."""

from typing import Generic, TypeVar

from pyrelago.editor.app.session.selection import SelectedCrowd, SelectedGuard, SelectedSpot, SelectedWindKey, Selection
from pyrelago.world.core.limits import MAX_TIME_S
from pyrelago.world.scenario.scenario import Crowd, Guard, Ignition, Water, Wind, WindKey

_KEY_STEP_S = 0.5
Character = TypeVar("Character", Guard, Crowd)


class SpotEditor:
    def __init__(self, selection: Selection) -> None:
        self._selection = selection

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


class RouteEditor(Generic[Character]):
    """Of the scenario's guards, or of its crowds."""

    def __init__(self, selection: Selection, noun: str, picked: type[SelectedGuard | SelectedCrowd]) -> None:
        self._selection = selection
        self.noun = noun
        self._picked = picked

    @property
    def all(self) -> tuple[Character, ...]:
        listed: tuple[Character, ...] = getattr(self._selection.scenario, f"{self.noun}s")
        return listed

    @property
    def number(self) -> int | None:
        picked = self._selection.selected
        return picked.number if isinstance(picked, self._picked) and picked.number < len(self.all) else None

    @property
    def selected(self) -> Character | None:
        return None if self.number is None else self.all[self.number]

    def select(self, number: int) -> None:
        self._selection.select(self._picked(number))

    def edit(self, field: str, value: object) -> None:
        if self.selected:
            self._put(f"Edit {self.noun}", field, self.selected.replace(**{field: value}))

    def remove(self) -> None:
        if self._picked is SelectedGuard and self.number is not None:
            self._selection.edit_scenario(
                "Remove guard", **dict(self._selection.scenario.without_guards([self.number]))
            )
        else:
            self._put(f"Remove {self.noun}", None)
        self._selection.select(None)

    def _put(self, label: str, group: object, *heirs: Character) -> None:
        listed = [new for at, old in enumerate(self.all) for new in (heirs if at == self.number else (old,))]
        self._selection.edit_scenario(label, group, **{f"{self.noun}s": listed})


class WindEditor:
    """With no key picked, they act on the wind at time 0."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection

    @property
    def selected(self) -> WindKey | None:
        keys = self._selection.scenario.wind_keys
        return next((key for key in keys if SelectedWindKey(key.time_s) == self._selection.selected), None)

    @property
    def wind(self) -> Wind:
        return self.selected or self._selection.scenario.wind

    def select(self, time_s: float) -> None:
        self._selection.select(SelectedWindKey(time_s))

    def add(self, time_s: float) -> None:
        """It has the wind that blows then, so nothing changes until it is edited."""
        scenario = self._selection.scenario
        time_s = _key_time(time_s)
        if all(key.time_s != time_s for key in scenario.wind_keys):
            key = WindKey(time_s=time_s, **dict(scenario.steady_wind_at(time_s)))
            self._selection.edit_scenario("Add wind key", wind_keys=(*scenario.wind_keys, key))
        self.select(time_s)

    def edit(self, **changes: float) -> None:
        """A key cannot be moved onto another's time."""
        selection = self._selection
        key = self.selected
        if key is None:
            changes.pop("time_s", None)
            selection.edit_scenario("Change the wind", "wind", wind=selection.scenario.wind.replace(**changes))
            return
        others = [other for other in selection.scenario.wind_keys if other is not key]
        time_s = _key_time(changes.get("time_s", key.time_s))
        key = key.replace(**{**changes, "time_s": key.time_s if any(o.time_s == time_s for o in others) else time_s})
        selection.selected = SelectedWindKey(key.time_s)
        selection.edit_scenario("Change the wind", "wind", wind_keys=(*others, key))

    def remove(self) -> None:
        kept = [key for key in self._selection.scenario.wind_keys if key is not self.selected]
        self._selection.edit_scenario("Remove wind key", wind_keys=kept)


def _key_time(time_s: float) -> float:
    return min(max(round(time_s / _KEY_STEP_S), 1) * _KEY_STEP_S, MAX_TIME_S)
