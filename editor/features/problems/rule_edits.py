"""Adding, changing and removing a scenario's rules, and matching the places that they name with the selection."""

from pyrelago.editor.app.session.selection import Selection
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.selected import (
    Selected,
    SelectedGroup,
    SelectedGuard,
    SelectedLine,
    SelectedMarker,
    SelectedModifier,
    SelectedObject,
    SelectedZone,
)
from pyrelago.world.scenario.rules import Rule, guard_name


def put_rule(selection: Selection, scenario_name: str, number: int | None, rule: Rule | None) -> None:
    """Replace a scenario's rule, as an undo step. With no number it is added, and with no rule it is removed."""
    world = selection.world if selection.world.scenarios else selection.world.with_scenario(selection.scenario)
    scenario = world.scenario(scenario_name)
    rules = list(scenario.rules)
    index = len(scenario.rules) if number is None else number
    rules[index : index + 1] = [rule] if rule else []
    if number is None:
        label = "Add rule"
    elif rule:
        label = "Edit rule"
    else:
        label = "Remove rule"
    selection.document.edit(label, world.with_scenario(scenario.replace(rules=rules)))


def selected_place_name(session: Session) -> str | None:
    """Return the name by which a rule would know the selected thing, if it can know it."""
    selected = session.selection.selected
    if not session.selected_items.items:
        return None
    if isinstance(selected, SelectedGuard):
        return guard_name(selected.number)
    if isinstance(selected, SelectedGroup):
        return selected.path
    if isinstance(selected, SelectedModifier):
        return selected.name if selected.name in session.island.paths.by_name else None
    if isinstance(selected, SelectedZone | SelectedMarker | SelectedLine | SelectedObject):
        return selected.name
    return None


def selection_for_place(session: Session, name: str) -> Selected:
    """Return the selection of whatever a rule knows by this name, or None if that is gone."""
    island = session.island
    guard_names = [guard_name(number) for number in range(len(session.scenario.guards))]
    if name in guard_names:
        return SelectedGuard(guard_names.index(name))
    owner, _, part = name.partition("/")
    candidates: dict[Selected, object] = {
        SelectedZone(name): island.zone(name),
        SelectedModifier(name): name in island.paths.by_name,
        SelectedMarker(name): island.marker(name),
        SelectedLine(name): island.line(name),
        SelectedGroup(name): name in island.groups,
        SelectedObject(owner, part or None): owner in island.objects.indices,
    }
    return next((selected for selected, exists in candidates.items() if exists), None)
