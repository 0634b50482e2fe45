"""The editor of each kind of thing, and what can be done to whichever is picked."""

from collections.abc import Callable
from typing import Any

from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.session.selection import SelectedCrowd, SelectedGuard, Selection
from pyrelago.editor.app.session.slow_edits import SlowEditRunner
from pyrelago.editor.features.ignitions.editor import RouteEditor, SpotEditor, WindEditor
from pyrelago.editor.features.objects.editor import ObjectEditor
from pyrelago.editor.features.paths.editor import PathEditor
from pyrelago.editor.features.zones.editor import ZoneEditor
from pyrelago.world.model.island import Island
from pyrelago.world.scenario.rules import guard_name
from pyrelago.world.scenario.scenario import Crowd, Guard

_Editor = SpotEditor | WindEditor | RouteEditor[Any] | ZoneEditor | PathEditor | ObjectEditor


class Editors:
    def __init__(self, selection: Selection, island: Callable[[], Island]) -> None:
        self._selection = selection
        self._island = island
        self.slow = SlowEditRunner(selection)
        self.spots = SpotEditor(selection)
        self.wind = WindEditor(selection)
        self.guards = RouteEditor[Guard](selection, "guard", SelectedGuard)
        self.crowds = RouteEditor[Crowd](selection, "crowd", SelectedCrowd)
        self.objects = ObjectEditor(selection, island)
        self.zones = ZoneEditor(selection, island)
        self.paths = PathEditor(selection, self.slow, island)
        self.assets = AssetChoice(selection, self.slow)

    @property
    def picked_place(self) -> str | None:
        """What a rule would call the thing that is picked."""
        thing = self.zones.selected or self.paths.selected or self.objects.selected
        guard = self.guards.number
        return thing.name if thing else None if guard is None else guard_name(guard)

    def pick_place(self, name: str) -> None:
        """Whatever a rule calls so."""
        guards = [guard_name(number) for number in range(len(self._selection.scenario.guards))]
        if name in guards:
            self.guards.select(guards.index(name))
        elif name in self._island().paths.by_name:
            self.paths.select(name)
        elif name in self._island().objects.by_name:
            self.objects.select(name)
        else:
            self.zones.select(name)

    def has_picked(self) -> bool:
        return self._of_picked() is not None

    def remove_picked(self) -> None:
        if editor := self._of_picked():
            editor.remove()

    def _of_picked(self) -> _Editor | None:
        things: dict[_Editor, object] = {
            self.spots: self.spots.selected,
            self.wind: self.wind.selected,
            self.guards: self.guards.selected,
            self.crowds: self.crowds.selected,
            self.zones: self.zones.selected,
            self.paths: self.paths.selected,
            self.objects: self.objects.selected,
        }
        return next((editor for editor, thing in things.items() if thing), None)
