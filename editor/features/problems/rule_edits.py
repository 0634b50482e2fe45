"""Adding, changing and removing a scenario's rules, and matching the places that they name with the selection."""

from pyrelago.editor.app.session.selection import Selection
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.selected import Selected, SelectedGuard, SelectedObject, SelectedPath, SelectedZone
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
    if session.selection_editor is None:
        return None
    if isinstance(selected, SelectedGuard):
        return guard_name(selected.number)
    return selected.name if isinstance(selected, SelectedZone | SelectedPath | SelectedObject) else None


def selection_for_place(session: Session, name: str) -> Selected:
    """Return the selection of whatever a rule knows by this name."""
    guard_names = [guard_name(number) for number in range(len(session.scenario.guards))]
    if name in guard_names:
        return SelectedGuard(guard_names.index(name))
    if name in session.island.paths.by_name:
        return SelectedPath(name)
    if name in session.island.objects.by_name:
        return SelectedObject(name)
    return SelectedZone(name)
