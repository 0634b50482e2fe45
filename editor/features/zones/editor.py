"""Edits to the picked zone, and to the rules of the scenarios."""

from __future__ import annotations

from collections.abc import Callable

from pyrelago.editor.app.session.selection import SelectedZone, Selection
from pyrelago.world.edits.zones import put_zone, remove_zone
from pyrelago.world.model.island import Island
from pyrelago.world.scenario.rules import Rule
from pyrelago.world.scenario.zones import Zone


class ZoneEditor:
    def __init__(self, selection: Selection, island: Callable[[], Island]) -> None:
        self._selection = selection
        self._island = island

    @property
    def selected(self) -> Zone | None:
        picked = self._selection.selected
        return self._island().zone(picked.name) if isinstance(picked, SelectedZone) else None

    def select(self, name: str) -> None:
        self._selection.select(SelectedZone(name))

    def edit(self, label: str, group: object = None, **changes: object) -> None:
        if old := self.selected:
            new = old.replace(**changes)
            world = put_zone(self._selection.world, new, island=self._island().name, replacing=old.name)
            self._selection.selected = SelectedZone(new.name)
            self._selection.document.edit(label, world, group and (old.name, group))

    def remove(self) -> None:
        if zone := self.selected:
            self._selection.document.edit(
                "Remove zone", remove_zone(self._selection.world, zone.name, island=self._island().name)
            )


def put_rule(selection: Selection, scenario_name: str, number: int | None, rule: Rule | None) -> None:
    """With no number it is added, and with no rule that one is removed."""
    world = selection.world if selection.world.scenarios else selection.world.with_scenario(selection.scenario)
    scenario = world.scenario(scenario_name)
    rules = list(scenario.rules)
    at = len(scenario.rules) if number is None else number
    rules[at : at + 1] = [rule] if rule else []
    label = "Add rule" if number is None else "Edit rule" if rule else "Remove rule"
    selection.document.edit(label, world.with_scenario(scenario.replace(rules=rules)))
